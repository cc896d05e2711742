/* Each axis in turn is joined with what comes before and after it. */
#include "library/padding.h"

#include <inttypes.h>

#include "array/select/indices.h"
#include "array/select/pick.h"
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "tensor/dtypes.h"

static const char mode_names[] =
    "edge reflect symmetric wrap constant empty linear_ramp maximum minimum mean median";

enum mode { EDGE, REFLECT, SYMMETRIC, WRAP, CONSTANT, EMPTY, RAMP, MAXIMUM, MINIMUM, MEAN, MEDIAN };

enum parameter { WIDTHS = 1, MODE, CONSTANT_VALUES, END_VALUES, STAT_LENGTH, REFLECT_TYPE };

enum pad_side { BEFORE, AFTER, SIDES };

struct padding {
    struct context *cx;
    enum mode mode;
    const int64_t *widths;         /* by axis and side */
    const char *constants;         /* likewise, in x's dtype */
    const struct complex128 *ends; /* of the ramps, likewise */
    const int64_t *lengths;        /* that the statistics cover, likewise; NULL for all */
    bool is_odd;
};

/* The elements of an argument that gives one value, a pair, or a pair for each axis. */
static const void *read_pairs(struct call *call, int index, struct node *given, int rank)
{
    struct shape pairs = {2, {size_max(rank, 1), SIDES}}, both;
    if (given && !(shape_broadcast(given->shape, &pairs, &both) && shape_equal(&both, &pairs))) {
        error_set(
            call->cx->err,
            "%s must be one value, a pair, or a pair for each of the %d axes, and has shape %s",
            call_parameter_name(call, index).text, rank, shape_text(given->shape).text);
        return NULL;
    }
    return vector_force(call->cx, graph_broadcast(call->g, given, &pairs));
}

/* `count` entries from position `first` on, of the axis as the mode continues it both ways. */
static struct node *continue_axis(const struct padding *p, struct node *x, int axis, int64_t first,
                                  int64_t count)
{
    struct graph *g = p->cx->graph;
    int64_t extent = x->shape->extent[axis], skipped = p->mode == REFLECT;
    if (p->mode == WRAP && count <= extent)
        return graph_slice(g, x, axis, first < 0 ? extent - count : 0, count, 1);
    if (p->mode != WRAP && count <= extent - skipped)
        return graph_slice(g, x, axis, first < 0 ? count - 1 + skipped : extent - 1 - skipped,
                           count, -1);
    int64_t period = p->mode == WRAP ? extent : 2 * (extent - skipped);
    struct node *positions = graph_binary(
        g, OP_REMAINDER, graph_binary(g, OP_ADD, vector_iota(g, count), graph_integer(g, first)),
        graph_integer(g, period));
    if (p->mode != WRAP)
        positions = graph_binary(
            g, OP_MINIMUM, positions,
            graph_binary(g, OP_SUBTRACT, graph_integer(g, period - 1 + skipped), positions));
    return pick_along(p->cx, x, axis, positions);
}

static struct node *edge_of(struct graph *g, struct node *x, int axis, enum pad_side side)
{
    return graph_slice(g, x, axis, side == BEFORE ? 0 : x->shape->extent[axis] - 1, 1, 1);
}

/* As np.linspace from the end value toward the edge, which divides last if any step is 0. */
static struct node *real_ramp(struct graph *g, struct node *edge, struct node *index, double end)
{
    struct node *distance = graph_with(g, OP_SUBTRACT, graph_cast(g, edge, DTYPE_F64), end);
    struct node *step = graph_with(g, OP_DIVIDE, distance, (double)index->count);
    struct node *is_level =
        graph_reduce(g, REDUCE_MAX, vector_flat(g, graph_with(g, OP_EQUAL, step, 0)), 1);
    struct node *share = graph_with(g, OP_DIVIDE, index, (double)index->count);
    struct node *rise = graph_select(g, is_level, graph_binary(g, OP_MULTIPLY, share, distance),
                                     graph_binary(g, OP_MULTIPLY, index, step));
    return graph_with(g, OP_ADD, rise, end);
}

