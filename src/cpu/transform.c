/* The room has the lines and then the tables, which the lane's first batch fills. */
#include "cpu/transform.h"

#include "cpu/numeric_kernels.h"

static size_t lines_size(const struct fourier_plan *plan)
{
    return (size_t)fourier_room(plan) * 2 * WIDEST_VECTOR;
}

size_t transform_room(const struct batch_load *load)
{
    struct fourier_plan plan = fourier_plan_of(load->core);
    return lines_size(&plan) + fourier_fill_size(&plan);
}

unsigned transform_batch(const struct core_call *call)
{
    struct fourier_plan plan = fourier_plan_of(call->core);
    char *tables = (char *)call->room + lines_size(&plan);
    if (!call->has_begun)
        fourier_fill(&plan, tables);
    const struct batch *batch = call->batch;
    call->kernels->numerics->transforms[plan.is_single](&(struct transform_job){
        &plan, tables, call->kernels->copies, call->room, batch->arrays[BATCH_VALUES],
        call->core->kind == CORE_CONVOLVE ? batch->arrays[BATCH_PICKS] : NULL,
        batch->arrays[BATCH_RESULT], batch->extent.counts[BATCH_VALUES] / call->core->length});
    return 0;
}
