/* Making tensors, and casting them. Ranges and fills are formulas, and take no memory. */
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "library/call/ragged_map.h"
#include "tensor/floats.h"
#include "value/number.h"
#include "value/record.h"

static bool check_length(struct call *call, bool fits)
{
    return fits || error_set(call->cx->err, "the range is too long: the limit is 2^63 bytes");
}

/* A run of integers as the offset from its lower end, which cannot overflow as start + i * step
 * might. */
static struct node *integer_range(struct call *call, wide_int start, wide_int stop, wide_int step)
{
    struct graph *g = call->g;
    wide_int stride = step < 0 ? -step : step, distance = step < 0 ? start - stop : stop - start;
    wide_int count = distance > 0 ? (distance + stride - 1) / stride : 0;
    if (!check_length(call, count <= INT64_MAX))
        return NULL;
    wide_int span = count > 0 ? (count - 1) * stride : 0, lowest = step < 0 ? start - span : start;
    enum dtype dtype = lowest + span > INT64_MAX ? DTYPE_U64 : DTYPE_I64;
    struct node *x = vector_iota(g, (int64_t)count);
    if (x && step < 0 && count > 1)
        x = graph_view(g, x, &(struct layout){*x->shape, {(int64_t)count - 1, {-1}}});
    x = graph_cast(g, x, span > INT64_MAX ? DTYPE_U64 : dtype);
    if (x && stride != 1 && count > 1)
        x = graph_binary(g, OP_MULTIPLY, x, number_node(call->cx, value_integer(stride), x->dtype));
    if (x && x->dtype != dtype) {
        /* Flipping the top bit takes 2^63 away, and then the sum stays in range. */
        x = graph_with(g, OP_XOR, graph_cast(g, x, dtype), (double)INT64_MIN);
        lowest -= INT64_MIN;
    }
    return lowest == 0
               ? x
               : graph_binary(g, OP_ADD, x, number_node(call->cx, value_integer(lowest), dtype));
}

/* As NumPy, the step is the difference of the first two elements, in the dtype. */
static struct node *real_range(struct call *call, double start, double stop, double step,
                               enum dtype dtype)
{
    struct graph *g = call->g;
    double count = ceil((stop - start) / step);
    /* However long a step toward the stop is, the start is in the range. */
    if (count == 0 && !signbit(count) && stop != start)
        count = 1;
    if (isnan(count)) {
        error_set(call->cx->err, "the length of this range is not a number");
        return NULL;
    }
    if (!check_length(call, count < 0x1p63))
        return NULL;
    bool narrow = dtype == DTYPE_F32 && float_holds(dtype, start) && float_holds(dtype, stop);
    double delta = count <= 1 ? 0
                   : narrow   ? (float)(start + step) - (float)start
                              : (start + step) - start;
    struct node *x = graph_cast(g, vector_iota(g, count > 0 ? (int64_t)count : 0),
                                narrow ? DTYPE_F32 : DTYPE_F64);
    return graph_with(g, OP_ADD, graph_with(g, OP_MULTIPLY, x, delta), start);
}

static bool call_arange(struct call *call, struct value *result)
{
    struct value start = value_integer(0), stop, step;
    enum dtype dtype = DTYPE_COUNT;
    bool has_stop = !argument_is_none(call, 1);
    if (!has_stop && argument_is_none(call, 0))
        return error_set(call->cx->err, "arange needs the argument 'stop'");
    if ((has_stop && !argument_is_none(call, 0) && !argument_real(call, 0, &start)) ||
        !argument_real(call, has_stop, &stop) || !argument_real(call, 2, &step) ||
        !argument_dtype(call, 3, &dtype))
        return false;
    if (number_real(step) == 0)
        return error_set(call->cx->err, "the step of a range cannot be 0");
    struct node *x =
        start.kind == VALUE_REAL || stop.kind == VALUE_REAL || step.kind == VALUE_REAL
            ? real_range(call, number_real(start), number_real(stop), number_real(step), dtype)
            : integer_range(call, start.integer, stop.integer, step.integer);
    return value_tensor(dtype == DTYPE_COUNT ? x : graph_convert(call->g, x, dtype), result);
}

