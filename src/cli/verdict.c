/* Finding and describing the first false element. */
#include "cli/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#include "array/position.h"
#include "cli/report.h"
#include "cli/spell.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/number.h"
#include "value/record.h"

struct manner {
    bool quiet;
    bool alone; /* no other truth is checked after this one */
};

/* Whether a truth stands for a whole test, as all(x < 1) does. */
static bool is_summary(struct value value)
{
    return value.why && value.kind == VALUE_TENSOR && value.why->test.node != value.node;
}

/* One element of an operand that was broadcast to the shape. */
static struct node *element_of(struct context *cx, struct value operand, const struct shape *shape,
                               int64_t number)
{
    struct node *whole = graph_broadcast(cx->graph, convert_to_tensor(cx, operand), shape);
    return graph_view(cx->graph, whole, &(struct layout){.access.offset = number});
}

/* The elements of the two operands that met at one place of a test. */
static bool take_sides(struct context *cx, const struct comparison *why, const struct shape *shape,
                       int64_t number, struct node **sides)
{
    return (sides[0] = element_of(cx, why->left, shape, number)) &&
           (sides[1] = element_of(cx, why->right, shape, number));
}

/* Follows `and` and chains of comparisons to an operand that is false at that place. */
static bool find_culprit(struct context *cx, const struct shape *shape, int64_t number,
                         struct value *culprit)
{
    const struct comparison *why = culprit->why;
    do {
        struct value right;
        if (!number_force(cx, element_of(cx, why->right, shape, number), &right))
            return false;
        *culprit = right.integer ? why->left : why->right;
        why = culprit->why;
    } while (comparison_is_conjunction(why) && !is_summary(*culprit));
    return true;
}

static bool describe(struct context *cx, const struct comparison *why, const struct node *test,
                     int64_t false_count, int64_t first)
{
    struct node *sides[2] = {0};
    bool has_sides = why && why->relation;
    if (has_sides && !(take_sides(cx, why, test->shape, first, sides) &&
                       run_force(cx->runner, sides, 2, RUN_AGAIN, cx->err)))
        return false;
    fputs("tensq: false", stderr);
    if (test->shape->rank > 0) {
        struct position where = why && why->ragged
                                    ? position_in_lists(why->ragged, why->ragged->rank - 1, first)
                                    : position_in_shape(test->shape, first);
        fprintf(stderr, " for %" PRId64 " of %" PRId64 " elements, first at %s", false_count,
                test->count, position_text(&where).text);
    }
    if (has_sides)
        fprintf(stderr, ": %s %s %s", spell_element(sides[0]->dtype, sides[0]->source->memory).text,
                why->relation, spell_element(sides[1]->dtype, sides[1]->source->memory).text);
    if (why && why->text)
        fprintf(stderr, ": %s", why->text);
    fputc('\n', stderr);
    return true;
}

/* A pipe can stream only if nothing has to be looked up afterwards. The operands of a test of one
 * element are therefore computed with it. */
static bool count_false(struct context *cx, const struct comparison *why, struct node *test,
                        bool alone, int64_t *false_count, int64_t *first)
{
    struct node *found[4] = {graph_reduce(cx->graph, REDUCE_SUM, test, UINT32_MAX),
                             graph_reduce(cx->graph, REDUCE_ARGMIN, test, UINT32_MAX)};
    bool with_sides = why && why->relation && test->count == 1;
    bool looks_back = why && why->left.kind != VALUE_NONE && !with_sides;
    if (!found[0] || !found[1] || (with_sides && !take_sides(cx, why, test->shape, 0, found + 2)) ||
        !run_force(cx->runner, found, with_sides ? 4 : 2,
                   alone && !looks_back ? RUN_LAST : RUN_AGAIN, cx->err))
        return false;
    *false_count = test->count - *(const int64_t *)found[0]->source->memory;
    *first = *(const int64_t *)found[1]->source->memory;
    return true;
}

