/* What dtypes are, how they promote, and reading the bytes of one as another. */

#include "tensor/dtypes.h"
#include "array/vector.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "run/reinterpret.h"
#include "value/convert.h"

/* That of a dtype's name, or of a value's elements. */
static bool read_dtype(struct call *call, enum dtype *dtype)
{
    struct value named;
    if (!call_simply(call->cx, "dtype", call->arguments[0], NULL, &named))
        return false;
    *dtype = named.dtype;
    return true;
}

static bool call_kind(struct call *call, struct value *result)
{
    enum dtype dtype;
    if (!read_dtype(call, &dtype))
        return false;
    *result = value_string(dtype_is_complex(dtype)  ? "c"
                           : dtype_is_float(dtype)  ? "f"
                           : dtype_is_signed(dtype) ? "i"
                           : dtype == DTYPE_BOOL    ? "b"
                                                    : "u");
    return true;
}

static bool call_itemsize(struct call *call, struct value *result)
{
    enum dtype dtype;
    if (!read_dtype(call, &dtype))
        return false;
    *result = value_integer(dtype_size(dtype));
    return true;
}

static bool call_result_type(struct call *call, struct value *result)
{
    struct list *given = list_copy(call->cx, call->arguments[0].list);
    enum dtype dtype = DTYPE_BOOL;
    if (given && given->count == 0)
        return error_set(call->cx->err, "result_type needs at least one tensor or dtype");
    for (int64_t i = 0; given && i < given->count; i++) {
        call->arguments[0] = given->items[i];
        if (!value_is_number(given->items[i]) &&
            !(read_dtype(call, &dtype) &&
              value_tensor(graph_number(call->g, dtype, 1), &given->items[i])))
            return false;
    }
    bool sound = given && convert_promote(call->cx, given->items, (int)given->count, &dtype);
    *result = value_dtype(dtype);
    return sound;
}

/* Gives a vector. Between integers of one size, and from a float to those, it is a formula. */
static bool call_reinterpret(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = vector_flat(g, argument_tensor(call, 0));
    enum dtype dtype = call->arguments[1].dtype;
    if (x && dtype_is_integer(dtype) && dtype_size(dtype) == dtype_size(x->dtype) &&
        !dtype_is_complex(x->dtype))
        return value_tensor(
            graph_cast(g, dtype_is_float(x->dtype) ? graph_unary(g, OP_BITS, x) : x, dtype),
            result);
    x = x && x->kind == NODE_VIEW && x->inputs[0]->source && x->count == x->inputs[0]->count &&
                layout_is_run(x->view) && !x->source
            ? x->inputs[0]
            : x;
    return value_tensor(reinterpret_node(g, vector_keep(call->cx, x), dtype), result);
}

static const struct function rows[] = {
    {"result_type", "*operands", call_result_type, 0,
     "The dtype that tensors, dtypes and weak numbers promote to.", "result_type(i8, f16, 2.5)",
     "\"float16\""},
    {"_dtype_kind", "x", call_kind},
    {"_itemsize", "x", call_itemsize},
    {"_reinterpret", "x, dtype", call_reinterpret, .traits = TRAIT_VIEWS},
};

const struct function_group dtype_functions =
    FUNCTION_GROUP("Dtypes", rows, TRAIT_MOVES | TRAIT_MEASURES);
