/* The result is runs of elements that lie together, and a formula gives the start of each. Runs
 * of a file that are few or long are read where they lie. Otherwise points that stay within their
 * row are taken row by row, and all others are gathered from the whole. */
#include "array/select/pick.h"

#include "array/select/leaves.h"
#include "array/vector.h"
#include "base/sizes.h"
#include "run/picked.h"

enum {
    READ_COST = 2048,            /* a system call costs as much as copying this many bytes */
    GATHER_WIDTH_MAX = 64 << 10, /* a batch has whole runs */
    ROW_LENGTH_MAX = 256 << 10   /* or whole rows */
};

struct request {
    const struct picking *picking;
    struct shape result;
    int64_t count;
};

/* Where the result's elements lie in a base, apart from what the positions add. */
struct pick_route {
    struct node *base;
    struct layout own;   /* of the tensor that is picked from */
    struct layout outer; /* the result's axes, without those that make up a run */
    int64_t width;
};

/* The result's axes. The picked ones have no stride. */
static struct layout result_layout(const struct layout *own, const struct picking *picking)
{
    struct layout layout = {.access.offset = own->access.offset};
    for (int axis = 0; axis < own->shape.rank; axis++)
        if (!picking->positions[axis])
            layout_insert_axis(&layout, layout.shape.rank, own->shape.extent[axis],
                               own->access.stride[axis]);
    for (int axis = 0; axis < picking->shape.rank; axis++)
        layout_insert_axis(&layout, picking->place + axis, picking->shape.extent[axis], 0);
    return layout;
}

static struct pick_route route_through(struct node *base, const struct layout *own,
                                       const struct picking *picking)
{
    struct pick_route route = {base, *own, result_layout(own, picking), 1};
    struct layout *outer = &route.outer;
    for (int last; (last = outer->shape.rank - 1) >= picking->place + picking->shape.rank;) {
        if (outer->shape.extent[last] > 1 && outer->access.stride[last] != route.width)
            break;
        route.width *= outer->shape.extent[last];
        outer->shape.rank--;
    }
    return route;
}

/* The terms that vary only along the picked axes are added first, while they are small. */
static struct node *starts_of(struct graph *g, const struct pick_route *route,
                              const struct picking *picking)
{
    const struct layout *outer = &route->outer;
    struct node *sum = NULL;
    for (int axis = 0; axis < route->own.shape.rank; axis++) {
        struct node *term = picking->positions[axis];
        if (!term || route->own.access.stride[axis] == 0)
            continue;
        if (route->own.access.stride[axis] != 1)
            term = graph_binary(g, OP_MULTIPLY, term,
                                graph_integer(g, route->own.access.stride[axis]));
        if (!(sum = sum ? graph_binary(g, OP_ADD, sum, term) : term))
            return NULL;
    }
    struct shape placed = picking->shape;
    while (placed.rank < outer->shape.rank - picking->place)
        placed.extent[placed.rank++] = 1;
    sum = graph_broadcast(g, sum ? sum : graph_integer(g, 0), &picking->shape);
    sum = graph_reshape(g, sum, &placed);
    if (outer->access.offset == 0 && shape_count(&outer->shape) == shape_count(&placed))
        return vector_flat(g, sum);
    /* A view of the numbers of the elements is their positions. The point that it starts from has
     * position 0 on each picked axis, so it lies in the base. */
    struct node *origins =
        graph_view(g, graph_iota(g, &(struct shape){1, {route->base->count}}), outer);
    return vector_flat(g, graph_binary(g, OP_ADD, origins, sum));
}

static bool is_worth_reading(const struct pick_route *route, int64_t count)
{
    const struct node *base = route->base;
    int64_t size = (int64_t)dtype_size(base->dtype);
    return base->source && picked_can_read(base->source) &&
           count / route->width <= size_max(base->count, count) * size / READ_COST;
}

static struct node *read_runs(struct context *cx, const struct pick_route *route,
                              struct node *starts)
{
    const int64_t *array = vector_force(cx, starts);
    struct source *source = array ? picked_source(cx->arena, route->base->source, array,
                                                  starts->count, route->width, cx->err)
                                  : NULL;
    return source ? graph_source_over(cx->graph, source, &(struct shape){1, {source->count}},
                                      (struct node *[]){route->base, starts}, 2)
                  : NULL;
}

/* Cuts each run into pieces of a length that divides it. */
static struct node *split_runs(struct graph *g, struct node *starts, int64_t width, int64_t piece)
{
    if (!starts || piece == width)
        return starts;
    struct node *steps =
        graph_view(g, vector_iota(g, width), &(struct layout){{1, {width / piece}}, {0, {piece}}});
    struct node *column = graph_reshape(g, starts, &(struct shape){2, {starts->count, 1}});
    return vector_flat(g, graph_binary(g, OP_ADD, column, steps));
}

static struct node *gather_runs(struct graph *g, const struct pick_route *route,
                                struct node *starts)
{
    if (route->base->kind == NODE_IOTA)
        return split_runs(g, starts, route->width, 1);
    int64_t piece = size_min(route->width, GATHER_WIDTH_MAX);
    while (route->width % piece != 0)
        piece--;
    return graph_core(g, (struct core){CORE_GATHER, .width = (int)piece}, route->base,
                      split_runs(g, starts, route->width, piece), NULL);
}

