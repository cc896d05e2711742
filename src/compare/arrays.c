/* Structure first, then dtypes, then the elements. */
#include "compare/arrays.h"

#include <inttypes.h>

#include "compare/untyped.h"
#include "scalar/storage.h"
#include "value/ragged.h"

static int rank_of(struct value array)
{
    return array.kind == VALUE_RAGGED ? array.ragged->rank : array.node->shape->rank;
}

static bool match_lengths(struct context *cx, const struct ragged r[SIDES], int axis,
                          struct finding *finding)
{
    for (int64_t list = 0; list < ragged_lists(&r[ACTUAL], axis); list++) {
        int64_t a = level_list_length(&r[ACTUAL].levels[axis], list);
        int64_t e = level_list_length(&r[EXPECTED].levels[axis], list);
        if (a == e)
            continue;
        struct position where = position_in_lists(&r[ACTUAL], axis - 1, list);
        return finding_describe(
            cx, finding, OUTCOME_STRUCTURE, "the %s%s has length %" PRId64 ", expected %" PRId64,
            axis ? "list at " : "first axis", axis ? position_text(&where).text : "", a, e);
    }
    return true;
}

/* Takes the missing values off the finding's size. */
static bool match_presence(struct context *cx, const struct ragged r[SIDES], int axis,
                           struct finding *finding)
{
    const bool *present[SIDES] = {0};
    for (enum side side = 0; side < SIDES; side++)
        if (r[side].levels[axis].present &&
            !(present[side] = vector_force(cx, r[side].levels[axis].present)))
            return false;
    int64_t count = present[ACTUAL] || present[EXPECTED] ? r[ACTUAL].levels[axis].count : 0;
    for (int64_t i = 0; i < count; i++) {
        bool a = !present[ACTUAL] || present[ACTUAL][i];
        finding->size -= !a && axis + 1 == r[ACTUAL].rank;
        if (a == (!present[EXPECTED] || present[EXPECTED][i]))
            continue;
        struct position where = position_in_lists(&r[ACTUAL], axis, i);
        return finding_describe(cx, finding, OUTCOME_STRUCTURE, "%s is %s",
                                position_text(&where).text,
                                a ? "present, expected null" : "null, expected a value");
    }
    return true;
}

static bool match_lists(struct context *cx, const struct array arrays[SIDES], struct ragged *r,
                        struct finding *finding)
{
    for (enum side side = 0; side < SIDES; side++)
        if (!ragged_of(cx, arrays[side].value, &r[side]))
            return false;
    finding->size = r[ACTUAL].values->count;
    for (int axis = 0; axis < r[ACTUAL].rank && !finding->problem; axis++)
        if (!match_lengths(cx, r, axis, finding) ||
            (!finding->problem && !match_presence(cx, r, axis, finding)))
            return false;
    return true;
}

/* What lies under a missing value means nothing. */
static bool hide_missing(struct graph *g, struct ragged *r, struct operand_pair *pair)
{
    for (enum side side = 0; side < SIDES; side++) {
        struct node *present = ragged_last(&r[side])->present, **x = &pair->sides[side];
        if (present && !(*x = graph_select(g, present, *x, graph_number_like(g, *x, 0))))
            return false;
    }
    return true;
}

/* The one with fewer digits, if either is a float. */
static enum dtype narrower(enum dtype a, enum dtype b)
{
    a = dtype_real(a);
    b = dtype_real(b);
    if (!dtype_is_float(a) || !dtype_is_float(b))
        return dtype_is_float(a) ? a : b;
    if (dtype_is_storage(a) && dtype_is_storage(b))
        return storage_format_of(a).fraction_bits <= storage_format_of(b).fraction_bits ? a : b;
    if (dtype_is_storage(a) || dtype_is_storage(b))
        return dtype_is_storage(a) ? a : b;
    return a == DTYPE_BF16 || b == DTYPE_BF16 ? DTYPE_BF16 : a < b ? a : b;
}

