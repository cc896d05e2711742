/* Making, editing and composing layouts. */
#include "tensor/layout.h"

#include "base/sizes.h"

struct layout layout_contiguous(const struct shape *shape)
{
    struct layout layout = {.shape = *shape};
    int64_t stride = 1;
    for (int axis = shape->rank; axis-- > 0; stride *= shape->extent[axis])
        layout.access.stride[axis] = stride;
    return layout;
}

struct layout layout_merged(const struct layout *layout)
{
    struct layout merged = {.access.offset = layout->access.offset};
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        int64_t extent = layout->shape.extent[axis], stride = layout->access.stride[axis], span;
        int last = merged.shape.rank - 1;
        if (extent == 1)
            continue;
        if (last >= 0 && !__builtin_mul_overflow(extent, stride, &span) &&
            merged.access.stride[last] == span)
            merged.shape.extent[last] *= extent;
        else
            merged.shape.extent[last = merged.shape.rank++] = extent;
        merged.access.stride[last] = stride;
    }
    return merged;
}

bool layout_is_run(const struct layout *layout)
{
    struct layout merged = layout_merged(layout);
    return merged.shape.rank == 0 || (merged.shape.rank == 1 && merged.access.stride[0] == 1);
}

struct span layout_span(const struct layout *layout)
{
    struct span span = {layout->access.offset, 1};
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        int64_t reach = (layout->shape.extent[axis] - 1) * layout->access.stride[axis];
        span.first += size_min(reach, 0);
        span.length += size_max(reach, -reach);
    }
    return span;
}

void layout_slice(struct layout *layout, int axis, int64_t start, int64_t length, int64_t step)
{
    if (length > 0)
        layout->access.offset += start * layout->access.stride[axis];
    if (length > 1)
        layout->access.stride[axis] *= step;
    layout->shape.extent[axis] = length;
}

void layout_remove_axis(struct layout *layout, int axis)
{
    layout->shape.rank--;
    for (int i = axis; i < layout->shape.rank; i++) {
        layout->shape.extent[i] = layout->shape.extent[i + 1];
        layout->access.stride[i] = layout->access.stride[i + 1];
    }
}

void layout_insert_axis(struct layout *layout, int axis, int64_t extent, int64_t stride)
{
    for (int i = layout->shape.rank++; i > axis; i--) {
        layout->shape.extent[i] = layout->shape.extent[i - 1];
        layout->access.stride[i] = layout->access.stride[i - 1];
    }
    layout->shape.extent[axis] = extent;
    layout->access.stride[axis] = stride;
}

static void unravel(const struct shape *shape, int64_t number, int64_t *point)
{
    for (int axis = shape->rank; axis-- > 0; number /= shape->extent[axis])
        point[axis] = number % shape->extent[axis];
}

/* How many points, `step` apart from `origin` on, lie inside the shape. */
static int64_t points_inside(const struct shape *shape, const int64_t *origin, const int64_t *step)
{
    int64_t count = INT64_MAX;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (step[axis] > 0)
            count = size_min(count, (shape->extent[axis] - 1 - origin[axis]) / step[axis] + 1);
        else if (step[axis] < 0)
            count = size_min(count, origin[axis] / -step[axis] + 1);
    }
    return count;
}

/* One step along an outer axis is some step between points of the inner shape. If repeating such
 * steps never leaves that shape, no index ever carries, and so positions are linear in them. */
bool layout_compose(const struct shape *shape, const struct access *outer,
                    const struct layout *inner, struct access *result, struct split *split)
{
    struct layout base = layout_merged(inner);
    struct access composed = {.offset = base.access.offset};
    int64_t origin[RANK_MAX], lowest[RANK_MAX], highest[RANK_MAX], step[RANK_MAX];
    unravel(&base.shape, outer->offset, origin);
    for (int i = 0; i < base.shape.rank; i++) {
        composed.offset += origin[i] * base.access.stride[i];
        lowest[i] = highest[i] = origin[i];
    }
    *split = (struct split){.axis = -1};
    bool inside = true;
    for (int axis = shape->rank; axis-- > 0;) {
        int64_t extent = shape->extent[axis];
        if (extent == 1)
            continue;
        unravel(&base.shape, outer->offset + outer->stride[axis], step);
        for (int i = 0; i < base.shape.rank; i++)
            step[i] -= origin[i];
        int64_t length = points_inside(&base.shape, origin, step);
        if (length < extent) {
            *split = (struct split){extent % length == 0 ? axis : -1, length};
            return false;
        }
        for (int i = 0; i < base.shape.rank && inside; i++) {
            composed.stride[axis] += step[i] * base.access.stride[i];
            *(step[i] < 0 ? &lowest[i] : &highest[i]) += step[i] * (extent - 1);
            inside = lowest[i] >= 0 && highest[i] < base.shape.extent[i];
        }
    }
    if (inside)
        *result = composed;
    return inside;
}

int64_t layout_position(const struct layout *layout, int64_t number)
{
    int64_t offset = layout->access.offset;
    for (int axis = layout->shape.rank; axis-- > 0; number /= layout->shape.extent[axis])
        offset += number % layout->shape.extent[axis] * layout->access.stride[axis];
    return offset;
}

struct layout layout_of_bytes(const struct shape *shape, int64_t offset, int64_t element_size)
{
    struct layout layout = {*shape, {offset}};
    for (int axis = shape->rank; axis-- > 0; element_size *= shape->extent[axis])
        layout.access.stride[axis] = element_size;
    return layout;
}
