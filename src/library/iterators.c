/* Python's ranges, iterators and lists. */
#include <stdlib.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "library/call/ordering.h"
#include "tensor/result.h"
#include "value/alias.h"
#include "value/iterator.h"
#include "value/number.h"
#include "value/read.h"

static bool call_range(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    int64_t start = 0, stop, step;
    bool has_start = call->given[1];
    if ((has_start && !argument_integer(call, 0, &start)) ||
        !argument_integer(call, has_start, &stop) || !argument_integer(call, 2, &step))
        return false;
    if (start == INT64_MAX || stop == INT64_MAX || step == INT64_MAX || start == INT64_MIN ||
        stop == INT64_MIN || step == INT64_MIN)
        return error_set(cx->err, "the numbers of a range must be within 2^63 - 2 of 0");
    struct argument bounds[] = {
        {NULL, value_integer(start)}, {NULL, value_integer(stop)}, {NULL, value_integer(step)}};
    struct value numbers;
    struct list *list = arena_alloc(cx->arena, 1, sizeof *list, cx->err);
    if (!list || !(start == 0 && step == 1
                       ? value_tensor(vector_iota(call->g, size_max(stop, 0)), &numbers)
                       : call_function(cx, "arange", bounds, COUNT_OF(bounds), &numbers)))
        return false;
    list->count = numbers.node->count;
    list->pieces = (struct pieces){numbers.node, .drops_axis = true, .length = 1};
    list->start = start;
    list->step = step;
    *result = (struct value){VALUE_LIST, .list = list};
    return true;
}

static bool call_iter(struct call *call, struct value *result)
{
    return iterator_of(call->cx, call->arguments[0], result);
}

static bool call_next(struct call *call, struct value *result)
{
    if (call->arguments->kind != VALUE_ITERATOR)
        return value_refuse(call->cx, call->arguments[0], "an iterator") ||
               error_hint(call->cx->err, "write next(iter(items))");
    if (!iterator_next(call->cx, call->arguments->iterator, result))
        return false;
    if (result->kind != VALUE_UNSET)
        return true;
    *result = call->arguments[1];
    return call->given[1] || error_set(call->cx->err, "the iterator has no more items");
}

/* `count` is set if lengths that differ are an error. */
static bool next_of_zip(struct context *cx, struct iterator *zip, struct value *item)
{
    const struct list *sources = zip->source.list;
    struct list *tuple = list_create(cx, (size_t)sources->count, item);
    int64_t ended = 0;
    for (int64_t i = 0; tuple && i < sources->count && (ended == 0 || zip->count); i++) {
        struct value part;
        if (!iterator_next(cx, sources->items[i].iterator, &part) ||
            (part.kind != VALUE_UNSET && !list_append(cx, tuple, part)))
            return false;
        tuple->is_tuple = true;
        ended += part.kind == VALUE_UNSET;
    }
    if (ended > 0 || sources->count == 0)
        *item = (struct value){VALUE_UNSET};
    return tuple && (!zip->count || ended == 0 || ended == sources->count ||
                     error_set(cx->err, "zip is strict, and the lengths differ"));
}

static bool call_zip(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    const struct list *given = call->arguments[0].list;
    struct value all, each;
    struct list *sources = list_create(cx, (size_t)given->count, &all);
    int depth = 0;
    bool is_strict;
    for (int64_t i = 0; sources && i < given->count; i++) {
        if (!iterator_of(cx, given->items[i], &each) || !list_append(cx, sources, each))
            return false;
        depth = (int)size_max(depth, each.iterator->depth + 1);
    }
    if (depth > RESULT_DEPTH_MAX)
        return error_set(cx->err, "iterators nest deeper than the limit of %d", RESULT_DEPTH_MAX);
    struct iterator *zip = sources && argument_flag(call, 1, &is_strict)
                               ? iterator_create(cx, next_of_zip, all, result)
                               : NULL;
    if (zip) {
        zip->count = is_strict;
        zip->depth = depth;
    }
    return zip != NULL;
}

