/* The room is a stack. An array has one matrix after another. */
#include "matrix/work.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"

enum {
    LINE = 64,        /* bytes of the cache */
    PADDED_FROM = 24, /* columns */
    FETCHED = 1024    /* faults at a time */
};

static int64_t element_size(const struct matrix_work *w)
{
    return w->is_complex ? sizeof(struct complex128) : sizeof(double);
}

/* A long row takes an odd number of lines, so that a column does not crowd into a few cache sets.
 */
struct matrix matrix_take(struct matrix_work *w, int64_t rows, int64_t columns)
{
    int64_t size = element_size(w), in_line = LINE / size;
    int64_t pitch =
        columns < PADDED_FROM ? columns : (size_divide_up(columns, in_line) | 1) * in_line;
    struct matrix m = {w->stepper ? w->batch->room + w->used : NULL,
                       rows,
                       columns,
                       rows * pitch,
                       pitch,
                       .step = 1};
    w->used += (size_t)(size_divide_up(w->batch->count * m.gap, in_line) * LINE);
    w->peak = w->used > w->peak ? w->used : w->peak;
    return m;
}

struct matrix matrix_take_bytes(struct matrix_work *w, size_t size)
{
    return matrix_take(w, 1, size_divide_up((int64_t)size, element_size(w)));
}

struct matrix matrix_from(const struct matrix_work *w, struct matrix m, int64_t row, int64_t column)
{
    if (m.data && row < m.rows && column < m.columns)
        m.data = (char *)m.data + (row * m.pitch + column * m.step) * element_size(w);
    return matrix_cut(m, m.rows - row, m.columns - column);
}

void matrix_run(struct matrix_work *w, struct matrix_step step)
{
    if (!w->stepper || w->has_failed ||
        (step.kind != MATRIX_BEGIN && step.to.rows * step.to.columns == 0))
        return;
    bool by_rows = step.kind <= MATRIX_MULTIPLY || step.kind == MATRIX_REFLECT_ROWS ||
                   step.kind == MATRIX_ALIGN;
    step.is_complex = w->is_complex;
    step.faults = w->faults;
    step.count = step.kind == MATRIX_SOLVE_SMALL ? 1 : w->batch->count;
    step.height = by_rows ? step.to.rows : 1;
    step.width = step.kind == MATRIX_SOLVE_SMALL ? w->batch->count
                 : step.kind == MATRIX_ROTATE    ? step.to.columns * (1 + w->is_complex)
                 : step.kind < MATRIX_ROTATE     ? step.to.columns
                                                 : 1;
    const struct batch_load *load = w->batch->load;
    w->has_failed =
        !load->may_go_on(load->runner, w->err) || !w->stepper->run(w->stepper, &step, w->err);
}

static bool refuse(const struct matrix_work *w, enum matrix_fault fault, int64_t index)
{
    static const char *const texts[][2] = {
        [MATRIX_NOT_FINITE] = {"has an entry that is not finite",
                               "nan_to_num(x) replaces NaN and infinity"},
        [MATRIX_IS_SINGULAR] = {"is singular, or within rounding of that",
                                "lstsq and pinv take any matrix"},
        [MATRIX_OVERFLOWS] = {"has factors that overflow", "scale it down first"},
        [MATRIX_INDEFINITE] = {"is not positive definite", "eigvalsh(x) shows its eigenvalues"},
        [MATRIX_DIVERGES] = {"has values that did not converge", NULL}};
    const struct batch_load *load = w->batch->load;
    if (load->units == 1)
        error_set(w->err, "the matrix %s", texts[fault][0]);
    else
        error_set(w->err, "matrix %" PRId64 " of the batch %s", w->batch->first + index,
                  texts[fault][0]);
    return texts[fault][1] && error_hint(w->err, "%s", texts[fault][1]);
}

bool matrix_check(struct matrix_work *w)
{
    bool is_unfinished = false;
    for (int64_t first = 0; w->stepper && !w->has_failed && first < w->batch->count;
         first += FETCHED) {
        int32_t faults[FETCHED];
        int64_t count = size_min(FETCHED, w->batch->count - first);
        w->has_failed = !w->stepper->fetch(w->stepper, faults, w->faults + first,
                                           (size_t)count * sizeof *faults, w->err);
        for (int64_t i = 0; !w->has_failed && i < count; i++) {
            is_unfinished |= faults[i] == MATRIX_UNFINISHED;
            w->has_failed = faults[i] > MATRIX_UNFINISHED &&
                            !refuse(w, (enum matrix_fault)faults[i], first + i);
        }
    }
    return is_unfinished && !w->has_failed;
}

struct matrix matrix_take_input(struct matrix_work *w, struct matrix from, unsigned options)
{
    matrix_run(w, (struct matrix_step){.kind = MATRIX_BEGIN});
    struct matrix copy = matrix_take_copy(w, from, options | MATRIX_CHECKS);
    matrix_check(w);
    return copy;
}

struct matrix matrix_input(const struct matrix_work *w)
{
    const struct core *core = w->batch->load->core;
    return (struct matrix){w->batch->arrays[BATCH_VALUES],
                           core->rows,
                           core->columns,
                           core->length,
                           core->columns,
                           .step = 1};
}

struct matrix matrix_output(const struct matrix_work *w, int64_t skipped, int64_t rows,
                            int64_t columns)
{
    char *data = w->stepper ? w->batch->arrays[BATCH_RESULT] + skipped * element_size(w) : NULL;
    return (struct matrix){data, rows, columns, w->batch->load->core->width, columns, .step = 1};
}
