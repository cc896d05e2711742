/* Tiles, as in cuTile: views of a tensor that is padded at the high end of each axis. */
#include <inttypes.h>

#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "tensor/dtypes.h"
#include "value/number.h"

static bool check_count(struct call *call, int index, const struct shape *given, int rank)
{
    return given->rank == rank ||
           error_set(call->cx->err, "%s needs one entry for each of the %d axes, and is %s",
                     call_parameter_name(call, index).text, rank, shape_text(given).text);
}

static bool find_grid(struct call *call, const struct shape *whole, const struct shape *tile,
                      struct shape *grid)
{
    *grid = *whole;
    for (int axis = 0; axis < whole->rank; axis++) {
        if (tile->extent[axis] < 1)
            return error_set(call->cx->err, "the tile shape %s has an extent below 1",
                             shape_text(tile).text);
        grid->extent[axis] = size_divide_up(whole->extent[axis], tile->extent[axis]);
    }
    return true;
}

static bool read_tile(struct call *call, int index, const struct shape *whole, struct shape *tile,
                      struct shape *grid)
{
    return argument_extents(call, index, tile) && check_count(call, index, tile, whole->rank) &&
           find_grid(call, whole, tile, grid);
}

/* Gives the position of a tile's first element. */
static bool read_origin(struct call *call, int index, const struct shape *tile,
                        const struct shape *grid, struct shape *origin)
{
    if (!argument_extents(call, index, origin) || !check_count(call, index, origin, grid->rank))
        return false;
    for (int axis = 0; axis < grid->rank; axis++)
        if (origin->extent[axis] < 0 || origin->extent[axis] >= grid->extent[axis])
            return error_set(call->cx->err, "the tile index %s is outside the grid %s",
                             shape_text(origin).text, shape_text(grid).text);
    for (int axis = 0; axis < grid->rank; axis++)
        origin->extent[axis] *= tile->extent[axis];
    return true;
}

/* A float pad is rounded to a float dtype, but must not become infinite. */
static struct node *read_pad(struct call *call, enum dtype dtype)
{
    struct context *cx = call->cx;
    struct value pad = call->arguments[call->count - 1];
    if (pad.kind == VALUE_TENSOR && pad.node->shape->rank == 0 && !number_force(cx, pad.node, &pad))
        return NULL;
    if (!value_is_number(pad)) {
        error_set(cx->err, "pad must be a number, not %s", value_kind_name(pad));
        return NULL;
    }
    if (pad.kind == VALUE_COMPLEX && pad.number.im == 0)
        pad.kind = VALUE_REAL;
    if (dtype < DTYPE_F16 && pad.kind == VALUE_REAL && fabs(pad.number.re) < 0x1p64 &&
        pad.number.re == trunc(pad.number.re))
        pad = value_integer((wide_int)pad.number.re);
    if (dtype == DTYPE_BOOL && pad.kind == VALUE_INTEGER && (pad.integer == 0 || pad.integer == 1))
        pad.kind = VALUE_BOOL;
    if (dtype >= DTYPE_F16 && pad.kind <= VALUE_INTEGER)
        pad = value_real(number_real(pad));
    if (number_keeps_value(pad, dtype))
        return number_node(cx, pad, dtype);
    error_set(cx->err, "%s cannot hold this pad", dtype_name(dtype));
    error_hint(cx->err, "the result keeps the dtype of x; cast x first, as in f64(x)");
    return NULL;
}

/* The part of x that lies in a box. */
static struct node *crop(struct graph *g, struct node *x, const struct shape *origin,
                         const struct shape *box)
{
    struct layout layout = layout_contiguous(x->shape);
    for (int axis = 0; axis < box->rank; axis++) {
        int64_t start = size_min(origin->extent[axis], x->shape->extent[axis]);
        layout_slice(&layout, axis, start,
                     size_min(box->extent[axis], x->shape->extent[axis] - start), 1);
    }
    return graph_view(g, x, &layout);
}

