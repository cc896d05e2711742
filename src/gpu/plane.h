/* Laying a task's box out as the plane of a launch, and finding each operand's route through it. */
#ifndef TENSQ_GPU_PLANE_H
#define TENSQ_GPU_PLANE_H

#include "gpu/schedule.h"

/* The elements of a box in device memory; strides are bytes. */
struct placement {
    uint64_t address;
    int64_t size; /* of an element */
    int64_t stride[BOX_RANK_MAX];
};

/* Bit i is set if axis i of the box runs along that side. */
struct sides {
    uint32_t rows, columns;
};

/* The number of points on some axes. */
int64_t plane_count(const struct box *box, uint32_t axes);

/* The sides on which a pass's narrow or wide values lie. */
struct sides plane_sides(const struct box *box, bool wide, bool kept_across);

/* Strides that pack the points densely, row after row. */
void plane_pack(struct placement *placement, const struct box *box, struct sides sides);

/* Moves axes from the columns to the rows until the placement needs one stride for the columns. */
void plane_narrow_columns(struct sides *sides, const struct box *box,
                          const struct placement *placement);

/* Appends the route's inner axes, fewer than the box has, at `axes[*axis_count]`. */
struct route plane_route(const struct box *box, struct sides sides,
                         const struct placement *placement, struct route_axis *axes,
                         uint32_t *axis_count);

/* Shapes tiles of at most `points` for a launch that does not fold, whose height and width are set.
 * If a route is crossed they are nearer to square, so that both ways touch whole lines of memory.
 */
void plane_tile(struct launch *launch, int64_t points, bool crossed);

#endif
