/* Layouts: a shape whose points are mapped, by strides, to positions in a flat run of elements. */
#ifndef TENSQ_TENSOR_LAYOUT_H
#define TENSQ_TENSOR_LAYOUT_H

#include "tensor/shape.h"

/* Point (i, j, ...) is at offset + i * stride[0] + j * stride[1] + ... */
struct access {
    int64_t offset;
    int64_t stride[RANK_MAX];
};

struct layout {
    struct shape shape;
    struct access access;
};

/* C order from position 0. */
struct layout layout_contiguous(const struct shape *shape);

/* The same in bytes, from an offset on. */
struct layout layout_of_bytes(const struct shape *shape, int64_t offset, int64_t element_size);

/* Of the point that has this number in C order. */
int64_t layout_position(const struct layout *layout, int64_t number);

/* Whether the points, in C order, are at consecutive positions. */
bool layout_is_run(const struct layout *layout);

/* The same positions in the same order, with the fewest axes. Not for empty layouts. */
struct layout layout_merged(const struct layout *layout);

/* From the lowest position to the highest. Not for empty layouts. */
struct span {
    int64_t first, length;
};

struct span layout_span(const struct layout *layout);

/* Keeps `length` points of an axis, `step` apart, from number `start` on. */
void layout_slice(struct layout *layout, int axis, int64_t start, int64_t length, int64_t step);

void layout_remove_axis(struct layout *layout, int axis);

/* The rank must be below RANK_MAX. */
void layout_insert_axis(struct layout *layout, int axis, int64_t extent, int64_t stride);

/* An axis that, split into runs of `length`, would bring a composition closer; -1 if none. */
struct split {
    int axis;
    int64_t length;
};

/* `outer` maps the points of `shape` to points of `inner`, numbered in C order. Gives the access
 * that leads straight to inner's positions, if strides can express it. Nothing may be empty. */
bool layout_compose(const struct shape *shape, const struct access *outer,
                    const struct layout *inner, struct access *result, struct split *split);

#endif
