/* Shapes, and how they broadcast. */
#include "tensor/shape.h"

#include <inttypes.h>
#include <stdio.h>

bool shape_bytes(const struct shape *shape, enum dtype dtype, int64_t *bytes)
{
    int64_t total = (int64_t)dtype_size(dtype);
    bool empty = false;
    for (int axis = 0; axis < shape->rank; axis++) {
        int64_t extent = shape->extent[axis];
        if (extent == 0)
            empty = true;
        else if (extent < 0 || __builtin_mul_overflow(total, extent, &total))
            return false;
    }
    if (total == INT64_MAX)
        return false;
    *bytes = empty ? 0 : total;
    return true;
}

int64_t shape_count_between(const struct shape *shape, int first, int end)
{
    int64_t count = 1;
    for (int axis = first; axis < end; axis++)
        count *= shape->extent[axis];
    return count;
}

int64_t shape_count(const struct shape *shape)
{
    return shape_count_between(shape, 0, shape->rank);
}

bool shape_equal(const struct shape *a, const struct shape *b)
{
    return a->rank == b->rank &&
           memcmp(a->extent, b->extent, (size_t)a->rank * sizeof a->extent[0]) == 0;
}

bool shape_broadcast(const struct shape *a, const struct shape *b, struct shape *result)
{
    struct shape both = a->rank >= b->rank ? *a : *b;
    const struct shape *shorter = a->rank >= b->rank ? b : a;
    int64_t *aligned = both.extent + (both.rank - shorter->rank);
    for (int axis = 0; axis < shorter->rank; axis++) {
        if (aligned[axis] == 1)
            aligned[axis] = shorter->extent[axis];
        else if (shorter->extent[axis] != 1 && shorter->extent[axis] != aligned[axis])
            return false;
    }
    *result = both;
    return true;
}

struct shape_text shape_text(const struct shape *shape)
{
    struct shape_text result;
    char *at = stpcpy(result.text, "(");
    for (int axis = 0; axis < shape->rank; axis++)
        at += sprintf(at, "%s%" PRId64, axis ? ", " : "", shape->extent[axis]);
    stpcpy(at, shape->rank == 1 ? ",)" : ")");
    return result;
}

struct shape shape_reversed(const struct shape *shape)
{
    struct shape reversed = {.rank = shape->rank};
    for (int axis = 0; axis < shape->rank; axis++)
        reversed.extent[axis] = shape->extent[shape->rank - 1 - axis];
    return reversed;
}
