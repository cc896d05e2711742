/* Finding and describing the first false element. */
#include "cli/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/report.h"
#include "cli/spell.h"
#include "lang/convert.h"
#include "lang/record.h"
#include "tensor/dtypes.h"

static bool same_outcome(struct value a, struct value b)
{
    return a.kind == b.kind &&
           (a.kind == VALUE_TENSOR ? a.node == b.node
                                   : a.kind == VALUE_BOOL && a.integer == b.integer);
}

/* One element of an operand that was broadcast to the shape. */
static struct node *element_of(struct context *cx, struct value operand, const struct shape *shape,
                               int64_t number)
{
    struct node *whole = graph_broadcast(cx->graph, convert_to_tensor(cx, operand), shape);
    return graph_view(cx->graph, whole, &(struct layout){.access.offset = number});
}

static void print_position(const struct shape *shape, int64_t number)
{
    for (int axis = 0; axis < shape->rank; axis++)
        fprintf(stderr, "%s%" PRId64, axis ? ", " : "[",
                number / shape_count_between(shape, axis + 1, shape->rank) % shape->extent[axis]);
    fputc(']', stderr);
}

static bool describe(struct context *cx, const struct comparison *why, const struct node *test,
                     int64_t false_count, int64_t first)
{
    struct node *sides[2] = {0};
    if (why->relation && !((sides[0] = element_of(cx, why->left, test->shape, first)) &&
                           (sides[1] = element_of(cx, why->right, test->shape, first)) &&
                           run_force(cx->runner, sides, 2, RUN_AGAIN, cx->err)))
        return false;
    fputs("tensq: false", stderr);
    if (test->shape->rank > 0) {
        fprintf(stderr, " for %" PRId64 " of %" PRId64 " elements, first at ", false_count,
                test->count);
        print_position(test->shape, first);
    }
    if (why->relation)
        fprintf(stderr, ": %s %s %s", spell_element(sides[0]->dtype, sides[0]->source->memory).text,
                why->relation, spell_element(sides[1]->dtype, sides[1]->source->memory).text);
    fputc('\n', stderr);
    return true;
}

static bool check_tensor(struct context *cx, struct value value, bool alone, bool *holds)
{
    struct graph *g = cx->graph;
    struct node *test = convert_to_tensor(cx, value);
    if (!test)
        return false;
    if (test->count == 0)
        return error_set(cx->err, "the result is empty, of shape %s, so -e has nothing to check",
                         shape_text(test->shape).text);
    if (test->dtype != DTYPE_BOOL) {
        error_set(cx->err, "-e needs a boolean result, not %s", dtype_name(test->dtype));
        return error_hint(cx->err, "end the program with a comparison, as in x != 0");
    }
    struct comparison why = {0};
    if (same_outcome(value, cx->comparison.outcome)) {
        why = cx->comparison;
        test = convert_to_tensor(cx, why.test);
    }
    if (!test || test->count == 0)
        return test != NULL;
    struct node *found[] = {graph_reduce(g, REDUCE_SUM, test, UINT32_MAX),
                            graph_reduce(g, REDUCE_ARGMIN, test, UINT32_MAX)};
    if (!found[0] || !found[1] ||
        !run_force(cx->runner, found, 2, alone && !why.relation ? RUN_LAST : RUN_AGAIN, cx->err))
        return false;
    if (cx->runner->explains)
        return true;
    int64_t false_count = test->count - *(const int64_t *)found[0]->source->memory;
    *holds &= false_count == 0;
    return false_count == 0 ||
           describe(cx, &why, test, false_count, *(const int64_t *)found[1]->source->memory);
}

static bool check_value(struct context *cx, struct value value, bool alone, bool *holds)
{
    bool is_list = value.kind == VALUE_LIST && !convert_is_rectangular(value.list);
    if (!is_list && value.kind != VALUE_RECORD)
        return check_tensor(cx, value, alone, holds);
    int64_t count = is_list ? value.list->count : (int64_t)value.record->count;
    if (count == 0)
        return error_set(cx->err, "the result is empty, so -e has nothing to check");
    for (int64_t i = 0; i < count; i++) {
        struct value item = is_list ? value : value.record->fields[i].value;
        bool item_holds = true;
        if (!graph_spend(cx->graph, 1) || (is_list && !list_item(cx, value.list, i, &item)) ||
            !check_value(cx, item, false, &item_holds))
            return false;
        *holds &= item_holds;
        if (!item_holds && is_list) {
            fprintf(stderr, "  in item %" PRId64 "\n", i);
        } else if (!item_holds) {
            fputs("  in field ", stderr);
            report_text(stderr, value.record->fields[i].key);
            fputc('\n', stderr);
        }
    }
    return true;
}

bool verdict_reach(struct context *cx, struct value value, bool *holds)
{
    /* A weak bool has no identity, so only the program's last word can be its last comparison. */
    if (value.kind != VALUE_BOOL && cx->comparison.outcome.kind == VALUE_BOOL)
        cx->comparison = (struct comparison){0};
    *holds = true;
    return check_value(cx, value, true, holds);
}
