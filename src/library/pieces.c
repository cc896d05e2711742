/* Cutting a tensor into views along one axis. */
#include <inttypes.h>

#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/read.h"

/* Reads the tensor and the axis, and gives that axis's extent. */
static bool begin_pieces(struct call *call, int axis, struct pieces *pieces, int64_t *extent)
{
    *pieces = (struct pieces){.base = argument_tensor(call, 0)};
    if (!pieces->base || !argument_axis(call, axis, pieces->base->shape->rank, &pieces->axis))
        return false;
    *extent = pieces->base->shape->extent[pieces->axis];
    return true;
}

static bool read_positive(struct call *call, int index, int64_t *count)
{
    return argument_integer(call, index, count) &&
           (*count >= 1 || error_set(call->cx->err, "%s must be at least 1, not %" PRId64,
                                     call_parameter_name(call, index), *count));
}

static bool refuse_ragged_axis(struct call *call)
{
    error_set(call->cx->err, "a ragged tensor is cut into chunks only along axis 0");
    return error_hint(call->cx->err,
                      "slice its lists, as in x[:, :n], or make it dense(x, fill=0)");
}

static bool chunk_ragged(struct call *call, struct value *result)
{
    struct ragged r;
    int64_t chunks;
    int axis;
    if (!argument_ragged(call, 0, &r) || !argument_axis(call, 2, r.rank, &axis) ||
        (axis > 0 && !refuse_ragged_axis(call)) || !read_positive(call, 1, &chunks))
        return false;
    int64_t extent = r.levels[0].count, length = size_divide_up(extent, chunks);
    int64_t count = extent == 0 ? chunks : size_divide_up(extent, length);
    struct list *list = list_create(call->cx, (size_t)count, result);
    for (int64_t i = 0; list && i < count; i++) {
        struct ragged piece = r;
        struct value item;
        if (!ragged_slice_rows(call->cx, &piece, i * length,
                               size_min(length, extent - i * length)) ||
            !ragged_value(call->cx, &piece, &item) || !list_append(call->cx, list, item))
            return false;
    }
    return list != NULL;
}

static bool call_chunk(struct call *call, struct value *result)
{
    struct pieces pieces;
    int64_t extent, chunks;
    if (argument_is_ragged(call, 0))
        return chunk_ragged(call, result);
    if (!begin_pieces(call, 2, &pieces, &extent) || !read_positive(call, 1, &chunks))
        return false;
    pieces.length = size_divide_up(extent, chunks);
    return list_of_pieces(call->cx, &pieces,
                          extent == 0 ? chunks : size_divide_up(extent, pieces.length), result);
}

static bool call_unstack(struct call *call, struct value *result)
{
    struct pieces pieces;
    int64_t extent;
    if (!begin_pieces(call, 1, &pieces, &extent))
        return false;
    pieces.length = 1;
    pieces.drops_axis = true;
    return list_of_pieces(call->cx, &pieces, extent, result);
}

/* Each piece is the slice between two neighbouring points. */
static bool split_at_points(struct call *call, struct pieces *pieces, int64_t extent,
                            struct value *result)
{
    int64_t *points, *bounds;
    size_t count;
    if (!argument_integers(call, 1, &points, &count) ||
        !(bounds = arena_alloc(call->cx->arena, 2 * (count + 1), sizeof *bounds, call->cx->err)))
        return false;
    for (size_t i = 0; i <= count; i++) {
        bounds[2 * i] = i == 0 ? 0 : index_clamp(points[i - 1], extent, 0, extent);
        bounds[2 * i + 1] =
            i == count ? extent : index_clamp(points[i], extent, bounds[2 * i], extent);
    }
    pieces->bounds = bounds;
    return list_of_pieces(call->cx, pieces, (int64_t)count + 1, result);
}

