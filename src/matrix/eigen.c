/* Reflectors condense the matrix, and QR sweeps do the rest. Until the end a vector is kept as its
 * adjoint, a row. */
#include "matrix/eigen.h"

#include "base/sizes.h"
#include "matrix/householder.h"

enum { LOGGED_SWEEPS = 32 };

static const struct matrix none;

static bool wants_vectors(const struct matrix_work *w)
{
    return w->batch->load->core->options & CORE_VECTORS;
}

/* Returns the factor. */
static struct matrix bring_to_norm(struct matrix_work *w, struct matrix a)
{
    struct matrix scale = matrix_take(w, 1, 1);
    matrix_run(w, (struct matrix_step){MATRIX_MEASURE, .to = scale, .from = a});
    matrix_run(w, (struct matrix_step){MATRIX_COPY, .to = a, .from = a, .by = scale});
    return scale;
}

/* Q^H, for reflectors that leave out some first columns of a square; or none if it is not wanted.
 */
static struct matrix form_rows(struct matrix_work *w, struct reflectors h, int64_t skipped)
{
    if (!wants_vectors(w))
        return none;
    int64_t size = h.rows.columns + skipped;
    struct matrix rows = matrix_take_identity(w, size, size);
    householder_accumulate(w, h, matrix_from(w, rows, skipped, skipped), true);
    return rows;
}

static struct matrix take_log(struct matrix_work *w, struct matrix vectors)
{
    int64_t room = vectors.rows * size_min(vectors.rows, LOGGED_SWEEPS);
    return room == 0
               ? none
               : matrix_cut(matrix_take_bytes(w, (size_t)(room + 1) * sizeof(struct rotation)), 1,
                            room);
}

/* `right` is none for eigenvalues, and both are if no vectors are wanted. */
static void diagonalise(struct matrix_work *w, struct matrix diagonal, struct matrix beside,
                        unsigned options, struct matrix left, struct matrix right)
{
    struct matrix_step step = {MATRIX_DIAGONALISE, options, diagonal, .from = beside};
    step.by = take_log(w, left);
    step.with = take_log(w, right);
    step.extra = matrix_take_bytes(w, sizeof(struct iteration));
    do {
        matrix_run(w, step);
        matrix_run(w, (struct matrix_step){MATRIX_ROTATE, .to = left, .by = step.by});
        matrix_run(w, (struct matrix_step){MATRIX_ROTATE, .to = right, .by = step.with});
        step.options |= MATRIX_RESUMES;
    } while (matrix_check(w));
}

/* Writes the values in order, and returns a step that would put their vectors in the same. */
static struct matrix_step emit_values(struct matrix_work *w, struct matrix values,
                                      struct matrix scale, unsigned options)
{
    struct matrix places = matrix_take(w, 1, values.columns),
                  turns = matrix_take(w, 1, values.columns);
    matrix_run(w,
               (struct matrix_step){MATRIX_ORDER, options, matrix_output(w, 0, 1, values.columns),
                                    values, places, scale, .extra = turns});
    bool is_single = w->batch->load->core->options & CORE_SINGLE;
    return (struct matrix_step){MATRIX_ALIGN, is_single ? MATRIX_SINGLE : 0, .by = places,
                                .extra = turns};
}

static void emit_vectors(struct matrix_work *w, struct matrix_step step, struct matrix to,
                         struct matrix from)
{
    step.to = to;
    step.from = from;
    matrix_run(w, step);
}

void eigen_hermitian_core(struct matrix_work *w)
{
    struct matrix a = matrix_take_input(w, matrix_input(w), MATRIX_HERMITIAN),
                  scale = bring_to_norm(w, a);
    int64_t size = a.rows;
    struct reflectors h = householder_take(w, matrix_from(w, a, 0, 1));
    for (int64_t j = 0; j < size - 1; j++) {
        struct matrix rest = matrix_from(w, a, j + 1, j + 1);
        householder_make(w, h, j, matrix_from(w, a, j, j + 1));
        householder_reflect(w, MATRIX_REFLECT_ROWS, h, j, rest);
        householder_reflect(w, MATRIX_REFLECT_COLUMNS, h, j, rest);
    }
    struct matrix values = matrix_take_copy(w, matrix_diagonal(a), 0), vectors = form_rows(w, h, 1);
    diagonalise(w, values, h.betas, 0, vectors, none);
    struct matrix_step step = emit_values(w, values, scale, MATRIX_HERMITIAN);
    if (wants_vectors(w))
        emit_vectors(w, step, matrix_adjoint(matrix_output(w, size, size, size)), vectors);
}

/* a = left^H @ diag(values) @ right */
struct singular_triple {
    struct matrix values, left, right;
};

static struct singular_triple decompose_square(struct matrix_work *w, struct matrix a)
{
    struct reflectors left = householder_take(w, matrix_take(w, a.rows, a.rows));
    struct reflectors right = householder_take(w, matrix_from(w, a, 0, 1));
    for (int64_t j = 0; j < a.rows; j++) {
        householder_make(w, left, j, matrix_adjoint(matrix_from(w, a, j, j)));
        if (j == a.rows - 1)
            break;
        householder_reflect(w, MATRIX_REFLECT_COLUMNS, left, j, matrix_from(w, a, j, j + 1));
        householder_make(w, right, j, matrix_from(w, a, j, j + 1));
        householder_reflect(w, MATRIX_REFLECT_ROWS, right, j, matrix_from(w, a, j + 1, j + 1));
    }
    struct singular_triple found = {left.betas, .left = form_rows(w, left, 0)};
    found.right = form_rows(w, right, 1);
    diagonalise(w, found.values, right.betas, MATRIX_SINGULAR, found.left, found.right);
    return found;
}