static bool check_truth(struct context *cx, struct value value, struct manner how, bool *holds)
{
    for (;;) {
        struct node *test = convert_to_tensor(cx, value.why ? value.why->test : value);
        const struct comparison *why = how.quiet ? NULL : value.why;
        int64_t false_count = 0, first = 0;
        if (!test ||
            (test->count > 0 && !count_false(cx, why, test, how.alone, &false_count, &first)))
            return false;
        if (false_count == 0)
            return true;
        *holds = false;
        if (how.quiet)
            return true;
        if (comparison_is_conjunction(value.why)) {
            if (!find_culprit(cx, test->shape, first, &value))
                return false;
            if (is_summary(value))
                continue;
        }
        return describe(cx, value.why, test, false_count, first);
    }
}

/* Replaces a ragged truth by its flat values, with a reason that knows their structure. */
static bool flatten_truth(struct context *cx, struct value *value, struct comparison *reason)
{
    const struct ragged *r = value->ragged;
    int64_t missing;
    if (!ragged_find_missing(cx, r, 0, &missing))
        return false;
    if (missing >= 0) {
        error_set(cx->err, "the result has missing values, which are neither true nor false");
        return error_hint(cx->err,
                          "say which with fill_none(x, false), or skip them with drop_none(x)");
    }
    *reason = (struct comparison){.test = {VALUE_TENSOR, .node = r->values}, .ragged = r};
    *value =
        (struct value){VALUE_TENSOR, .why = value->why ? value->why : reason, .node = r->values};
    return true;
}

static bool check_tensor(struct context *cx, struct value value, struct manner how, bool *holds)
{
    struct comparison reason;
    if (value.kind == VALUE_NONE)
        return error_set(cx->err,
                         "the result is null, a missing value, which is neither true nor false");
    if (value.kind == VALUE_RAGGED && !flatten_truth(cx, &value, &reason))
        return false;
    struct node *test = convert_to_tensor(cx, value);
    if (!test)
        return false;
    if (test->count == 0)
        return error_set(cx->err, "the result is empty, of shape %s, so there is nothing to check",
                         shape_text(test->shape).text);
    if (test->dtype != DTYPE_BOOL) {
        error_set(cx->err, "a check needs a boolean result, not %s", dtype_name(test->dtype));
        return error_hint(cx->err, "end the program with a comparison, as in x != 0");
    }
    return check_truth(cx, value, how, holds);
}

/* Literals are one tensor; computed truths are taken one by one, for the sake of their reasons. */
static bool is_checked_by_item(struct value value)
{
    return value.kind == VALUE_LIST &&
           !(value.list->is_plain && convert_is_rectangular(value.list));
}

static bool check_value(struct context *cx, struct value value, struct manner how, bool *holds)
{
    bool is_list = is_checked_by_item(value);
    if (!is_list && value.kind != VALUE_RECORD)
        return check_tensor(cx, value, how, holds);
    int64_t count = is_list ? value.list->count : (int64_t)value.record->count;
    if (count == 0)
        return error_set(cx->err, "the result is empty, so there is nothing to check");
    for (int64_t i = !is_list && value.record->has_index; i < count; i++) {
        struct value item = is_list ? value : value.record->fields[i].value;
        bool item_holds = true;
        if (!graph_spend(cx->graph, 1) || (is_list && !list_item(cx, value.list, i, &item)) ||
            !check_value(cx, item, (struct manner){how.quiet, .alone = false}, &item_holds))
            return false;
        *holds &= item_holds;
        if (item_holds || how.quiet)
            continue;
        if (is_list) {
            fprintf(stderr, "  in item %" PRId64 "\n", i);
        } else {
            fputs("  in field ", stderr);
            report_text(stderr, value.record->fields[i].key);
            fputc('\n', stderr);
        }
    }
    return true;
}

bool verdict_reach(struct context *cx, struct value value, bool quiet, bool *holds)
{
    *holds = true;
    return check_value(cx, value, (struct manner){quiet, .alone = true}, holds);
}
