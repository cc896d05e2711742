/* Allocating all that a lane needs, so that its tasks cannot run out of memory. */
#include "gpu/lane.h"

#include "base/sizes.h"
#include "bytecode/product.h"
#include "gpu/combine.h"
#include "gpu/product.h"
#include "gpu/task.h"

static bool take_twin(struct pool *pool, struct twin *twin, size_t size, struct error *err)
{
    return (twin->device = pool_take(pool, POOL_DEVICE, size, err)) &&
           (twin->host = pool_take(pool, POOL_PINNED, size, err));
}

static void give_twin(struct pool *pool, struct twin twin)
{
    pool_give(pool, twin.host);
    pool_give(pool, twin.device);
}

static void *provide_buffer(struct lane *base, int operand, size_t size, struct error *err)
{
    struct gpu_lane *lane = (struct gpu_lane *)base;
    struct twin *buffer = &lane->buffers[operand];
    return take_twin(lane->pool, buffer, size, err) ? buffer->host : NULL;
}

static void combine(void *context, uint64_t *left, const uint64_t *right)
{
    const struct gpu_lane *lane = context;
    gpu_combine(lane->schedule.program, (size_t)lane->kept, left, right);
}

static void close_lane(struct lane *base)
{
    struct gpu_lane *lane = (struct gpu_lane *)base;
    device_close_stream(lane->pool->device, lane->stream);
    for (size_t i = 0; i < COUNT_OF(lane->buffers); i++)
        give_twin(lane->pool, lane->buffers[i]);
    give_twin(lane->pool, lane->orders);
    pool_give(lane->pool, lane->states);
    pool_give(lane->pool, lane->scratch);
    struct arena arena = lane->arena;
    arena_release(&arena);
}

static bool open_orders(struct gpu_lane *lane, int rank, struct error *err)
{
    const struct schedule *schedule = &lane->schedule;
    size_t steps = 0, routes = 0;
    for (int i = 0; i < schedule->pass_count; i++) {
        steps += (size_t)schedule->passes[i].step_count;
        routes += (size_t)schedule->passes[i].endpoint_count;
    }
    lane->flags_at = steps * sizeof(struct launch_step);
    lane->routes_at = lane->flags_at + sizeof(struct route);
    lane->axes_at = lane->routes_at + routes * sizeof(struct route);
    if (!take_twin(lane->pool, &lane->orders,
                   lane->axes_at + routes * (size_t)rank * sizeof(struct route_axis), err))
        return false;
    char *at = lane->orders.host;
    for (const struct pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count;
         pass++)
        if (pass->steps)
            at = mempcpy(at, pass->steps, (size_t)pass->step_count * sizeof *pass->steps);
    return true;
}

static bool equip(struct gpu_lane *lane, const struct workload *workload, struct error *err)
{
    const struct schedule *schedule = &lane->schedule;
    if (!schedule_build(&lane->schedule, &lane->arena, workload, err) ||
        !(lane->launches = arena_alloc(&lane->arena, (size_t)schedule->pass_count,
                                       sizeof *lane->launches, err)) ||
        !open_orders(lane, workload->largest.rank, err))
        return false;
    if (schedule->scratch_size > 0 &&
        !(lane->scratch = pool_take(lane->pool, POOL_DEVICE, (size_t)schedule->scratch_size, err)))
        return false;
    size_t row_size =
        (size_t)(schedule->state_words * box_count(&workload->largest, false)) * sizeof(uint64_t);
    if (workload->splits && !(lane->states = pool_take(lane->pool, POOL_PINNED, row_size, err)))
        return false;
    return device_open_stream(lane->pool->device, &lane->stream, err);
}

static bool equip_product(struct gpu_lane *lane, const struct workload *workload, struct error *err)
{
    lane->lane.run = gpu_product_run;
    lane->product = workload->product;
    size_t totals =
        (size_t)box_count(&workload->largest, false) * product_total_size(lane->product);
    return take_twin(lane->pool, &lane->orders, sizeof(unsigned), err) &&
           (!workload->splits ||
            (lane->scratch = pool_take(lane->pool, POOL_DEVICE, totals, err))) &&
           device_open_stream(lane->pool->device, &lane->stream, err);
}

bool gpu_lane_open(struct pool *pool, const struct workload *workload, struct budget *budget,
                   struct lane **opened, struct error *err)
{
    struct arena arena = {.budget = budget};
    struct gpu_lane *lane = arena_alloc(&arena, 1, sizeof *lane, err);
    if (!lane)
        return false;
    *lane = (struct gpu_lane){
        {gpu_task_run, combine, close_lane, provide_buffer}, pool, .arena = arena};
    if (!(workload->product ? equip_product : equip)(lane, workload, err)) {
        close_lane(&lane->lane);
        return false;
    }
    *opened = &lane->lane;
    return true;
}
