/* From endpoints to routes, and from passes to launches. */
#include "gpu/orders.h"

#include "gpu/plane.h"

struct binder {
    const struct gpu_lane *lane;
    const struct task *task;
    struct route *routes; /* the next to write */
    struct route_axis *axes;
    uint32_t axis_count;
};

device_address orders_address(const struct gpu_lane *lane, int operand, const void *element)
{
    const struct twin *buffer = &lane->buffers[operand];
    return buffer->host ? device_address_of(buffer->device) + ((const char *)element - buffer->host)
                        : device_address_of(element);
}

static void place(const struct binder *b, const struct endpoint *end, bool kept_across,
                  struct placement *placement)
{
    const struct schedule *schedule = &b->lane->schedule;
    const struct box *box = &b->task->box;
    placement->size = end->size;
    if (end->kind == ENDPOINT_SCRATCH || end->kind == ENDPOINT_STATE) {
        bool is_state = end->kind == ENDPOINT_STATE;
        int64_t offset = is_state ? schedule->states + end->index * b->lane->kept * end->size
                                  : schedule->homes[end->index].scratch;
        placement->address = device_address_of(b->lane->scratch) + (uint64_t)offset;
        plane_pack(placement, box, plane_sides(box, end->wide && !is_state, kept_across));
        return;
    }
    bool is_load = end->kind == ENDPOINT_LOAD;
    const struct operand *operand = &(is_load ? b->task->loads : b->task->stores)[end->index];
    int number = is_load ? end->index : schedule->program->load_count + end->index;
    placement->address =
        operand->data ? orders_address(b->lane, number, operand->data) : (uint64_t)operand->origin;
    for (int axis = 0; axis < box->rank; axis++)
        placement->stride[axis] = operand->stride[axis] * end->size;
}

static void bind_narrow(struct binder *b, const struct pass *pass, struct launch *launch)
{
    const struct box *box = &b->task->box;
    struct sides sides = plane_sides(box, false, true);
    struct placement placement;
    for (int i = 0; i < pass->endpoint_count; i++) {
        place(b, &pass->endpoints[i], true, &placement);
        plane_narrow_columns(&sides, box, &placement);
    }
    bool crossed = false;
    for (int i = 0; i < pass->endpoint_count; i++, b->routes++) {
        place(b, &pass->endpoints[i], true, &placement);
        *b->routes = plane_route(box, sides, &placement, b->axes, &b->axis_count);
        crossed |= b->routes->crossed;
    }
    launch->height = (uint32_t)plane_count(box, sides.rows);
    launch->width = (uint32_t)plane_count(box, sides.columns);
    plane_tile(launch, pass->tile_kept, crossed);
}

/* The reduced side is left for each launch to set. */
static void bind_folding(struct binder *b, const struct pass *pass, struct launch *launch)
{
    const struct box *box = &b->task->box;
    for (int i = 0; i < pass->endpoint_count; i++, b->routes++) {
        const struct endpoint *end = &pass->endpoints[i];
        bool is_state = end->kind == ENDPOINT_STATE;
        struct placement placement;
        place(b, end, pass->kept_across, &placement);
        *b->routes = plane_route(box, plane_sides(box, end->wide && !is_state, pass->kept_across),
                                 &placement, b->axes, &b->axis_count);
        if (is_state) {
            b->routes->row_stride = b->lane->schedule.state_words * b->lane->kept * end->size;
            b->routes->has_packs &= b->routes->row_stride % PACK_SIZE == 0;
        }
    }
    launch->kept_across = pass->kept_across;
    launch->height = launch->width = (uint32_t)b->lane->kept;
    launch->tile_height = (uint32_t)(pass->kept_across ? pass->tile_reduced : pass->tile_kept);
    launch->tile_width = (uint32_t)(pass->kept_across ? pass->tile_kept : pass->tile_reduced);
}

size_t orders_write(struct gpu_lane *lane, const struct task *task)
{
    char *host = lane->orders.host;
    device_address device = device_address_of(lane->orders.device), steps = device;
    struct binder b = {lane, task, (struct route *)(host + lane->routes_at),
                       .axes = (struct route_axis *)(host + lane->axes_at)};
    memset(host + lane->flags_at, 0, lane->routes_at - lane->flags_at);
    for (int i = 0; i < lane->schedule.pass_count; i++) {
        const struct pass *pass = &lane->schedule.passes[i];
        lane->launches[i] =
            (struct launch){.steps = steps,
                            .routes = device + (size_t)((char *)b.routes - host),
                            .axes = device + lane->axes_at,
                            .flags = device + lane->flags_at,
                            .step_count = (uint32_t)pass->step_count,
                            .word_pitch = {pass->word_pitch[0], pass->word_pitch[1]},
                            .routine = pass->routine};
        (pass->kind == PASS_NARROW ? bind_narrow : bind_folding)(&b, pass, &lane->launches[i]);
        steps += (size_t)pass->step_count * sizeof(struct launch_step);
    }
    return lane->axes_at + b.axis_count * sizeof(struct route_axis);
}