static bool split_as_numpy(struct call *call, bool evenly, struct value *result)
{
    struct pieces pieces;
    int64_t extent, count;
    if (!begin_pieces(call, 2, &pieces, &extent))
        return false;
    if (index_is_array(call->arguments[1]))
        return split_at_points(call, &pieces, extent, result);
    if (!read_positive(call, 1, &count))
        return false;
    pieces.length = extent / count;
    pieces.longer = extent % count;
    if (evenly && pieces.longer != 0) {
        error_set(call->cx->err,
                  "cannot split a length of %" PRId64 " into %" PRId64 " equal pieces", extent,
                  count);
        return error_hint(
            call->cx->err,
            "array_split and chunk allow unequal pieces; split(x, size=n) gives pieces of n");
    }
    return list_of_pieces(call->cx, &pieces, count, result);
}

static bool call_array_split(struct call *call, struct value *result)
{
    return split_as_numpy(call, false, result);
}

enum { SPLIT_SIZE = 3, SPLIT_SIZES = 4 };

static bool split_by_sizes(struct call *call, struct pieces *pieces, int64_t extent,
                           struct value *result)
{
    int64_t *sizes, *bounds, end = 0;
    size_t count, i;
    if (!argument_integers(call, SPLIT_SIZES, &sizes, &count) ||
        !(bounds = arena_alloc(call->cx->arena, 2 * count, sizeof *bounds, call->cx->err)))
        return false;
    for (i = 0; i < count && sizes[i] >= 0 && sizes[i] <= extent - end; i++) {
        bounds[2 * i] = end;
        bounds[2 * i + 1] = end += sizes[i];
    }
    if (i < count || end != extent)
        return error_set(call->cx->err,
                         "the sizes must be 0 or more and add up to the length, %" PRId64, extent);
    pieces->bounds = bounds;
    return list_of_pieces(call->cx, pieces, (int64_t)count, result);
}

static bool call_split(struct call *call, struct value *result)
{
    struct error *err = call->cx->err;
    if (call->given[1] + call->given[SPLIT_SIZE] + call->given[SPLIT_SIZES] != 1)
        return error_set(err, "split needs exactly one of indices_or_sections, size and sizes");
    if (call->positional_count > 1 && (call->says_dim || call->is_method)) {
        error_set(err, "this call of split is refused: PyTorch would take its argument for sizes, "
                       "and NumPy for a count or points");
        return error_hint(err, "write split(x, size=n) or split(x, sizes=[...]) for PyTorch's, "
                               "split(x, n, axis=...) for NumPy's");
    }
    if (call->given[1])
        return split_as_numpy(call, true, result);
    struct pieces pieces;
    int64_t extent;
    if (!begin_pieces(call, 2, &pieces, &extent))
        return false;
    if (call->given[SPLIT_SIZES])
        return split_by_sizes(call, &pieces, extent, result);
    return read_positive(call, SPLIT_SIZE, &pieces.length) &&
           list_of_pieces(call->cx, &pieces, size_max(1, size_divide_up(extent, pieces.length)),
                          result);
}

static const struct function rows[] = {
    {"chunk", "x, chunks, axis=0", call_chunk, 0,
     "Split into at most `chunks` pieces of equal length; the last may be shorter.",
     "chunk(arange(7), 5)", "[[0,1],[2,3],[4,5],[6]]", TRAIT_VIEWS},
    {"split", "x, indices_or_sections=None, axis=0, *, size=None, sizes=None", call_split, 0,
     "Split into equal pieces or at points, as NumPy; or by a size or sizes, as PyTorch.",
     "split(arange(5), size=2)", "[[0,1],[2,3],[4]]", TRAIT_VIEWS},
    {"array_split", "x, indices_or_sections, axis=0", call_array_split, 0,
     "Split into exactly that many pieces, the longer ones first, or at points.",
     "array_split(arange(5), 3)", "[[0,1],[2,3],[4]]", TRAIT_VIEWS},
    {"unstack unbind", "x, axis=0", call_unstack, 0,
     "A list with one item for each position of an axis.", "unstack([[1, 2], [3, 4]], axis=1)",
     "[[1,3],[2,4]]", TRAIT_VIEWS},
};

const struct function_group piece_functions = FUNCTION_GROUP("Pieces", rows, TRAIT_MOVES);