static bool agree_on_dtype(struct context *cx, const struct array arrays[SIDES],
                           struct finding *finding)
{
    struct operand_pair *pair = &finding->pair;
    enum dtype *dtypes = finding->dtypes;
    for (enum side side = 0; side < SIDES; side++)
        dtypes[side] = pair->sides[side]->dtype;
    pair->unit = narrower(dtypes[ACTUAL], dtypes[EXPECTED]);
    if (!arrays[ACTUAL].untyped && !arrays[EXPECTED].untyped) {
        finding->dtypes_clash = dtypes[ACTUAL] != dtypes[EXPECTED];
        return true;
    }
    enum side text = arrays[ACTUAL].untyped ? ACTUAL : EXPECTED, other = EXPECTED - text;
    finding->dtypes_clash = dtypes[other] == DTYPE_BOOL && finding->size > 0;
    if (arrays[other].untyped)
        return true;
    pair->unit = dtype_real(dtypes[other]);
    dtypes[text] = finding->dtypes_clash ? dtypes[text] : dtypes[other];
    return !dtype_is_float(pair->unit) ||
           (pair->sides[text] = untyped_read_as(cx, pair->sides[text], dtypes[other]));
}

static bool judge(struct context *cx, const struct criteria *criteria, struct finding *finding)
{
    struct operand_pair *pair = &finding->pair;
    pair->tolerance = tolerance_for_dtype(criteria->tolerance, pair->unit);
    pair->no_nan = criteria->no_nan;
    pair->bits = criteria->bits;
    finding->dtypes_clash &= !criteria->ignore_dtype;
    if (!measure(cx, pair, criteria->all_figures, &finding->figures))
        return false;
    finding->values_pass = figures_pass(&finding->figures, &pair->tolerance, finding->size);
    finding->zeros_pass = figures_pass_zeros(&finding->figures, &pair->tolerance, finding->size);
    finding->outcome =
        finding->values_pass && !finding->dtypes_clash ? OUTCOME_EQUAL : OUTCOME_VALUES;
    return true;
}

static bool compare_ragged(struct context *cx, const struct criteria *criteria,
                           const struct array arrays[SIDES], struct finding *finding)
{
    int ranks[SIDES] = {rank_of(arrays[ACTUAL].value), rank_of(arrays[EXPECTED].value)};
    if (ranks[ACTUAL] != ranks[EXPECTED])
        return finding_describe(cx, finding, OUTCOME_STRUCTURE, "the rank is %d, expected %d",
                                ranks[ACTUAL], ranks[EXPECTED]);
    struct ragged *r = arena_alloc(cx->arena, SIDES, sizeof *r, cx->err);
    if (!r || !match_lists(cx, arrays, r, finding))
        return false;
    if (finding->problem)
        return true;
    finding->ragged = r;
    finding->pair = (struct operand_pair){.sides = {r[ACTUAL].values, r[EXPECTED].values}};
    return agree_on_dtype(cx, arrays, finding) && hide_missing(cx->graph, r, &finding->pair) &&
           judge(cx, criteria, finding);
}

bool arrays_compare(struct context *cx, const struct criteria *criteria,
                    const struct array arrays[SIDES], struct finding *finding)
{
    if (arrays[ACTUAL].value.kind == VALUE_RAGGED || arrays[EXPECTED].value.kind == VALUE_RAGGED)
        return compare_ragged(cx, criteria, arrays, finding);
    struct node *a = arrays[ACTUAL].value.node, *e = arrays[EXPECTED].value.node;
    if (!shape_equal(a->shape, e->shape))
        return finding_describe(cx, finding, OUTCOME_STRUCTURE, "the shape is %s, expected %s",
                                shape_text(a->shape).text, shape_text(e->shape).text);
    finding->pair = (struct operand_pair){.sides = {a, e}};
    finding->size = a->count;
    return agree_on_dtype(cx, arrays, finding) && judge(cx, criteria, finding);
}