static struct node *ramp(const struct padding *p, struct node *x, int axis, enum pad_side side)
{
    struct graph *g = p->cx->graph;
    int64_t width = p->widths[axis * SIDES + side];
    struct complex128 end = p->ends[axis * SIDES + side];
    struct shape line = *x->shape;
    for (int other = 0; other < line.rank; other++)
        line.extent[other] = other == axis ? width : 1;
    struct node *index = graph_cast(g, graph_iota(g, &line), DTYPE_F64);
    if (!(index = side == AFTER ? graph_slice(g, index, axis, width - 1, width, -1) : index))
        return NULL;
    struct node *edge = edge_of(g, x, axis, side);
    struct node *y = real_ramp(g, graph_unary(g, OP_REAL, edge), index, end.re);
    if (dtype_is_complex(x->dtype))
        y = graph_binary(g, OP_COMPLEX, y,
                         real_ramp(g, graph_unary(g, OP_IMAG, edge), index, end.im));
    return graph_convert(g, dtype_is_integer(x->dtype) ? graph_unary(g, OP_FLOOR, y) : y, x->dtype);
}

/* Twice the edge, less the mirror image. Narrow integers get room for the doubling. */
static struct node *odd_image(const struct padding *p, struct node *x, int axis, enum pad_side side,
                              int64_t count)
{
    struct graph *g = p->cx->graph;
    if (count == 0)
        return graph_slice(g, x, axis, 0, 0, 1);
    enum dtype dtype = x->dtype < DTYPE_F16 && x->dtype != DTYPE_U64 ? DTYPE_I64 : x->dtype;
    dtype = dtype_is_storage(dtype) ? DTYPE_F32 : dtype;
    struct node *edge = graph_cast(g, edge_of(g, x, axis, side), dtype);
    struct node *image = continue_axis(p, x, axis, side == BEFORE ? -count : 0, count);
    return graph_convert(g,
                         graph_binary(g, OP_SUBTRACT, graph_binary(g, OP_ADD, edge, edge),
                                      graph_cast(g, image, dtype)),
                         x->dtype);
}

/* A margin that is wider than x mirrors the margin so far too, in whole periods. */
static struct node *pad_oddly(const struct padding *p, struct node *x, int axis)
{
    int64_t skipped = p->mode == REFLECT, period = x->shape->extent[axis] - skipped;
    int64_t left[] = {p->widths[axis * SIDES + BEFORE], p->widths[axis * SIDES + AFTER]};
    while (x && (left[BEFORE] > 0 || left[AFTER] > 0)) {
        int64_t most = (x->shape->extent[axis] - skipped) / period * period;
        struct node *images[SIDES];
        for (enum pad_side side = BEFORE; side < SIDES; side++) {
            images[side] = odd_image(p, x, axis, side, size_min(most, left[side]));
            left[side] -= size_min(most, left[side]);
        }
        x = graph_concat(p->cx->graph, (struct node *[]){images[BEFORE], x, images[AFTER]}, 3,
                         axis);
    }
    return x;
}

/* As in NumPy, the mean or median of integers is rounded. */
static struct node *statistic(const struct padding *p, struct node *x, int axis, enum pad_side side)
{
    static const char *const names[] = {
        [MAXIMUM] = "max", [MINIMUM] = "min", [MEAN] = "mean", [MEDIAN] = "median"};
    struct graph *g = p->cx->graph;
    int64_t extent = x->shape->extent[axis];
    int64_t length = p->lengths ? size_min(p->lengths[axis * SIDES + side], extent) : extent;
    if (!(x = graph_slice(g, x, axis, side == BEFORE ? 0 : extent - length, length, 1)))
        return NULL;
    struct argument arguments[] = {{NULL, {VALUE_TENSOR, .node = x}},
                                   {"axis", value_integer(axis)},
                                   {"keepdims", value_bool(true)}};
    struct value value;
    if (!call_function(p->cx, names[p->mode], arguments, COUNT_OF(arguments), false, &value))
        return NULL;
    bool rounds = dtype_is_integer(x->dtype) && dtype_is_float(value.node->dtype);
    return graph_cast(g, rounds ? graph_unary(g, OP_RINT, value.node) : value.node, x->dtype);
}

