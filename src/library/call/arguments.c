/* Reading arguments. */
#include "library/call/arguments.h"

#include <inttypes.h>

#include "base/spelling.h"
#include "library/call/call.h"
#include "tensor/dtypes.h"
#include "value/nested.h"
#include "value/number.h"

struct node *argument_tensor(struct call *call, int index)
{
    return convert_to_tensor(call->cx, call->arguments[index]);
}

bool argument_ragged(struct call *call, int index, struct ragged *r)
{
    return convert_to_array(call->cx, &call->arguments[index]) &&
           ragged_of(call->cx, call->arguments[index], r);
}

bool argument_is_ragged(const struct call *call, int index)
{
    struct value x = call->arguments[index];
    return x.kind == VALUE_RAGGED || (x.kind == VALUE_LIST && ragged_is_needed(x.list));
}

bool argument_integer(struct call *call, int index, int64_t *integer)
{
    return read_integer(call->cx, call->arguments[index], call_parameter_name(call, index),
                        integer);
}

bool argument_flag(struct call *call, int index, bool *flag)
{
    return read_truth(call->cx, call->arguments[index], call_parameter_name(call, index), flag);
}

bool argument_real(struct call *call, int index, struct value *number)
{
    const char *name = call_parameter_name(call, index);
    return read_number(call->cx, call->arguments[index], name, "a number", number) &&
           (number->kind != VALUE_INTEGER || number_check_width(call->cx, *number)) &&
           (number->kind != VALUE_COMPLEX || error_set(call->cx->err, "%s must be real", name));
}

static bool dtype_from_string(struct context *cx, const char *name, enum dtype *dtype)
{
    if (!dtype_from_name(name, dtype)) {
        struct spelling spelling = {.word = name};
        for (enum dtype each = 0; each < DTYPE_COUNT; each++)
            spelling_offer(&spelling, dtype_name(each));
        error_set(cx->err, "unknown dtype \"%s\"", name);
        return spelling_hint(&spelling, cx->err);
    }
    if (strcmp(name, dtype_name(*dtype)) == 0)
        return true;
    error_set(cx->err,
              "\"%s\" in quotes is refused: NumPy's short names count bytes, so its \"i8\" "
              "is int64, and ours count bits",
              name);
    return error_hint(cx->err, "write %s without quotes, or the full name, as in \"%s\"", name,
                      dtype_name(*dtype));
}

bool argument_dtype(struct call *call, int index, enum dtype *dtype)
{
    struct value value = call->arguments[index];
    if (value.kind == VALUE_STRING)
        return dtype_from_string(call->cx, value.string, dtype);
    if (value.kind == VALUE_DTYPE)
        *dtype = value.dtype;
    return value.kind == VALUE_DTYPE || value.kind == VALUE_NONE ||
           value_refuse(call->cx, value, "a dtype");
}

bool argument_integers(struct call *call, int index, int64_t **integers, size_t *count)
{
    struct context *cx = call->cx;
    struct value value = call->arguments[index], item = value;
    if (value.kind == VALUE_RAGGED && !value_tensor(convert_to_tensor(cx, value), &value))
        return false;
    struct node *vector =
        value.kind == VALUE_TENSOR && value.node->shape->rank == 1 ? value.node : NULL;
    const char *name = call_parameter_name(call, index);
    *count = (size_t)(vector ? vector->count : value.kind == VALUE_LIST ? value.list->count : 1);
    if (!graph_spend(cx->graph, *count) ||
        !(*integers = arena_alloc(cx->arena, *count, sizeof **integers, cx->err)) ||
        (vector && !run_force(cx->runner, &vector, 1, RUN_AGAIN, cx->err)))
        return false;
    for (size_t i = 0; i < *count; i++) {
        if (vector)
            item = number_decode(vector->dtype, (const char *)vector->source->memory +
                                                    i * dtype_size(vector->dtype));
        else if (value.kind == VALUE_LIST && !list_item(cx, value.list, (int64_t)i, &item))
            return false;
        if (!read_integer(cx, item, name, &(*integers)[i]))
            return false;
    }
    return true;
}

bool argument_extents(struct call *call, int index, struct shape *shape)
{
    int64_t *extents;
    size_t count;
    if (!argument_integers(call, index, &extents, &count) || !check_rank(call->cx, (int64_t)count))
        return false;
    *shape = (struct shape){.rank = (int)count};
    memcpy(shape->extent, extents, count * sizeof *extents);
    return true;
}

bool argument_shape(struct call *call, int index, struct shape *shape)
{
    if (!argument_extents(call, index, shape))
        return false;
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->extent[axis] < 0)
            return error_set(call->cx->err, "the shape %s has a negative extent",
                             shape_text(shape).text);
    return true;
}

bool argument_axis(struct call *call, int index, int rank, int *axis)
{
    int64_t number;
    return argument_integer(call, index, &number) && read_axis(call->cx, number, rank, axis);
}

bool argument_along(struct call *call, int index, struct node **x, int *axis)
{
    *axis = 0;
    *x = argument_tensor(call, 0);
    if (argument_is_none(call, index))
        return (*x = vector_flat(call->g, *x)) != NULL;
    return *x && argument_axis(call, index, (*x)->shape->rank, axis);
}

bool argument_choice(struct call *call, int index, const char *words, int *choice)
{
    struct value value = call->arguments[index];
    *choice = 0;
    for (const char *word = words; value.kind == VALUE_STRING && *word; ++*choice) {
        size_t length = strcspn(word, " ");
        if (strlen(value.string) == length && memcmp(value.string, word, length) == 0)
            return true;
        word += length + (word[length] == ' ');
    }
    return error_set(call->cx->err, "%s must be one of these words, in quotes: %s",
                     call_parameter_name(call, index), words);
}

bool argument_axes(struct call *call, int index, int rank, struct axes *axes)
{
    struct shape given = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        given.extent[axis] = axis;
    if (!argument_is_none(call, index) && !argument_extents(call, index, &given))
        return false;
    *axes = (struct axes){.count = given.rank};
    for (int i = 0; i < given.rank; i++) {
        int *axis = &axes->numbers[i];
        if (!read_axis(call->cx, given.extent[i], rank, axis))
            return false;
        if (axes->mask >> *axis & 1)
            return error_set(call->cx->err, "axis %d is given twice", *axis);
        axes->mask |= UINT32_C(1) << *axis;
    }
    return true;
}
