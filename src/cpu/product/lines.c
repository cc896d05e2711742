/* Vectors need the factors of neighbouring results side by side. Where they are not, lines go piece
 * by piece, so that all find their factors in cache, and tiny matrices are turned until they are.
 */
#include "cpu/product/lines.h"

#include "base/sizes.h"
#include "cpu/product/loads.h"

enum {
    VECTOR_LINE = 8, /* results, at least, for vectors to pay */
    PIECE = 64,
    TURNED_TERMS = 16,
    TURNED_SIZE = 16 << 10 /* bytes of a load's piece */
};

/* Whether the factors of neighbouring results along an axis are neighbours, or the same. */
static bool is_run(const struct result_walk *walk, int axis)
{
    return (walk->operands[0]->stride[axis] | walk->operands[1]->stride[axis]) == 1;
}

/* The longest axis, but one that vectors can follow comes first. */
static int line_axis(const struct result_walk *walk)
{
    int best = 0;
    bool best_runs = false;
    for (int axis = 0; axis < walk->box.rank + PRODUCT_TERMS; axis++) {
        int64_t extent = walk->box.extent[axis];
        bool runs = extent >= VECTOR_LINE && is_run(walk, axis);
        if (runs != best_runs ? runs : extent > walk->box.extent[best]) {
            best = axis;
            best_runs = runs;
        }
    }
    return best;
}

struct lines {
    const struct kernels *kernels;
    line_kernel *add;
    int axis, chain;
};

/* The walk has an extent of 1 along the lines. */
static unsigned add_lines(const struct lines *lines, struct result_walk *walk, int64_t count)
{
    int axis = lines->axis, still = walk->operands[PRODUCT_RIGHT]->stride[axis] == 0;
    size_t size = dtype_is_integer(walk->dtype) ? sizeof(exact_total) : sizeof(double);
    unsigned flags = 0;
    do {
        struct sum_line line = {walk_place(walk, WALK_RESULT, size),
                                walk->operands[WALK_RESULT]->stride[axis],
                                count,
                                product_extent(&walk->box, PRODUCT_TERMS),
                                lines->chain,
                                walk_factors(walk, still, axis),
                                walk_factors(walk, !still, axis)};
        flags |= lines->add(&line);
    } while (walk_next(walk));
    return flags;
}

/* The same for floats, on copies of the loads that have the lines innermost. */
static void add_turned(const struct lines *lines, struct result_walk walk, int64_t count)
{
    _Alignas(64) char rooms[PRODUCT_SIDES][TURNED_SIZE];
    struct operand turned[PRODUCT_SIDES];
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        struct operand load = *walk.operands[side];
        if (load.stride[lines->axis] == 0)
            continue;
        struct box own = load_box(&load, &walk.box);
        own.extent[lines->axis] = count;
        load.data = walk_place(&walk, side, dtype_size(walk.dtype));
        turned[side] =
            load_gather(lines->kernels, &load, own, walk.dtype, lines->axis, rooms[side]);
        walk.operands[side] = &turned[side];
        walk.offsets[side] = 0;
    }
    add_lines(lines, &walk, count);
}

/* The results along a line whose factors can be turned at once, or 0 if that would not pay. */
static int64_t turned_length(const struct result_walk *walk, int axis)
{
    if (dtype_is_integer(walk->dtype) || product_extent(&walk->box, PRODUCT_TERMS) > TURNED_TERMS)
        return 0;
    int64_t size = (int64_t)dtype_size(walk->dtype), length = TURNED_SIZE / size;
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        struct box own = load_box(walk->operands[side], &walk->box);
        if (walk->operands[side]->stride[axis] != 0)
            length = size_min(length, TURNED_SIZE / size / box_count(&own, false));
    }
    return length < 2 * VECTOR_LINE ? 0 : size_floor_power_of_two(length);
}

unsigned lines_multiply(const struct kernels *kernels, const struct product_kernels *products,
                        struct result_walk walk, int chain)
{
    struct lines lines = {kernels, products->lines[walk.dtype], line_axis(&walk), chain};
    int64_t length = walk.box.extent[lines.axis];
    walk.box.extent[lines.axis] = 1;
    if (is_run(&walk, lines.axis) || box_count(&walk.box, false) == 1)
        return add_lines(&lines, &walk, length);
    int64_t turned = turned_length(&walk, lines.axis), piece = turned > 0 ? turned : PIECE;
    unsigned flags = 0;
    for (int64_t first = 0; first < length; first += piece) {
        for (int i = 0; i <= WALK_RESULT; i++)
            walk.offsets[i] = first * walk.operands[i]->stride[lines.axis];
        if (turned > 0)
            add_turned(&lines, walk, size_min(piece, length - first));
        else
            flags |= add_lines(&lines, &walk, size_min(piece, length - first));
    }
    return flags;
}