static bool call_full(struct call *call, struct value *result)
{
    enum dtype dtype = DTYPE_COUNT;
    struct shape shape;
    if (!argument_shape(call, 0, &shape) || !argument_dtype(call, 2, &dtype))
        return false;
    struct node *x = dtype == DTYPE_COUNT ? argument_tensor(call, 1)
                                          : convert_to_dtype(call->cx, call->arguments[1], dtype);
    return value_tensor(graph_broadcast(call->g, x, &shape), result);
}

static bool call_array(struct call *call, struct value *result)
{
    enum dtype dtype = DTYPE_COUNT;
    if (argument_is_ragged(call, 0))
        return convert_to_array(call->cx, call->arguments) && ragged_map(call, call_array, result);
    return argument_dtype(call, 1, &dtype) &&
           value_tensor(dtype == DTYPE_COUNT
                            ? argument_tensor(call, 0)
                            : convert_to_dtype(call->cx, call->arguments[0], dtype),
                        result);
}

/* Maps over records as an elementwise function does, but its result is never weak. As PyTorch's
 * Module.to does, it leaves a checkpoint's ids and counters alone when the dtype is a float. */
static bool call_astype(struct call *call, struct value *result)
{
    struct value value = call->arguments[0];
    enum dtype dtype = DTYPE_F64;
    if (!argument_dtype(call, 1, &dtype))
        return false;
    if (argument_is_ragged(call, 0))
        return convert_to_array(call->cx, call->arguments) && ragged_map(call, call_astype, result);
    if (value.kind != VALUE_RECORD)
        return value_tensor(dtype_is_integer(dtype) &&
                                    !(value.kind == VALUE_INTEGER && number_fits(value, dtype))
                                ? graph_convert(call->g, argument_tensor(call, 0), dtype)
                                : convert_to_dtype(call->cx, value, dtype),
                            result);
    struct record *cast = record_create_like(call->cx, value.record, result);
    for (size_t i = 0; cast && i < value.record->count; i++) {
        struct value field = call->arguments[0] = value.record->fields[i].value;
        bool is_stored_whole = field.is_stored_whole;
        bool is_kept =
            (i == 0 && value.record->has_index) || (dtype >= DTYPE_F16 && is_stored_whole);
        if (!is_kept && !call_astype(call, &field))
            return false;
        field.is_stored_whole = is_stored_whole;
        if (!record_add(call->cx, cast, value.record->fields[i].key, field))
            return false;
    }
    return cast != NULL;
}

static const struct function rows[] = {
    {"arange", "start=None, stop=None, step=1, dtype=None", call_arange, 0,
     "From start, or 0, up to but without stop. One argument is the stop.", "arange(10, 0, -3)",
     "[10,7,4,1]"},
    {"full", "shape, fill_value, dtype=None", call_full, 0, "One value everywhere.", "full([3], 7)",
     "[7,7,7]"},
    {"array", "x, dtype=None", call_array, 0, "A number or nested lists as one tensor.",
     "array([[1, 2], [3, 4.5]])", "[[1.0,2.0],[3.0,4.5]]"},
    {"astype", "x, dtype", call_astype, 0,
     "Cast; also written f32(x) and so on. To an integer, floats truncate. A value that the dtype "
     "cannot hold is an error. A record's cast to a float skips the integers and bools of a binary "
     "file.",
     "astype([1.9, -1.9], i32)", "[1,-1]"},
    {"asarray ascontiguousarray contiguous", "x, dtype=None", call_array, 0,
     "As `array`, but a tensor that has the dtype already is itself, not a copy.",
     "asarray([1, 2], f32)", "[1.0,2.0]", TRAIT_VIEWS},
};

const struct function_group creation_functions = FUNCTION_GROUP("Creation", rows, TRAIT_MOVES);
