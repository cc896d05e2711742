/* The table of the methods. A run without a stepper measures the room. */
#include "matrix/matrix.h"

#include "matrix/eigen.h"
#include "matrix/householder.h"
#include "matrix/triangular.h"

static void run_method(struct matrix_work *w)
{
    static void (*const methods[])(struct matrix_work * w) = {
        [CORE_SOLVE] = triangular_solve_core,   [CORE_INVERT] = triangular_solve_core,
        [CORE_PIVOTS] = triangular_pivots_core, [CORE_CHOLESKY] = triangular_cholesky_core,
        [CORE_QR] = householder_qr_core,        [CORE_EIGH] = eigen_hermitian_core,
        [CORE_SVD] = eigen_singular_core,       [CORE_EIG] = eigen_general_core};
    const struct core *core = w->batch->load->core;
    w->is_complex = dtype_is_complex(core->dtype);
    w->faults = (int32_t *)w->batch->room;
    matrix_take(w, 1, 1);
    methods[core->kind](w);
}

size_t matrix_room(const struct batch_load *load)
{
    struct matrix_batch batch = {load,
                                 .count = load->largest.counts[BATCH_VALUES] / load->core->length};
    struct matrix_work w = {.batch = &batch};
    run_method(&w);
    return w.peak;
}

struct matrix_batch matrix_batch_of(const struct batch_load *load, const struct batch *batch)
{
    int64_t length = load->core->length;
    return (struct matrix_batch){load, batch->first_value / length,
                                 batch->extent.counts[BATCH_VALUES] / length,
                                 .arrays = {batch->arrays[0], batch->arrays[1], batch->arrays[2]}};
}

bool matrix_factorise(struct stepper *stepper, const struct matrix_batch *batch, struct error *err)
{
    struct matrix_work w = {stepper, batch, .err = err};
    run_method(&w);
    return !w.has_failed;
}
