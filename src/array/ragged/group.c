/* On the last axis the lists are the groups already. On an outer axis, lists are aligned at their
 * starts: every entry below it is given the *slot* of the result that it falls on, level by level,
 * and a partition by slot makes the groups. */
#include "array/ragged/group.h"

#include "array/bins.h"

/* The entries of one level, grouped by slot. */
struct slots {
    struct node *of_entry;
    bool is_in_order;     /* the entries are in the order of their slots already */
    struct node *offsets; /* of each slot's entries, in that order */
};

static struct node *in_order(struct graph *g, const struct slots *slots, struct node *x)
{
    return slots->is_in_order ? x : bins_partition(g, x, slots->of_entry, slots->offsets);
}

/* The result's lists are as long as the longest that falls on them. On an axis of fixed length
 * they have that length even if none does. */
static struct node *merge_lists(struct context *cx, const struct slots *slots, struct node *lengths,
                                int64_t length, struct node *present)
{
    struct graph *g = cx->graph;
    if (length == LENGTH_VARIES)
        return offsets_of_lengths(cx, graph_reduce_lists(g, REDUCE_MAX, lengths, slots->offsets));
    return present ? offsets_of_lengths(cx, graph_select(g, present, graph_integer(g, length),
                                                         graph_integer(g, 0)))
                   : offsets_evenly(cx, slots->offsets->count - 1, length);
}

/* Moves down to the entries of `axis`, and adds their slots to the result as its last axis. */
static bool descend(struct context *cx, struct ragged *r, int axis, struct slots *slots,
                    struct grouping *grouping)
{
    struct graph *g = cx->graph;
    struct ragged *result = &grouping->result;
    struct node *offsets = ragged_offsets(cx, r, axis);
    struct node *lengths = in_order(g, slots, offsets_lengths(g, offsets));
    int64_t length = r->levels[axis].length;
    struct node *merged = merge_lists(cx, slots, lengths, length,
                                      result->rank > 0 ? ragged_last(result)->present : NULL);
    struct node *starts = vector_gather(g, merged, slots->of_entry);
    if (!starts || (grouping->positions &&
                    !(grouping->positions = vector_repeat(g, grouping->positions, offsets))))
        return false;
    result->levels[result->rank++] = (struct level){offsets_end(merged), length, .offsets = merged};
    slots->of_entry = offsets_positions(g, offsets, starts);
    slots->is_in_order = false;
    return (slots->offsets = bins_offsets(cx, slots->of_entry, offsets_end(merged))) != NULL;
}

static bool group_outer(struct context *cx, struct ragged *r, int axis, bool with_positions,
                        struct grouping *grouping, struct node **present)
{
    struct graph *g = cx->graph;
    struct node *offsets = ragged_offsets(cx, r, axis);
    struct slots slots = {vector_repeat(g, vector_iota(g, ragged_lists(r, axis)), offsets), true,
                          offsets};
    if (!slots.of_entry ||
        (with_positions && !(grouping->positions = offsets_positions(g, offsets, NULL))))
        return false;
    while (++axis < r->rank)
        if (!descend(cx, r, axis, &slots, grouping))
            return false;
    grouping->offsets = slots.offsets;
    return (grouping->values = in_order(g, &slots, r->values)) &&
           (!*present || (*present = in_order(g, &slots, *present))) &&
           (!with_positions || (grouping->positions = in_order(g, &slots, grouping->positions)));
}

static bool drop_missing(struct grouping *grouping, struct node *present, bool with_positions)
{
    struct context *cx = grouping->cx;
    struct graph *g = cx->graph;
    struct node *offsets = grouping->offsets, *positions = grouping->positions;
    if (with_positions && !positions)
        positions = offsets ? offsets_positions(g, offsets, NULL) : vector_iota(g, present->count);
    struct node *runs = offsets ? NULL : offsets_of_truths(cx, present);
    if (offsets)
        grouping->offsets = offsets_among_truths(cx, offsets, present, &runs);
    return (grouping->values = vector_filter_runs(g, grouping->values, present, runs)) &&
           (!with_positions ||
            (grouping->positions = vector_filter_runs(g, positions, present, runs)));
}

bool ragged_group(struct context *cx, struct ragged r, uint32_t axes, bool with_positions,
                  struct grouping *grouping)
{
    int axis = axes ? __builtin_ctz(axes) : 0, count = __builtin_popcount(axes);
    if (count == 0 || axes >> axis != UINT32_MAX >> (RANK_MAX - count)) {
        error_set(cx->err, "a ragged tensor is reduced over one axis, or over neighbouring ones");
        return error_hint(cx->err, "reduce one axis at a time, or make it dense(x, fill=0) first");
    }
    for (int i = 1; i < count; i++)
        if (!ragged_flatten(cx, &r, axis + 1))
            return false;
    *grouping =
        (struct grouping){cx, r.values, .result = r, .first_axis = axis, .axis_count = count};
    grouping->result.rank = axis;
    struct node *present = ragged_last(&r)->present;
    if (axis + 1 < r.rank ? !group_outer(cx, &r, axis, with_positions, grouping, &present)
                          : axis > 0 && !(grouping->offsets = ragged_offsets(cx, &r, axis)))
        return false;
    return !present || drop_missing(grouping, present, with_positions);
}

struct node *grouping_positions(const struct grouping *grouping, struct node *places)
{
    struct graph *g = grouping->cx->graph;
    if (grouping->positions && grouping->offsets)
        places = graph_binary(g, OP_ADD, places, offsets_starts(g, grouping->offsets));
    return grouping->positions ? vector_gather(g, grouping->positions, places) : places;
}

/* A missing list stays missing; it does not become a list of one null. */
static bool keep_axis(struct context *cx, struct ragged *r, int axis, struct node *outer)
{
    if (!ragged_insert_axis(cx, r, axis))
        return false;
    return axis == 0 || ragged_hide(cx, r, axis - 1, outer);
}

bool grouping_end(const struct grouping *grouping, struct node *results, bool keepdims,
                  bool needs_values, struct ragged *result, bool *is_null)
{
    struct context *cx = grouping->cx;
    struct graph *g = cx->graph;
    struct ragged r = grouping->result;
    int axis = grouping->first_axis;
    bool is_missing = needs_values && !grouping->offsets && grouping->values->count == 0;
    if (!(r.values = results))
        return false;
    if ((*is_null = is_missing && !keepdims))
        return true;
    struct node *outer = axis > 0 ? r.levels[axis - 1].present : NULL;
    if (needs_values && grouping->offsets &&
        !(ragged_last(&r)->present = graph_truth(g, offsets_lengths(g, grouping->offsets))))
        return false;
    for (int i = 0; keepdims && i < grouping->axis_count; i++)
        if (!keep_axis(cx, &r, axis + i, i == 0 ? outer : NULL))
            return false;
    /* What was the one list of an axis that has gone is now axis 0. */
    if (!keepdims && axis == 0 && r.rank > 0)
        r.levels[0] =
            (struct level){r.levels[0].count, r.levels[0].count, .present = r.levels[0].present};
    if (is_missing && !(ragged_last(&r)->present =
                            graph_broadcast(g, graph_number(g, DTYPE_BOOL, false), results->shape)))
        return false;
    *result = r;
    return true;
}