/* A wide matrix has the values of its triangle. `count` is that of the right vectors. */
static struct singular_triple decompose_wide(struct matrix_work *w, struct matrix a, int64_t count)
{
    struct reflectors h = householder_factor(w, a);
    struct matrix triangle = matrix_take_copy(w, matrix_cut(a, a.rows, a.rows), MATRIX_LOWER);
    matrix_copy(w, matrix_diagonal(triangle), h.betas, 0);
    struct singular_triple found = decompose_square(w, triangle);
    if (wants_vectors(w)) {
        struct matrix right = matrix_take_identity(w, count, a.columns);
        matrix_copy(w, matrix_cut(right, a.rows, a.rows), found.right, 0);
        householder_accumulate(w, h, found.right = right, false);
    }
    return found;
}

void eigen_singular_core(struct matrix_work *w)
{
    const struct core *core = w->batch->load->core;
    bool is_tall = core->rows > core->columns;
    struct matrix a =
        matrix_take_input(w, is_tall ? matrix_adjoint(matrix_input(w)) : matrix_input(w), 0);
    struct matrix scale = bring_to_norm(w, a);
    struct singular_triple found = a.rows == a.columns
                                       ? decompose_square(w, a)
                                       : decompose_wide(w, a, core_inner_extent(core, a.columns));
    struct matrix_step step = emit_values(w, found.values, scale, MATRIX_SINGULAR);
    if (!wants_vectors(w))
        return;
    struct matrix u = matrix_output(w, a.rows, core->rows, core_inner_extent(core, core->rows));
    emit_vectors(w, step, matrix_adjoint(u), is_tall ? found.right : found.left);
    step.options |= MATRIX_FOLLOWS;
    emit_vectors(w, step,
                 matrix_output(w, a.rows + u.rows * u.columns,
                               core_inner_extent(core, core->columns), core->columns),
                 is_tall ? found.left : found.right);
}

/* Returns Q^H, where `a` becomes Q^H @ a @ Q. */
static struct matrix make_hessenberg(struct matrix_work *w, struct matrix a)
{
    int64_t size = a.rows;
    struct reflectors h = householder_take(w, matrix_take(w, size - 1, size - 1));
    for (int64_t j = 0; j < size - 1; j++) {
        householder_make(w, h, j, matrix_adjoint(matrix_from(w, a, j + 1, j)));
        householder_reflect(w, MATRIX_REFLECT_COLUMNS, h, j, matrix_from(w, a, j + 1, j + 1));
        householder_reflect(w, MATRIX_REFLECT_ROWS, h, j, matrix_from(w, a, 0, j + 1));
    }
    struct matrix below = matrix_block(w, a, 1, 0, size - 1, size - 1);
    matrix_copy(w, below, below, MATRIX_UPPER);
    matrix_copy(w, matrix_diagonal(below), h.betas, 0);
    return form_rows(w, h, 1);
}

/* The work is real before, and after it too. */
static struct matrix as_complex(struct matrix_work *w, struct matrix real)
{
    if (real.rows == 0)
        return none;
    w->is_complex = true;
    struct matrix wide =
        matrix_take_copy(w, matrix_cut(none, real.rows, real.columns), MATRIX_ZEROS);
    w->is_complex = false;
    matrix_copy(w,
                (struct matrix){wide.data, wide.rows, wide.columns, 2 * wide.gap, 2 * wide.pitch,
                                .step = 2},
                real, 0);
    return wide;
}

void eigen_general_core(struct matrix_work *w)
{
    struct matrix a = matrix_take_input(w, matrix_input(w), 0), scale = bring_to_norm(w, a);
    int64_t size = a.rows, count = wants_vectors(w) ? size : 0;
    struct matrix balancing = count ? matrix_take_identity(w, size, size) : none;
    struct matrix basis = count ? matrix_take(w, size, size) : none;
    matrix_run(w, (struct matrix_step){MATRIX_BALANCE, .to = a, .from = balancing});
    struct matrix turned = make_hessenberg(w, a);
    matrix_run(w, (struct matrix_step){MATRIX_MULTIPLY, 0, basis, turned, .by = balancing});
    matrix_run(w, (struct matrix_step){MATRIX_SCHUR, .to = a, .from = basis});
    matrix_check(w);
    bool is_real = !w->is_complex;
    if (is_real) {
        a = as_complex(w, a);
        basis = as_complex(w, basis);
        scale = as_complex(w, scale);
        w->is_complex = true;
        matrix_run(w, (struct matrix_step){MATRIX_SCHUR, .to = a, .from = basis});
    }
    struct matrix_step step = emit_values(w, matrix_diagonal(a), scale, 0);
    if (count == 0)
        return;
    struct matrix own = matrix_take(w, size, size), vectors = matrix_take(w, size, size);
    matrix_run(w, (struct matrix_step){MATRIX_BACK_SUBSTITUTE, .to = own, .from = a});
    matrix_run(
        w, (struct matrix_step){MATRIX_MULTIPLY, 0, vectors, matrix_conjugated(own), .by = basis});
    step.options |= MATRIX_NORMALISES;
    step.with = is_real ? matrix_diagonal(a) : none;
    emit_vectors(w, step, matrix_adjoint(matrix_output(w, size, size, size)), vectors);
}
