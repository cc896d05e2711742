/* For the functions that are written in the language: reading an argument as those in C do. Each
 * takes the parameter's name for its messages, and gives the plain value. */

#include "array/select/indices.h"
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/convert.h"
#include "value/read.h"

static bool tuple_of(struct context *cx, const int64_t *integers, size_t count,
                     struct value *result)
{
    struct list *list = list_create(cx, count, result);
    for (size_t i = 0; list && i < count; i++)
        list->items[list->count++] = value_integer(integers[i]);
    if (list)
        list->is_shape = true;
    return list != NULL;
}

enum reading {
    READ_INTEGER,
    READ_REAL,
    READ_FLAG,
    READ_INTEGERS,
    READ_SHAPE,
    READ_CHOICE,
    READ_INDICES
};

static bool read_named(struct call *call, struct value *result)
{
    int64_t integer = 0, *integers;
    size_t count;
    struct shape shape;
    bool sound, flag = false;
    switch ((enum reading)call->function->detail) {
    case READ_INTEGER:
        sound = argument_integer(call, 0, &integer);
        *result = value_integer(integer);
        return sound;
    case READ_REAL:
        return argument_real(call, 0, result);
    case READ_FLAG:
        sound = argument_flag(call, 0, &flag);
        *result = value_bool(flag);
        return sound;
    case READ_INTEGERS:
        return argument_integers(call, 0, &integers, &count) &&
               tuple_of(call->cx, integers, count, result);
    case READ_SHAPE:
        return argument_shape(call, 0, &shape) && list_of_shape(call->cx, &shape, result);
    case READ_CHOICE:
        *result = call->arguments[0];
        return argument_choice(call, 0, call->arguments[2].string, &(int){0});
    default:
        return value_tensor(indices_of(call->cx, call->arguments[0], call_parameter_name(call, 0)),
                            result);
    }
}

static bool call_named(struct call *call, struct value *result)
{
    struct entry renamed = *call->entry, *own = call->entry;
    renamed.parameters[0] = call->arguments[1].string;
    call->entry = &renamed;
    bool sound = read_named(call, result);
    call->entry = own;
    return sound;
}

/* A tensor stays the object that it is. */
static bool call_tensor(struct call *call, struct value *result)
{
    *result = call->arguments[0];
    return result->kind == VALUE_TENSOR || value_tensor(argument_tensor(call, 0), result);
}

static bool call_axis(struct call *call, struct value *result)
{
    int axis = 0;
    bool sound = argument_axis(call, 0, (int)call->arguments[1].integer, &axis);
    *result = value_integer(axis);
    return sound;
}

static bool call_axes(struct call *call, struct value *result)
{
    struct axes axes;
    int64_t numbers[RANK_MAX];
    if (!check_rank(call->cx, (int64_t)call->arguments[1].integer) ||
        !argument_axes(call, 0, (int)call->arguments[1].integer, &axes))
        return false;
    for (int i = 0; i < axes.count; i++)
        numbers[i] = axes.numbers[i];
    return tuple_of(call->cx, numbers, (size_t)axes.count, result);
}

static bool call_dtype(struct call *call, struct value *result)
{
    enum dtype dtype = DTYPE_COUNT;
    bool sound = argument_dtype(call, 0, &dtype);
    *result = dtype == DTYPE_COUNT ? call->arguments[1] : value_dtype(dtype);
    return sound;
}

static bool call_in_range(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    *result = *x;
    return indices_check(call->cx, x->node,
                         (struct extremes){(int64_t)x[1].integer, (int64_t)x[2].integer},
                         x[3].string, x[4].string, &(struct extremes){0});
}

static const struct function rows[] = {
    {"_tensor", "x", call_tensor},
    {"_integer", "x, name", call_named, READ_INTEGER},
    {"_real", "x, name", call_named, READ_REAL},
    {"_flag", "x, name", call_named, READ_FLAG},
    {"_integers", "x, name", call_named, READ_INTEGERS},
    {"_shape", "x, name='shape'", call_named, READ_SHAPE},
    {"_choice", "x, name, words", call_named, READ_CHOICE},
    {"_indices", "x, name", call_named, READ_INDICES},
    {"_in_range", "indices, lowest, highest, noun, why", call_in_range},
    {"_axis", "axis, ndim", call_axis},
    {"_axes", "axis, ndim", call_axes},
    {"_dtype", "dtype, default=None", call_dtype},
};

const struct function_group reading_functions =
    FUNCTION_GROUP("Reading arguments", rows, TRAIT_PASSES);
