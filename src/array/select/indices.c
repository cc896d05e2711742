/* One pass finds the extremes; only an error needs a second, to tell where it is. */
#include "array/select/indices.h"

#include <inttypes.h>
#include <stdio.h>

#include "array/position.h"
#include "array/vector.h"
#include "base/sizes.h"
#include "tensor/dtypes.h"

struct node *indices_widen(struct graph *g, struct node *indices)
{
    if (indices && indices->dtype == DTYPE_U64)
        indices = graph_binary(g, OP_MINIMUM, indices,
                               graph_cast(g, graph_integer(g, INT64_MAX), DTYPE_U64));
    return graph_cast(g, indices, DTYPE_I64);
}

/* " at position 2", " at position (0, 2)", or nothing for a scalar. */
static void describe_place(const struct shape *shape, int64_t number, char *text, size_t size)
{
    struct shape point = *shape;
    memcpy(point.extent, position_in_shape(shape, number).index, sizeof point.extent);
    *text = '\0';
    if (shape->rank == 1)
        snprintf(text, size, " at position %" PRId64, number);
    if (shape->rank > 1)
        snprintf(text, size, " at position %s", shape_text(&point).text);
}

static bool refuse_first(struct context *cx, struct node *indices, struct extremes allowed,
                         const char *noun, const char *why)
{
    struct graph *g = cx->graph;
    struct node *wide = vector_flat(g, indices_widen(g, indices));
    struct node *below = graph_binary(g, OP_LESS, wide, graph_integer(g, allowed.lowest));
    struct node *above = graph_binary(g, OP_LESS, graph_integer(g, allowed.highest), wide);
    int64_t number;
    if (!vector_find(cx, graph_binary(g, OP_OR, below, above), &number))
        return false;
    bool is_signed = dtype_is_signed(indices->dtype);
    const uint64_t *element =
        vector_force(cx, graph_cast(g, vector_slice(g, indices, size_max(number, 0), 1),
                                    is_signed ? DTYPE_I64 : DTYPE_U64));
    if (!element)
        return false;
    char place[sizeof(struct shape_text) + sizeof " at position "];
    describe_place(indices->shape, number, place, sizeof place);
    bool is_negative = is_signed && (int64_t)*element < 0;
    return error_set(cx->err, "%s %s%" PRIu64 "%s is out of range %s", noun, is_negative ? "-" : "",
                     is_negative ? -*element : *element, place, why);
}

struct extremes indices_of_dtype(enum dtype dtype)
{
    if (dtype_size(dtype) >= sizeof(int64_t))
        return (struct extremes){INT64_MIN, INT64_MAX};
    int64_t count = dtype == DTYPE_BOOL ? 2 : INT64_C(1) << 8 * dtype_size(dtype);
    return dtype_is_signed(dtype) ? (struct extremes){-count / 2, count / 2 - 1}
                                  : (struct extremes){0, count - 1};
}

bool indices_find_extremes(struct context *cx, struct node *indices, struct extremes *found)
{
    struct graph *g = cx->graph;
    struct node *flat = vector_flat(g, indices);
    struct node *ends[] = {indices_widen(g, graph_reduce(g, REDUCE_MIN, flat, 1)),
                           indices_widen(g, graph_reduce(g, REDUCE_MAX, flat, 1))};
    const int64_t *both = vector_force(cx, graph_concat(g, ends, COUNT_OF(ends), 0));
    if (both)
        *found = (struct extremes){both[0], both[1]};
    return both != NULL;
}

bool indices_check(struct context *cx, struct node *indices, struct extremes allowed,
                   const char *noun, const char *why, struct extremes *found)
{
    *found = (struct extremes){0};
    if (!indices || indices->count == 0)
        return indices != NULL;
    if (!indices_find_extremes(cx, indices, found))
        return false;
    return (found->lowest >= allowed.lowest && found->highest <= allowed.highest) ||
           refuse_first(cx, indices, allowed, noun, why);
}

struct node *indices_resolve(struct context *cx, struct node *indices, int axis, int64_t extent)
{
    struct graph *g = cx->graph;
    char why[sizeof "for axis 99 with a length of 9223372036854775807"];
    snprintf(why, sizeof why, "for axis %d with a length of %" PRId64, axis, extent);
    if (!indices)
        return NULL;
    struct extremes found = indices_of_dtype(indices->dtype), allowed = {-extent, extent - 1};
    if ((found.lowest < allowed.lowest || found.highest > allowed.highest) &&
        !indices_check(cx, indices, allowed, "index", why, &found))
        return NULL;
    struct node *wide = graph_cast(g, indices, DTYPE_I64);
    if (found.lowest >= 0)
        return wide;
    return graph_binary(g, OP_ADD, wide,
                        graph_select(g, graph_with(g, OP_LESS, wide, 0), graph_integer(g, extent),
                                     graph_integer(g, 0)));
}