/* The whole box, with the call's last argument where x does not reach. */
static struct node *load_box(struct call *call, struct node *x, const struct shape *origin,
                             const struct shape *box)
{
    struct graph *g = call->g;
    struct node *pad = read_pad(call, x->dtype);
    x = pad ? crop(g, x, origin, box) : NULL;
    for (int axis = box->rank; x && axis-- > 0;) {
        struct shape rest = *x->shape;
        rest.extent[axis] = box->extent[axis] - rest.extent[axis];
        if (rest.extent[axis] > 0)
            x = graph_concat(g, (struct node *[]){x, graph_broadcast(g, pad, &rest)}, 2, axis);
    }
    return x;
}

static bool call_num_tiles(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape tile, grid;
    return x && read_tile(call, 1, x->shape, &tile, &grid) &&
           list_of_shape(call->cx, &grid, result);
}

static bool call_tiles(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape tile, grid;
    if (!x || !read_tile(call, 1, x->shape, &tile, &grid) || !check_rank(call->cx, 2 * grid.rank))
        return false;
    struct shape whole = grid;
    for (int axis = 0; axis < grid.rank; axis++)
        if (__builtin_mul_overflow(grid.extent[axis], tile.extent[axis], &whole.extent[axis]))
            whole.extent[axis] = INT64_MAX;
    if (!(x = load_box(call, x, &(struct shape){0}, &whole)))
        return false;
    struct layout plain = layout_contiguous(&whole), view = {.shape.rank = 2 * grid.rank};
    for (int axis = 0; axis < grid.rank; axis++) {
        view.shape.extent[axis] = grid.extent[axis];
        view.access.stride[axis] = x->count > 0 ? tile.extent[axis] * plain.access.stride[axis] : 0;
        view.shape.extent[grid.rank + axis] = tile.extent[axis];
        view.access.stride[grid.rank + axis] = plain.access.stride[axis];
    }
    return value_tensor(graph_view(call->g, x, &view), result);
}

static bool call_untile(struct call *call, struct value *result)
{
    struct node *tiles = argument_tensor(call, 0);
    struct shape shape, grid;
    if (!tiles || !argument_shape(call, 1, &shape))
        return false;
    int rank = shape.rank;
    if (tiles->shape->rank != 2 * rank)
        return error_set(call->cx->err,
                         "the shape %s needs tiles of rank %d, and these have shape %s",
                         shape_text(&shape).text, 2 * rank, shape_text(tiles->shape).text);
    struct shape tile = {.rank = rank}, given = tile, whole = tile;
    struct layout plain = layout_contiguous(tiles->shape), view = {0};
    for (int axis = 0; axis < rank; axis++) {
        given.extent[axis] = plain.shape.extent[axis];
        tile.extent[axis] = plain.shape.extent[rank + axis];
        whole.extent[axis] = given.extent[axis] * tile.extent[axis];
        layout_insert_axis(&view, 2 * axis, given.extent[axis], plain.access.stride[axis]);
        layout_insert_axis(&view, 2 * axis + 1, tile.extent[axis],
                           plain.access.stride[rank + axis]);
    }
    if (!find_grid(call, &shape, &tile, &grid))
        return false;
    if (!shape_equal(&grid, &given))
        return error_set(call->cx->err, "the shape %s has a grid of %s in tiles of %s, not %s",
                         shape_text(&shape).text, shape_text(&grid).text, shape_text(&tile).text,
                         shape_text(&given).text);
    struct node *joined = graph_reshape(call->g, graph_view(call->g, tiles, &view), &whole);
    return joined && value_tensor(crop(call->g, joined, &(struct shape){0}, &shape), result);
}

/* Gives the shape of the second argument, which has x's rank. */
static const struct shape *read_like(struct call *call, const struct node *x)
{
    struct node *y = x ? argument_tensor(call, 1) : NULL;
    if (y && y->shape->rank != x->shape->rank) {
        error_set(call->cx->err, "%s needs tensors of one rank, and the shapes are %s and %s",
                  function_name(call->function).text, shape_text(x->shape).text,
                  shape_text(y->shape).text);
        return NULL;
    }
    return y ? y->shape : NULL;
}

