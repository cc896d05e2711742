/* Merging the axes of each side, separately for each operand. */
#include "gpu/plane.h"

#include <stdlib.h>

#include "base/sizes.h"

enum { CROSSED_TILE_HEIGHT = 16 };

int64_t plane_count(const struct box *box, uint32_t axes)
{
    struct box chosen = *box;
    chosen.reduced = axes;
    return box_count(&chosen, true);
}

struct sides plane_sides(const struct box *box, bool wide, bool kept_across)
{
    uint32_t kept = ~box->reduced, reduced = wide ? box->reduced : 0;
    return kept_across || !wide ? (struct sides){reduced, kept} : (struct sides){kept, reduced};
}

static bool moves(const struct box *box, uint32_t axes, int axis)
{
    return (axes >> axis & 1) && box->extent[axis] > 1;
}

void plane_pack(struct placement *placement, const struct box *box, struct sides sides)
{
    const uint32_t order[] = {sides.columns, sides.rows};
    int64_t stride = placement->size;
    memset(placement->stride, 0, sizeof placement->stride);
    for (size_t side = 0; side < COUNT_OF(order); side++) {
        for (int axis = box->rank; axis-- > 0;) {
            if (moves(box, order[side], axis)) {
                placement->stride[axis] = stride;
                stride *= box->extent[axis];
            }
        }
    }
}

void plane_narrow_columns(struct sides *sides, const struct box *box,
                          const struct placement *placement)
{
    for (int axis = box->rank, inner = -1; axis-- > 0;) {
        if (!moves(box, sides->columns, axis))
            continue;
        if (inner >= 0 &&
            placement->stride[axis] != placement->stride[inner] * box->extent[inner]) {
            uint32_t outer = sides->columns & ((UINT32_C(2) << axis) - 1);
            *sides = (struct sides){sides->rows | outer, sides->columns & ~outer};
            return;
        }
        inner = axis;
    }
}

/* The merged axes of one side, innermost first. */
struct plane_side {
    int count;
    struct route_axis axes[BOX_RANK_MAX];
};

/* A side with a single point gets one axis, of the stride `idle`. */
static void merge_side(struct plane_side *side, const struct box *box, uint32_t axes,
                       const struct placement *placement, int64_t idle)
{
    side->count = 0;
    side->axes[0] = (struct route_axis){idle, 1};
    for (int axis = box->rank; axis-- > 0;) {
        if (!moves(box, axes, axis))
            continue;
        struct route_axis next = {placement->stride[axis], (uint32_t)box->extent[axis]};
        struct route_axis *last = &side->axes[side->count > 0 ? side->count - 1 : 0];
        if (side->count > 0 && next.stride == last->stride * last->extent)
            last->extent *= next.extent;
        else
            side->axes[side->count++] = next;
    }
    side->count += side->count == 0;
}

static bool keeps_packs(const struct plane_side *side, int first)
{
    for (int i = first; i < side->count; i++)
        if (side->axes[i].stride % PACK_SIZE != 0)
            return false;
    return true;
}

static uint8_t append_inner(const struct plane_side *side, struct route_axis *axes,
                            uint32_t *axis_count)
{
    for (int i = 0; i < side->count - 1; i++)
        axes[(*axis_count)++] = side->axes[i];
    return (uint8_t)(side->count - 1);
}

struct route plane_route(const struct box *box, struct sides sides,
                         const struct placement *placement, struct route_axis *axes,
                         uint32_t *axis_count)
{
    struct plane_side rows, columns;
    merge_side(&rows, box, sides.rows, placement, 0);
    merge_side(&columns, box, sides.columns, placement, placement->size);
    struct route_axis down = rows.axes[0], across = columns.axes[0];
    struct route route = {placement->address, rows.axes[rows.count - 1].stride,
                          columns.axes[columns.count - 1].stride, .first_axis = *axis_count};
    route.row_axes = append_inner(&rows, axes, axis_count);
    route.column_axes = append_inner(&columns, axes, axis_count);
    route.has_packs = across.stride == placement->size && route.address % PACK_SIZE == 0 &&
                      (columns.count == 1 || across.stride * across.extent % PACK_SIZE == 0) &&
                      keeps_packs(&rows, 0) && keeps_packs(&columns, 1);
    route.crossed = down.stride != 0 && llabs(down.stride) < llabs(across.stride);
    return route;
}

static uint32_t at_most(int64_t room, int64_t all)
{
    return (uint32_t)(room >= all ? all : room < PACK_SIZE ? room : room - room % PACK_SIZE);
}

void plane_tile(struct launch *launch, int64_t points, bool crossed)
{
    int64_t height = crossed ? size_min(size_min(launch->height, CROSSED_TILE_HEIGHT), points) : 1;
    launch->tile_width = at_most(points / height, launch->width);
    launch->tile_height = at_most(points / launch->tile_width, launch->height);
}