/* The rows of a tensor stay its pieces. Its scalars are copies, which no later update reaches. */
static bool call_list(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    bool is_tuple = call->function->detail;
    const struct list *given = &(struct list){.items = call->arguments};
    if (call->given[0] && !list_from(cx, call->arguments[0], &given))
        return false;
    if (!given->items && !is_tuple && given->step == 0) {
        struct pieces pieces = given->pieces;
        pieces.alias = pieces.drops_axis && pieces.base->shape->rank == 1 ? NULL : pieces.alias;
        return list_of_pieces(cx, &pieces, given->count, result);
    }
    struct list *list = list_create(cx, (size_t)given->count, result);
    for (int64_t i = 0; list && i < given->count; i++) {
        struct value item;
        if (!list_item(cx, given, i, &item) || !list_append(cx, list, item))
            return false;
    }
    if (list)
        list->is_tuple = is_tuple;
    return list != NULL;
}

static bool call_append(struct call *call, struct value *result)
{
    struct list *list = (struct list *)call->arguments->list;
    if (list_is_immutable(list))
        return error_set(call->cx->err, "a tuple or a range cannot be changed") ||
               error_hint(call->cx->err, "make a list of it first, with list(t)");
    *result = (struct value){VALUE_NONE};
    return list_open(call->cx, list) && alias_write(call->cx, call->arguments, NULL) &&
           list_append(call->cx, list, call->arguments[1]);
}

static bool call_slice(struct call *call, struct value *result)
{
    struct value parts[] = {call->arguments[0], call->arguments[1], call->arguments[2]};
    if (!call->given[1]) {
        parts[0] = call->arguments[1];
        parts[1] = call->arguments[0];
    }
    *result = (struct value){
        VALUE_SLICE, .slice = arena_copy(call->cx->arena, parts, sizeof parts, call->cx->err)};
    return result->slice != NULL;
}

struct ranking {
    struct context *cx;
    const struct value *keys;
    int direction;
    bool has_failed;
};

static int compare_keys(const void *a, const void *b, void *context)
{
    struct ranking *r = context;
    int64_t left = (int64_t)((const struct value *)a)->integer,
            right = (int64_t)((const struct value *)b)->integer;
    int order = 0;
    r->has_failed =
        r->has_failed || !ordering_compare(r->cx, r->keys[left], r->keys[right], &order);
    return order != 0 ? ((order > 0) - (order < 0)) * r->direction
                      : (left > right) - (left < right);
}

/* The positions that put a tuple of keys in stable order. */
static bool call_order(struct call *call, struct value *result)
{
    const struct list *keys = call->arguments[0].list;
    struct ranking ranking = {call->cx, keys->items, call->arguments[1].integer ? -1 : 1};
    struct list *positions = list_create(call->cx, (size_t)keys->count, result);
    if (!positions)
        return false;
    for (; positions->count < keys->count; positions->count++)
        positions->items[positions->count] = value_integer(positions->count);
    qsort_r(positions->items, (size_t)keys->count, sizeof *positions->items, compare_keys,
            &ranking);
    return !ranking.has_failed;
}

static const struct function rows[] = {
    {"range", "start, stop=None, step=1", call_range, 0,
     "The integers from start, or 0, up to but without stop. One argument is the stop. They take "
     "no memory.",
     "[i * i for i in range(1, 4)]", "[1,4,9]"},
    {"zip", "*iterables, strict=false", call_zip, 0,
     "An iterator over tuples with one item of each, until the shortest ends.",
     "zip([1, 2], \"ab\")", "[[1,\"a\"],[2,\"b\"]]"},
    {"iter", "items", call_iter, 0, "An iterator, which gives each item once.",
     "next(iter({a: 1, b: 2}))", "\"a\""},
    {"next", "iterator, default=None", call_next, 0,
     "The iterator's next item. At its end the default, and without one an error.",
     "next((v for v in [1, 2] if v > 5), 0)", "0"},
    {"list", "items=None", call_list, false,
     "A new list of the items: a tensor's rows, a record's keys or a string's characters.",
     "list(\"ab\")", "[\"a\",\"b\"]"},
    {"tuple", "items=None", call_list, true,
     "The same as a tuple, which as an index is one subscript for each item.",
     "eye(2)[tuple([1, 1])]", "1.0"},
    {"slice", "start, stop=None, step=None", call_slice, 0,
     "The subscript start:stop:step as a value. One argument is the stop.",
     "arange(5)[slice(1, None, 2)]", "[1,3]"},
    {"list.append", "items, item", call_append, 0, "Add an item at the end.",
     "a = [1]; a.append(2); a", "[1,2]", TRAIT_UPDATES},
    {"_order", "keys, reverse", call_order},
};

const struct function_group iterator_functions =
    FUNCTION_GROUP("Lists and iterators", rows, TRAIT_PASSES);
