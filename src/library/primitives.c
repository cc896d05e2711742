/* For the functions that are written in the language: the steps that no public function takes. */

#include "array/bins.h"
#include "array/select/pick.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "scalar/threefry.h"
#include "value/convert.h"
#include "value/loop.h"
#include "value/number.h"

static bool call_kind(struct call *call, struct value *result)
{
    static const char *const names[] = {
        [VALUE_NONE] = "none",         [VALUE_BOOL] = "bool",       [VALUE_INTEGER] = "int",
        [VALUE_REAL] = "float",        [VALUE_COMPLEX] = "complex", [VALUE_TENSOR] = "tensor",
        [VALUE_RAGGED] = "ragged",     [VALUE_LIST] = "list",       [VALUE_RECORD] = "dict",
        [VALUE_STRING] = "str",        [VALUE_DTYPE] = "dtype",     [VALUE_SLICE] = "slice",
        [VALUE_FUNCTION] = "function", [VALUE_TEXT] = "text",       [VALUE_UNUSABLE] = NULL};
    struct value x = call->arguments[0];
    *result = value_string(x.kind == VALUE_LIST && x.list->step != 0           ? "range"
                           : x.kind == VALUE_LIST && list_is_immutable(x.list) ? "tuple"
                           : x.kind == VALUE_DTYPE && x.is_builtin             ? "type"
                           : names[x.kind]                                     ? names[x.kind]
                                                                               : "other");
    return true;
}

/* It has no events. */
static bool call_cast(struct call *call, struct value *result)
{
    return value_tensor(graph_cast(call->g, argument_tensor(call, 0), call->arguments[1].dtype),
                        result);
}

static bool call_keeps_value(struct call *call, struct value *result)
{
    *result = value_bool(number_keeps_value(call->arguments[0], call->arguments[1].dtype));
    return true;
}

/* The strides count x's elements in C order, and must stay within it. */
static bool call_strided(struct call *call, struct value *result)
{
    struct layout layout = {0};
    struct shape strides;
    if (!argument_shape(call, 1, &layout.shape) || !argument_extents(call, 2, &strides))
        return false;
    for (int axis = 0; axis < strides.rank; axis++)
        layout.access.stride[axis] = strides.extent[axis];
    return value_tensor(graph_view(call->g, argument_tensor(call, 0), &layout), result);
}

/* As `take`, without the pass that finds whether the positions are in range. */
static bool call_pick(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    return value_tensor(pick_along(call->cx, x[0].node, (int)x[1].integer, x[2].node), result);
}

static bool call_bin_sums(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    return value_tensor(bins_sum(call->cx, x[0].node, x[1].node, (int64_t)x[2].integer), result);
}

static bool call_bin_lists(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    struct node *offsets = bins_offsets(call->cx, x[1].node, (int64_t)x[2].integer);
    struct value parts[2];
    return value_tensor(bins_partition(call->g, x[0].node, x[1].node, offsets), &parts[0]) &&
           value_tensor(offsets, &parts[1]) &&
           call_simply(call->cx, "from_offsets", parts[0], &parts[1], result);
}

/* The counters are uint64, or one weak integer. */
static bool call_threefry(struct call *call, struct value *result)
{
    struct value counters = call->arguments[0], key = call->arguments[1];
    if (counters.kind == VALUE_TENSOR)
        return value_tensor(graph_binary(call->g, OP_THREEFRY, counters.node,
                                         number_node(call->cx, key, DTYPE_U64)),
                            result);
    *result = value_integer(threefry((uint64_t)counters.integer, (uint64_t)key.integer));
    return true;
}

static bool call_results(struct call *call, struct value *result)
{
    const struct list *given;
    struct list *list = list_from(call->cx, call->arguments[0], &given)
                            ? list_create(call->cx, (size_t)given->count, result)
                            : NULL;
    for (int64_t i = 0; list && i < given->count; i++) {
        struct value item;
        if (!list_item(call->cx, given, i, &item) || !list_append(call->cx, list, item))
            return false;
    }
    if (list) {
        list->is_several = true;
        list->names = call->arguments[1].string;
    }
    return list != NULL;
}

/* What a loop of a program does by itself to the values that it names. */
static bool call_settle(struct call *call, struct value *result)
{
    *result = call->arguments[0];
    return loop_settle(call->cx, *result);
}

static const struct function rows[] = {
    {"_kind", "value", call_kind, .traits = TRAIT_PASSES},
    {"_cast", "x, dtype", call_cast, .traits = TRAIT_ELEMENTWISE},
    {"_keeps_value", "number, dtype", call_keeps_value},
    {"_strided", "x, shape, strides", call_strided, .traits = TRAIT_VIEWS},
    {"_pick", "x, axis, positions", call_pick},
    {"_bin_sums", "values, numbers, bins", call_bin_sums},
    {"_bin_lists", "values, numbers, bins", call_bin_lists},
    {"_threefry", "counters, key", call_threefry},
    {"_results", "items, names=''", call_results, .traits = TRAIT_PASSES},
    {"_settle", "x", call_settle, .traits = TRAIT_PASSES},
};

const struct function_group primitive_functions = FUNCTION_GROUP("Primitives", rows, TRAIT_MOVES);
