/* A range of one of the core's axes is a part of a row of the program's axes, whole rows, and a
 * part of a row; and a part of a row is such a range again. */
#include "run/region.h"

#include "base/sizes.h"

struct tour {
    struct box_state *state;
    const struct link *link;
    const struct region *region;
    bool (*visit)(void *context, struct box_state *state);
    void *context;
    int64_t first[BOX_RANK_MAX], end[BOX_RANK_MAX]; /* of the block that it is at */
};

static bool visit_box(const struct tour *tour)
{
    struct box_state *state = tour->state;
    const struct link *link = tour->link;
    const struct region *region = tour->region;
    struct operand *local = &state->operands[link->port];
    int64_t place = 0;
    for (int i = 0; i < link->axis_count; i++) {
        struct link_axis each = link->axes[i];
        int64_t stride = region->stride[each.parent];
        local->stride[each.axis] = each.unit * stride;
        place += state->origin[each.axis] * each.unit * stride;
        place -= each.unit == 1 ? region->first[each.parent] * stride : 0;
    }
    local->data = region->data + place * (int64_t)dtype_size(state->loads[link->port].port->dtype);
    box_state_move(state);
    return tour->visit(tour->context, state);
}

/* Cuts the block into boxes no larger than the workload's largest, in C order. */
static bool visit_block(const struct tour *tour, int axis)
{
    struct box_state *state = tour->state;
    const struct box *largest = &state->section->workload.largest;
    if (axis == largest->rank)
        return visit_box(tour);
    for (int64_t at = tour->first[axis]; at < tour->end[axis]; at += largest->extent[axis]) {
        state->origin[axis] = at;
        state->task.box.extent[axis] = size_min(largest->extent[axis], tour->end[axis] - at);
        if (!visit_block(tour, axis + 1))
            return false;
    }
    return true;
}

static bool visit_group(struct tour *tour, int index);

/* The range is of the core's axis, within one step of the link's axis before this one. */
static bool visit_range(struct tour *tour, int index, int64_t first, int64_t end)
{
    struct link_axis each = tour->link->axes[index];
    for (int64_t unit = each.unit; first < end;) {
        int64_t row = first / unit, rows = first % unit == 0 ? (end - first) / unit : 0;
        int64_t within = size_min(end - row * unit, unit);
        tour->first[each.axis] = row;
        tour->end[each.axis] = row + size_max(rows, 1);
        if (!(unit == 1 ? visit_group(tour, index + 1)
                        : visit_range(tour, index + 1, first % unit, within)))
            return false;
        first = tour->end[each.axis] * unit;
    }
    return true;
}

static bool visit_group(struct tour *tour, int index)
{
    if (index == tour->link->axis_count)
        return visit_block(tour, 0);
    int parent = tour->link->axes[index].parent;
    int64_t first = tour->region->first[parent];
    return visit_range(tour, index, first, first + tour->region->extent[parent]);
}

bool region_visit(struct box_state *state, const struct region *region,
                  bool (*visit)(void *context, struct box_state *state), void *context)
{
    struct tour tour = {state, state->section->link, region, visit, .context = context};
    state->task.box = state->section->workload.largest;
    for (int axis = 0; axis < state->task.box.rank; axis++)
        tour.end[axis] = 1;
    return visit_group(&tour, 0);
}
