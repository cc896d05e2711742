/* Each axis in turn is joined with what comes before and after it. */
#include "lang/library/padding.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "lang/arguments.h"
#include "lang/call.h"
#include "lang/select/indices.h"
#include "lang/select/pick.h"
#include "tensor/dtypes.h"

static const char mode_names[] = "edge reflect symmetric wrap constant maximum minimum mean median";

enum mode { EDGE, REFLECT, SYMMETRIC, WRAP, CONSTANT, MAXIMUM, MINIMUM, MEAN, MEDIAN };

enum side { BEFORE, AFTER, SIDES };

struct padding {
    struct context *cx;
    enum mode mode;
    const int64_t *widths; /* by axis and side */
    const char *constants; /* likewise, in x's dtype */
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

/* As in NumPy, the mean or median of integers is rounded. */
static struct node *statistic(const struct padding *p, struct node *x, int axis)
{
    static const char *const names[] = {
        [MAXIMUM] = "max", [MINIMUM] = "min", [MEAN] = "mean", [MEDIAN] = "median"};
    struct graph *g = p->cx->graph;
    struct argument arguments[] = {{NULL, {VALUE_TENSOR, .node = x}},
                                   {"axis", value_integer(axis)},
                                   {"keepdims", value_bool(true)}};
    struct value value;
    if (!call_function(p->cx, names[p->mode], arguments, COUNT_OF(arguments), false, &value))
        return NULL;
    bool rounds = dtype_is_integer(x->dtype) && dtype_is_float(value.node->dtype);
    return graph_cast(g, rounds ? graph_unary(g, OP_RINT, value.node) : value.node, x->dtype);
}

static struct node *margin(const struct padding *p, struct node *x, int axis, enum side side)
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
    if (p->mode > CONSTANT)
        return graph_broadcast(g, statistic(p, x, axis), &shape);
    if (p->mode == EDGE || extent == 1)
        return graph_broadcast(g, graph_slice(g, x, axis, side == BEFORE ? 0 : extent - 1, 1, 1),
                               &shape);
    return continue_axis(p, x, axis, side == BEFORE ? -width : extent, width);
}

static bool read_padding(struct call *call, const struct node *x, struct padding *p)
{
    struct context *cx = call->cx;
    int mode, rank = x->shape->rank;
    if (!argument_choice(call, 2, mode_names, &mode))
        return false;
    if (call->given[3] && mode != CONSTANT)
        return error_set(cx->err, "constant_values is only for the mode 'constant'");
    *p = (struct padding){cx, (enum mode)mode, NULL, NULL};
    struct node *widths = indices_widen(call->g, indices_of(cx, call->arguments[1], "pad_width"));
    if (!(p->widths = read_pairs(call, 1, widths, rank)))
        return false;
    for (int i = 0; i < rank * SIDES; i++)
        if (p->widths[i] < 0)
            return error_set(cx->err, "pad_width must not be negative, and has %" PRId64,
                             p->widths[i]);
    p->constants = read_pairs(call, 3, convert_to_dtype(cx, call->arguments[3], x->dtype), rank);
    return p->constants != NULL;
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
        int axis = p.mode < CONSTANT ? rank - 1 - i : i;
        struct node *before = margin(&p, x, axis, BEFORE);
        struct node *parts[] = {before, x, before ? margin(&p, x, axis, AFTER) : NULL};
        x = graph_concat(call->g, parts, COUNT_OF(parts), axis);
    }
    return value_tensor(x, result);
}
