/* A transform is one launch, and a factorisation one for each step. */
#include "gpu/numeric_jobs.h"

#include "base/sizes.h"
#include "gpu/numeric_launch.h"
#include "matrix/matrix.h"

enum {
    WARP = 32,
    LEGS = 4,          /* about the elements of a line for each thread */
    ROOMS_MAX = 256,   /* blocks, where their lines are too long for shared memory */
    PART_COLUMNS = 64, /* of a step */
};

static int64_t threads_for(int64_t items)
{
    return size_clamp(size_divide_up(items, WARP) * WARP, WARP, BLOCK_THREADS_MAX);
}

static size_t line_size(const struct fourier_plan *plan)
{
    return (size_t)fourier_room(plan) * 2 * (plan->is_single ? sizeof(float) : sizeof(double));
}

bool numeric_jobs_equip_transform(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                                  struct error *err)
{
    struct fourier_plan plan = fourier_plan_of(lane->core);
    int64_t rooms = size_min(largest->counts[BATCH_VALUES] / lane->core->length, ROOMS_MAX);
    return batch_lane_take(lane, &lane->tables[0], 1, plan.size, err) &&
           batch_lane_take(lane, &lane->work[0], line_size(&plan) > ARENA_SIZE_MAX ? rooms : 0,
                           line_size(&plan), err) &&
           (lane->fourier_tables = budget_alloc(lane->budget, fourier_fill_size(&plan), err));
}

bool numeric_jobs_transform(struct launcher *l)
{
    struct gpu_batch_lane *lane = l->lane;
    int64_t count = l->batch->extent.counts[BATCH_VALUES] / lane->core->length;
    struct transform_launch launch = {
        fourier_plan_of(lane->core),
        lane->tables[0],
        launcher_array(l, BATCH_VALUES),
        lane->core->kind == CORE_CONVOLVE ? launcher_array(l, BATCH_PICKS) : NULL,
        launcher_array(l, BATCH_RESULT),
        lane->work[0],
        count,
        (uint32_t)(lane->work[0] ? size_min(count, ROOMS_MAX) : count)};
    if (!lane->has_begun) {
        fourier_fill(&launch.plan, lane->fourier_tables);
        if (!batch_lane_send(lane, lane->tables[0], lane->fourier_tables, launch.plan.size, l->err))
            return false;
    }
    const struct device *device = lane->pool->device;
    return device_launch(
        device, device->transformer, launch.blocks, threads_for(launch.plan.padded / LEGS),
        launch.rooms ? 0 : (int64_t)line_size(&launch.plan), lane->stream, &launch, l->err);
}

bool numeric_jobs_equip_matrices(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                                 struct error *err)
{
    (void)largest;
    return batch_lane_take(lane, &lane->work[0], 1, matrix_room(lane->load), err);
}

struct gpu_stepper {
    struct stepper stepper;
    struct gpu_batch_lane *lane;
};

/* A part has a warp for each of its rows, or else a thread for each of its columns. */
static bool run_step(struct stepper *stepper, const struct matrix_step *step, struct error *err)
{
    const struct gpu_batch_lane *lane = ((struct gpu_stepper *)stepper)->lane;
    int64_t rows = size_min(step->height, BLOCK_THREADS_MAX / WARP);
    struct matrix_launch launch = {*step, (uint32_t)rows, PART_COLUMNS,
                                   (uint32_t)size_divide_up(step->height, rows),
                                   (uint32_t)size_divide_up(step->width, PART_COLUMNS)};
    int64_t items = step->kind >= MATRIX_BEGIN ? step->to.columns
                    : rows > 1                 ? rows * WARP
                                               : size_min(step->width, PART_COLUMNS);
    const struct device *device = lane->pool->device;
    return device_launch(device, device->factoriser,
                         step->count * launch.parts_down * launch.parts_across, threads_for(items),
                         0, lane->stream, &launch, err);
}

static bool fetch(struct stepper *stepper, void *to, const void *from, size_t size,
                  struct error *err)
{
    return batch_lane_fetch(((struct gpu_stepper *)stepper)->lane, to, from, size, err);
}

bool numeric_jobs_factorise(struct launcher *l)
{
    struct gpu_stepper stepper = {{run_step, fetch}, l->lane};
    struct matrix_batch batch = matrix_batch_of(l->lane->load, l->batch);
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        batch.arrays[array] = launcher_array(l, array);
    batch.room = l->lane->work[0];
    return matrix_factorise(&stepper.stepper, &batch, l->err);
}