static struct node *margin(const struct padding *p, struct node *x, int axis, enum pad_side side)
{
    struct graph *g = p->cx->graph;
    int index = axis * SIDES + (int)side;
    int64_t extent = x->shape->extent[axis], width = p->widths[index];
    struct shape shape = *x->shape;
    shape.extent[axis] = width;
    if (width > 0 && extent == 0 && p->mode != CONSTANT) {
        error_set(p->cx->err, "axis %d is empty, so only a constant can pad it", axis);
        return NULL;
    }
    if (p->mode == CONSTANT || width == 0 || x->count == 0)
        return graph_constant(g, x->dtype, &shape,
                              p->constants + (size_t)index * dtype_size(x->dtype));
    if (p->mode == RAMP)
        return ramp(p, x, axis, side);
    if (p->mode >= MAXIMUM)
        return graph_broadcast(g, statistic(p, x, axis, side), &shape);
    if (p->mode == EDGE || extent == 1)
        return graph_broadcast(g, edge_of(g, x, axis, side), &shape);
    return continue_axis(p, x, axis, side == BEFORE ? -width : extent, width);
}

static bool check_options(struct call *call, enum mode mode)
{
    static const struct {
        enum mode first, last;
        const char *modes;
    } owners[] = {
        [CONSTANT_VALUES] = {CONSTANT, CONSTANT, "the mode 'constant'"},
        [END_VALUES] = {RAMP, RAMP, "the mode 'linear_ramp'"},
        [STAT_LENGTH] = {MAXIMUM, MEDIAN, "the modes 'maximum', 'minimum', 'mean' and 'median'"},
        [REFLECT_TYPE] = {REFLECT, SYMMETRIC, "the modes 'reflect' and 'symmetric'"}};
    for (int i = CONSTANT_VALUES; i <= REFLECT_TYPE; i++)
        if (call->given[i] && (mode < owners[i].first || mode > owners[i].last))
            return error_set(call->cx->err, "%s is only for %s", call_parameter_name(call, i).text,
                             owners[i].modes);
    return true;
}

static bool read_counts(struct call *call, int index, int rank, const int64_t **counts)
{
    struct function_name name = call_parameter_name(call, index);
    struct node *given = indices_of(call->cx, call->arguments[index], name.text);
    if (!(*counts = read_pairs(call, index, indices_widen(call->g, given), rank)))
        return false;
    for (int i = 0; i < rank * SIDES; i++)
        if ((*counts)[i] < 0)
            return error_set(call->cx->err, "%s must not be negative, and has %" PRId64, name.text,
                             (*counts)[i]);
    return true;
}

static const void *read_values(struct call *call, int index, enum dtype dtype, int rank)
{
    return read_pairs(call, index, convert_to_dtype(call->cx, call->arguments[index], dtype), rank);
}

/* Zeros are as good as any other contents for the mode 'empty'. */
static bool read_padding(struct call *call, const struct node *x, struct padding *p)
{
    int mode, is_odd, rank = x->shape->rank;
    if (!argument_choice(call, MODE, mode_names, &mode) || !check_options(call, (enum mode)mode) ||
        !argument_choice(call, REFLECT_TYPE, "even odd", &is_odd))
        return false;
    *p = (struct padding){call->cx, mode == EMPTY ? CONSTANT : (enum mode)mode, .is_odd = is_odd};
    return read_counts(call, WIDTHS, rank, &p->widths) &&
           (p->constants = read_values(call, CONSTANT_VALUES,
                                       p->mode == CONSTANT ? x->dtype : DTYPE_C128, rank)) &&
           (mode != RAMP || (p->ends = read_values(call, END_VALUES, DTYPE_C128, rank))) &&
           (argument_is_none(call, STAT_LENGTH) ||
            read_counts(call, STAT_LENGTH, rank, &p->lengths));
}

/* The last axis to be padded decides what is in the corners, as in NumPy. Where the order does not
 * matter it is the outermost, whose parts are written straight to their places. */
bool call_pad(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct padding p;
    if (!x || !read_padding(call, x, &p))
        return false;
    for (int i = 0, rank = x->shape->rank; x && i < rank; i++) {
        int axis = p.mode < CONSTANT && !p.is_odd ? rank - 1 - i : i;
        if (p.is_odd && x->count > 0 && x->shape->extent[axis] > 1) {
            x = pad_oddly(&p, x, axis);
            continue;
        }
        struct node *before = margin(&p, x, axis, BEFORE);
        struct node *parts[] = {before, x, before ? margin(&p, x, axis, AFTER) : NULL};
        x = graph_concat(call->g, parts, COUNT_OF(parts), axis);
    }
    return value_tensor(x, result);
}