/* In a row's `detail`: the number of arguments between x and the tile's shape. */
enum { OWN_GRID, OTHER_GRID };

static bool call_load_tile(struct call *call, struct value *result)
{
    int skipped = call->function->detail;
    struct node *x = argument_tensor(call, 0);
    const struct shape *whole = x && skipped == OWN_GRID ? x->shape : read_like(call, x);
    struct shape tile, grid, origin;
    return x && whole && read_tile(call, 1 + skipped, whole, &tile, &grid) &&
           read_origin(call, 2 + skipped, &tile, &grid, &origin) &&
           value_tensor(load_box(call, x, &origin, &tile), result);
}

static bool call_load_like(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    const struct shape *whole = read_like(call, x);
    return x && whole && value_tensor(load_box(call, x, &(struct shape){0}, whole), result);
}

static struct node *range_of(struct graph *g, struct node *x, int axis, int64_t start, int64_t end)
{
    return graph_slice(g, x, axis, start, end - start, 1);
}

/* x with a patch in the place of its elements from `origin` on. They agree before `axis`. */
static struct node *replace(struct graph *g, struct node *x, struct node *patch,
                            const struct shape *origin, int axis)
{
    if (!x || axis == x->shape->rank)
        return x ? patch : NULL;
    int64_t start = origin->extent[axis], end = start + patch->shape->extent[axis];
    struct node *parts[] = {range_of(g, x, axis, 0, start),
                            replace(g, range_of(g, x, axis, start, end), patch, origin, axis + 1),
                            range_of(g, x, axis, end, x->shape->extent[axis])};
    return graph_concat(g, parts, COUNT_OF(parts), axis);
}

static bool call_store_tile(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    const struct shape *tile = read_like(call, x);
    struct shape grid, origin;
    if (!x || !tile || !find_grid(call, x->shape, tile, &grid) ||
        !read_origin(call, 2, tile, &grid, &origin))
        return false;
    struct node *old = crop(call->g, x, &origin, tile);
    struct node *patch = old ? convert_to_dtype(call->cx, call->arguments[1], x->dtype) : NULL;
    patch = patch ? crop(call->g, patch, &(struct shape){0}, old->shape) : NULL;
    return patch && value_tensor(replace(call->g, x, patch, &origin, 0), result);
}

static const struct function rows[] = {
    {"num_tiles", "x, shape", call_num_tiles, 0,
     "The grid: how many tiles of that shape cover each axis.", "num_tiles(zeros([10, 6]), [4, 3])",
     "[3,2]"},
    {"tiles", "x, shape, pad=0", call_tiles, 0, "All tiles, shaped as the grid and then as a tile.",
     "tiles(arange(5), [2])", "[[0,1],[2,3],[4,0]]"},
    {"untile", "tiles, shape", call_untile, 0, "The inverse of `tiles`, cropped to the shape.",
     "untile([[0, 1], [2, 3], [4, 0]], [5])", "[0,1,2,3,4]"},
    {"load_tile", "x, shape, index, pad=0", call_load_tile, OWN_GRID,
     "One full tile. The index counts tiles, and must lie in the grid.",
     "load_tile(arange(5), [2], [2], pad=-1)", "[4,-1]"},
    {"store_tile", "x, tile, index", call_store_tile, 0,
     "x with that tile replaced; what overhangs is dropped.", "store_tile(arange(5), [8, 9], [2])",
     "[0,1,2,3,8]"},
    {"load_like", "x, y, pad=0", call_load_like, 0,
     "x padded or cropped on each axis to the shape of y. An extent of 1 is padded too.",
     "load_like([[5]], zeros([2, 3]))", "[[5,0,0],[0,0,0]]"},
    {"load_tile_like", "x, y, shape, index, pad=0", call_load_tile, OTHER_GRID,
     "The tile of x at an index in the grid of y.",
     "load_tile_like([1, 2, 3], zeros([8]), [4], [1])", "[0,0,0,0]"},
};

const struct function_group tile_functions = FUNCTION_GROUP("Tiles", rows, GROUP_MOVES);
