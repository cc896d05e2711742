/* The changes of structure that all else is made of. Each that selects entries of an axis goes on
 * down to select what they hold. */
#include "array/ragged/ragged.h"

static void set_lists(struct level *level, int axis, struct node *offsets, int64_t length)
{
    level->offsets = axis == 0 ? NULL : offsets;
    level->count = offsets_end(offsets);
    level->length = axis == 0 ? level->count : length;
}

/* The offsets of the axes from `axis` on must be made before any of their counts change. */
static bool make_offsets(struct context *cx, struct ragged *r, int axis)
{
    for (; axis < r->rank; axis++)
        if (!ragged_offsets(cx, r, axis))
            return false;
    return true;
}

bool ragged_keep(struct context *cx, struct ragged *r, int axis, struct node *mask)
{
    struct graph *g = cx->graph;
    if (!make_offsets(cx, r, axis))
        return false;
    struct node *runs, *offsets = offsets_among_truths(cx, r->levels[axis].offsets, mask, &runs);
    for (int64_t length = LENGTH_VARIES;; length = r->levels[++axis].length) {
        struct level *level = &r->levels[axis];
        if (!offsets || !runs ||
            (level->present &&
             !(level->present = vector_filter_runs(g, level->present, mask, runs))))
            return false;
        set_lists(level, axis, offsets, length);
        if (axis + 1 == r->rank)
            return (r->values = vector_filter_runs(g, r->values, mask, runs)) != NULL;
        offsets = offsets_of_lengths(
            cx, vector_filter_runs(g, offsets_lengths(g, level[1].offsets), mask, runs));
        mask = vector_repeat(g, mask, level[1].offsets);
        runs = offsets ? offsets_of_truths(cx, mask) : NULL;
    }
}

bool ragged_hide(struct context *cx, struct ragged *r, int axis, struct node *present)
{
    struct level *level = &r->levels[axis];
    if (!present || present == level->present)
        return true;
    if (!vector_both(cx->graph, level->present, present, &level->present))
        return false;
    if (axis + 1 == r->rank)
        return true;
    int64_t length = level[1].length;
    struct node *mask = vector_repeat(cx->graph, present, ragged_offsets(cx, r, axis + 1));
    bool hidden = mask && ragged_keep(cx, r, axis + 1, mask);
    level[1].length = length;
    return hidden;
}

bool ragged_take(struct context *cx, struct ragged *r, int axis, struct node *picks,
                 struct node *offsets, int64_t length, bool may_miss)
{
    struct graph *g = cx->graph;
    if (!picks || !offsets || !make_offsets(cx, r, axis + 1))
        return false;
    for (;; length = r->levels[++axis].length, may_miss = false) {
        struct level *level = &r->levels[axis];
        set_lists(level, axis, offsets, length);
        if ((level->present || may_miss) &&
            !(level->present = level->present ? vector_gather(g, level->present, picks)
                                              : graph_with(g, OP_NOT_EQUAL, picks, -1)))
            return false;
        if (axis + 1 == r->rank)
            return (r->values = vector_gather(g, r->values, picks)) != NULL;
        struct node *starts = vector_gather(g, level[1].offsets, picks);
        offsets =
            offsets_of_lengths(cx, vector_gather(g, offsets_lengths(g, level[1].offsets), picks));
        if (!starts || !(picks = offsets_positions(g, offsets, starts)))
            return false;
    }
}

bool ragged_slice_rows(struct context *cx, struct ragged *r, int64_t first, int64_t count)
{
    if (count == r->levels[0].count)
        return true;
    r->levels[0].length = count;
    for (struct level *level = r->levels; level < r->levels + r->rank; level++) {
        if (level == r->levels) {
            level->offsets = NULL;
        } else if (level->offsets) {
            const int64_t *old = offsets_array(level->offsets) + first;
            int64_t *array;
            if (!(level->offsets = offsets_create(cx, count, &array)))
                return false;
            for (int64_t i = 0; i <= count; i++)
                array[i] = old[i] - old[0];
            first = old[0];
            count = array[count];
        } else {
            first *= level->length;
            count *= level->length;
        }
        level->count = count;
        if (level->present &&
            !(level->present = vector_slice(cx->graph, level->present, first, count)))
            return false;
    }
    return (r->values = vector_slice(cx->graph, r->values, first, count)) != NULL;
}

static void remove_level(struct ragged *r, int axis)
{
    memmove(&r->levels[axis], &r->levels[axis + 1], (size_t)(--r->rank - axis) * sizeof *r->levels);
}

bool ragged_enter_row(struct context *cx, struct ragged *r, int64_t index)
{
    if (!ragged_slice_rows(cx, r, index, 1))
        return false;
    remove_level(r, 0);
    r->levels[0].length = r->levels[0].count;
    r->levels[0].offsets = NULL;
    return true;
}

static bool insert_level(struct context *cx, struct ragged *r, int axis, struct level level)
{
    if (!check_rank(cx, r->rank + 1))
        return false;
    memmove(&r->levels[axis + 1], &r->levels[axis], (size_t)(r->rank++ - axis) * sizeof level);
    r->levels[axis] = level;
    return true;
}

bool ragged_insert_axis(struct context *cx, struct ragged *r, int axis)
{
    struct level level = {ragged_lists(r, axis), .length = 1};
    if (axis > 0) {
        level.present = r->levels[axis - 1].present;
        r->levels[axis - 1].present = NULL;
    }
    return insert_level(cx, r, axis, level);
}

bool ragged_group_rows(struct context *cx, struct ragged *r, struct node *offsets)
{
    r->levels[0].offsets = offsets;
    r->levels[0].length = LENGTH_VARIES;
    return offsets &&
           insert_level(cx, r, 0, (struct level){offsets->count - 1, .length = offsets->count - 1});
}

bool ragged_flatten(struct context *cx, struct ragged *r, int axis)
{
    struct level *outer = &r->levels[axis - 1], *inner = &r->levels[axis];
    if (axis == 1) {
        inner->length = inner->count;
        inner->offsets = NULL;
    } else {
        bool varies =
            outer->length == LENGTH_VARIES || inner->length == LENGTH_VARIES || outer->present;
        struct node *lists = ragged_offsets(cx, r, axis - 1);
        if (!lists || !(inner->offsets = offsets_compose(cx, lists, ragged_offsets(cx, r, axis))))
            return false;
        inner->length = varies ? LENGTH_VARIES : outer->length * inner->length;
    }
    remove_level(r, axis - 1);
    return true;
}
