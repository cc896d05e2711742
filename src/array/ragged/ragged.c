/* Between ragged tensors and dense ones. */
#include "array/ragged/ragged.h"

#include <inttypes.h>

bool ragged_shape(const struct ragged *r, struct shape *shape)
{
    *shape = (struct shape){.rank = r->rank};
    for (int axis = 0; axis < r->rank; axis++)
        if ((shape->extent[axis] = r->levels[axis].length) == LENGTH_VARIES)
            return false;
    return true;
}

static void refuse_lists(struct error *err, const struct ragged *r)
{
    error_set(err, "a dense tensor is needed here, and this one is ragged");
    for (int axis = r->rank; axis-- > 0;) {
        const struct level *level = &r->levels[axis];
        int64_t other = 1, lists = level->length == LENGTH_VARIES ? ragged_lists(r, axis) : 0;
        while (other < lists && level_list_length(level, other) == level_list_length(level, 0))
            other++;
        if (other < lists)
            error_set(err,
                      "a dense tensor is needed here, and this one is ragged: axis %d has lists of "
                      "lengths %" PRId64 " and %" PRId64,
                      axis, level_list_length(level, 0), level_list_length(level, other));
    }
    error_hint(err, "dense(x, fill=0) pads its lists to one length, and flatten(x) joins them; "
                    "fill_none(x, value) replaces missing values");
}

bool ragged_find_missing(struct context *cx, const struct ragged *r, int axis, int64_t *missing)
{
    for (*missing = -1; axis < r->rank && *missing < 0; axis++) {
        struct node *present = r->levels[axis].present;
        if (present && !vector_find(cx, graph_unary(cx->graph, OP_INVERT, present), missing))
            return false;
    }
    return true;
}

struct node *ragged_as_tensor(struct context *cx, const struct ragged *r)
{
    struct shape shape;
    if (!ragged_shape(r, &shape)) {
        refuse_lists(cx->err, r);
        return NULL;
    }
    int64_t missing;
    if (!ragged_find_missing(cx, r, 0, &missing))
        return NULL;
    if (missing >= 0) {
        error_set(cx->err, "a dense tensor is needed here, and this one has missing values");
        error_hint(cx->err, "fill_none(x, value) or dense(x, fill=0) replaces them, and "
                            "drop_none(x) leaves them out");
        return NULL;
    }
    return graph_reshape(cx->graph, r->values, &shape);
}

struct node *ragged_offsets(struct context *cx, struct ragged *r, int axis)
{
    struct level *level = &r->levels[axis];
    if (!level->offsets)
        level->offsets = offsets_evenly(cx, ragged_lists(r, axis), level->length);
    return level->offsets;
}