/* A view is picked from through its strides, unless a gather would then hold more than the view. */
static struct pick_route choose_route(struct graph *g, struct node *x,
                                      const struct request *request)
{
    struct layout own = layout_contiguous(x->shape);
    if (x->kind != NODE_VIEW || x->source)
        return route_through(x, &own, request->picking);
    struct pick_route route = route_through(x->inputs[0], x->view, request->picking);
    if (node_can_expand(route.base)) {
        struct node *view = route.base;
        struct source *source =
            expanded_source(g->arena, view->inputs[0]->source, view->view, g->err);
        route.base = source ? graph_source(g, source, view->shape) : NULL;
    }
    if (!route.base || route.base->kind == NODE_IOTA || is_worth_reading(&route, request->count))
        return route;
    struct span span = layout_span(x->view);
    if (span.length > x->count)
        return route_through(x, &own, request->picking);
    route.outer.access.offset -= span.first;
    route.base = span.length < route.base->count
                     ? vector_slice(g, route.base, span.first, span.length)
                     : route.base;
    return route;
}

/* Whether x and the result, which agree before an axis, have that one in common too: it is kept,
 * or its positions only count along it. */
static bool is_common_axis(const struct node *x, const struct picking *picking, int axis)
{
    const struct node *positions = picking->positions[axis];
    if (!positions)
        return axis < picking->place;
    return picking->place == 0 && positions->kind == NODE_IOTA && axis < picking->shape.rank &&
           positions->shape->rank == picking->shape.rank &&
           positions->count == x->shape->extent[axis] &&
           positions->count == positions->shape->extent[axis] &&
           positions->count == picking->shape.extent[axis];
}

/* The number of first axes that count rows of a fair size, from which the result's rows come. */
static int count_row_axes(const struct node *x, const struct request *request)
{
    int axes = 0;
    while (axes < x->shape->rank && is_common_axis(x, request->picking, axes))
        axes++;
    int64_t rows = shape_count_between(x->shape, 0, axes);
    return rows > 1 && size_max(x->count, request->count) / rows <= ROW_LENGTH_MAX ? axes : 0;
}

/* The picks are the same selection from the numbers of the elements within their rows. */
static struct node *take_from_rows(struct context *cx, struct node *x, int row_axes,
                                   const struct request *request)
{
    struct graph *g = cx->graph;
    int64_t rows = shape_count_between(x->shape, 0, row_axes);
    bool shared = request->picking->place > 0;
    struct layout within = layout_contiguous(x->shape);
    for (int axis = 0; axis < row_axes; axis++) {
        within.access.stride[axis] = 0;
        within.shape.extent[axis] = shared ? 1 : within.shape.extent[axis];
    }
    struct core take = {shared ? CORE_TAKE : CORE_TAKE_EACH, .width = request->count / rows,
                        .length = x->count / rows};
    struct node *numbers = vector_iota(g, take.length);
    if (!numbers)
        return NULL;
    struct pick_route route = route_through(numbers, &within, request->picking);
    return graph_core(g, take, x, gather_runs(g, &route, starts_of(g, &route, request->picking)),
                      NULL);
}

static struct node *pick_leaf(struct context *cx, struct node *x, const void *selection)
{
    struct graph *g = cx->graph;
    const struct request *request = selection;
    if (x->kind == NODE_CONSTANT)
        return graph_constant(g, x->dtype, &request->result, x->constant);
    struct pick_route route = choose_route(g, x, request);
    if (!route.base)
        return NULL;
    bool reads = is_worth_reading(&route, request->count);
    int row_axes = reads || route.base->kind == NODE_IOTA || route.base->count < x->count
                       ? 0
                       : count_row_axes(x, request);
    struct node *starts = row_axes > 0 ? NULL : starts_of(g, &route, request->picking);
    struct node *picked = row_axes > 0 ? take_from_rows(cx, x, row_axes, request)
                          : reads      ? read_runs(cx, &route, starts)
                                       : gather_runs(g, &route, starts);
    return graph_reshape(g, picked, &request->result);
}

struct node *pick_points(struct context *cx, struct node *x, const struct picking *picking)
{
    if (!x)
        return NULL;
    int rank = picking->shape.rank;
    for (int axis = 0; axis < x->shape->rank; axis++)
        rank += !picking->positions[axis];
    if (!check_rank(cx, rank))
        return NULL;
    struct layout own = layout_contiguous(x->shape);
    struct request request = {picking, result_layout(&own, picking).shape, 0};
    struct node *zeros =
        graph_broadcast(cx->graph, graph_number_like(cx->graph, x, 0), &request.result);
    if (!zeros || (request.count = zeros->count) == 0)
        return zeros;
    return leaves_are_large(cx, x) && request.count <= x->count / LEAVES_SPARSE
               ? leaves_select(cx, x, pick_leaf, &request)
               : pick_leaf(cx, x, &request);
}

struct node *pick_along(struct context *cx, struct node *x, int axis, struct node *positions)
{
    if (!positions)
        return NULL;
    struct picking picking = {.shape = *positions->shape, .place = axis};
    picking.positions[axis] = positions;
    return pick_points(cx, x, &picking);
}
