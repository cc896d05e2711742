/* Broadcasting ragged tensors, one axis at a time from the outside. */
#include "array/ragged/align.h"

#include <inttypes.h>

static bool check_lengths(struct context *cx, const struct ragged *a, const struct ragged *b,
                          int axis)
{
    const struct level *left = &a->levels[axis], *right = &b->levels[axis];
    int64_t list = 0, lists = ragged_lists(a, axis);
    if (left->offsets == right->offsets && left->length == right->length)
        return true;
    while (list < lists && level_list_length(left, list) == level_list_length(right, list))
        list++;
    if (list == lists && (lists > 0 || left->length == right->length ||
                          left->length == LENGTH_VARIES || right->length == LENGTH_VARIES))
        return true;
    if (axis == 0 || lists == 0)
        return error_set(cx->err, "the lengths %" PRId64 " and %" PRId64 " of axis %d differ",
                         left->length, right->length, axis);
    return error_set(cx->err,
                     "the lists differ in length on axis %d: list %" PRId64 " has %" PRId64
                     " and %" PRId64 " entries",
                     axis, list, level_list_length(left, list), level_list_length(right, list));
}

static bool stretch(struct context *cx, struct ragged *r, struct ragged *model, int axis)
{
    struct graph *g = cx->graph;
    struct level *level = &r->levels[axis];
    struct node *offsets = ragged_offsets(cx, model, axis);
    if (!offsets)
        return false;
    if (axis + 1 < r->rank || level->count != ragged_lists(r, axis)) {
        struct node *starts = offsets_starts(g, ragged_offsets(cx, r, axis));
        return ragged_take(cx, r, axis, vector_repeat(g, starts, offsets), offsets,
                           model->levels[axis].length, false);
    }
    struct node *present = level->present;
    *level = model->levels[axis];
    level->present = present ? vector_repeat(g, present, offsets) : NULL;
    return (!present || level->present) && (r->values = vector_repeat(g, r->values, offsets));
}

bool ragged_align_lists(struct context *cx, struct ragged *arrays, int count, int axis,
                        bool stretches)
{
    struct ragged *model = arrays;
    for (int i = 1; i < count; i++)
        if (model->levels[axis].length != LENGTH_VARIES &&
            (model->levels[axis].length == 1 || arrays[i].levels[axis].length == LENGTH_VARIES))
            model = &arrays[i];
    for (struct ragged *r = arrays; r < arrays + count; r++) {
        struct level *level = &r->levels[axis];
        if (stretches && level->length == 1 && model->levels[axis].length != 1) {
            if (!stretch(cx, r, model, axis))
                return false;
        } else if (!(r < model ? check_lengths(cx, r, model, axis)
                               : check_lengths(cx, model, r, axis))) {
            return false;
        }
        level->offsets = model->levels[axis].offsets;
        level->length = model->levels[axis].length;
    }
    return true;
}

bool ragged_align(struct context *cx, struct ragged *arrays, int count, int rank, bool stretches)
{
    for (int axis = 0; axis < rank; axis++) {
        struct node *present = NULL;
        if (!ragged_align_lists(cx, arrays, count, axis, stretches))
            return false;
        for (int i = 0; i < count; i++)
            if (!vector_both(cx->graph, present, arrays[i].levels[axis].present, &present))
                return false;
        for (int i = 0; i < count; i++) {
            if (!ragged_hide(cx, &arrays[i], axis, present))
                return false;
            arrays[i].levels[axis].present = present;
        }
    }
    return true;
}
