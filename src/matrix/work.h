/* What the factorisations are written with: views of matrices, room for them, and running steps.
 *
 * The first failure is kept, and nothing runs after it, so a method needs no check of its own. */
#ifndef TENSQ_MATRIX_WORK_H
#define TENSQ_MATRIX_WORK_H

#include "matrix/matrix.h"

struct matrix_work {
    struct stepper *stepper; /* NULL while only the room is being measured */
    const struct matrix_batch *batch;
    bool is_complex;
    size_t used, peak; /* bytes of the room. Setting `used` back frees what was taken since */
    int32_t *faults;
    bool has_failed;
    struct error *err;
};

/* Unset elements. */
struct matrix matrix_take(struct matrix_work *w, int64_t rows, int64_t columns);

/* Room for something else, of `size` bytes. */
struct matrix matrix_take_bytes(struct matrix_work *w, size_t size);

void matrix_run(struct matrix_work *w, struct matrix_step step);

/* Fails if a matrix has a fault. Returns whether any is unfinished, and the work goes on. */
bool matrix_check(struct matrix_work *w);

/* What is left of `m` from a row and a column on. */
struct matrix matrix_from(const struct matrix_work *w, struct matrix m, int64_t row,
                          int64_t column);

static inline struct matrix matrix_cut(struct matrix m, int64_t rows, int64_t columns)
{
    m.rows = rows;
    m.columns = columns;
    return m;
}

static inline struct matrix matrix_block(const struct matrix_work *w, struct matrix m, int64_t row,
                                         int64_t column, int64_t rows, int64_t columns)
{
    return matrix_cut(matrix_from(w, m, row, column), rows, columns);
}

static inline struct matrix matrix_transposed(struct matrix m)
{
    return (struct matrix){m.data, m.columns, m.rows, m.gap, m.step, m.pitch, m.is_conjugate};
}

static inline struct matrix matrix_conjugated(struct matrix m)
{
    m.is_conjugate = !m.is_conjugate;
    return m;
}

static inline struct matrix matrix_adjoint(struct matrix m)
{
    return matrix_conjugated(matrix_transposed(m));
}

/* As a row. */
static inline struct matrix matrix_diagonal(struct matrix m)
{
    m.step += m.pitch;
    return matrix_cut(m, 1, m.rows < m.columns ? m.rows : m.columns);
}

static inline void matrix_copy(struct matrix_work *w, struct matrix to, struct matrix from,
                               unsigned options)
{
    matrix_run(w, (struct matrix_step){MATRIX_COPY, options, to, from});
}

static inline struct matrix matrix_take_copy(struct matrix_work *w, struct matrix from,
                                             unsigned options)
{
    struct matrix to = matrix_take(w, from.rows, from.columns);
    matrix_copy(w, to, from, options);
    return to;
}

static inline struct matrix matrix_take_identity(struct matrix_work *w, int64_t rows,
                                                 int64_t columns)
{
    return matrix_take_copy(w, (struct matrix){.rows = rows, .columns = columns}, 0);
}

/* A copy of the core's operand. It is a failure if an element is not finite. */
struct matrix matrix_take_input(struct matrix_work *w, struct matrix from, unsigned options);

/* The matrices of the batch's values. */
struct matrix matrix_input(const struct matrix_work *w);

/* One of the results, which comes after `skipped` elements of others. */
struct matrix matrix_output(const struct matrix_work *w, int64_t skipped, int64_t rows,
                            int64_t columns);

/* Where a recursion cuts: about half, on a boundary that suits vectors. For a size above 8. */
static inline int64_t matrix_half(int64_t size)
{
    enum { FINE = 8, COARSE = 48 };
    int64_t grain = size > 2 * COARSE ? COARSE : FINE;
    return (size + grain) / (2 * grain) * grain;
}

#endif
