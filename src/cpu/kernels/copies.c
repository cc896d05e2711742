/* The loops that move elements: strided matrices, fills and counting. They are written once over
 * the element size, and inlined for each. */
#include <stdlib.h>

#include "base/foresee.h"
#include "base/sizes.h"
#include "cpu/kernels.h"
#include "cpu/kernels/turn.h"

enum {
    LEAD_LINES = 4, /* of each row of a band: the least that a transpose looks ahead */
    FEW = 4,        /* axes up to this long get loops with a constant length, which vectorise */
    SHORT_RUN = 8 * CACHE_LINE,
    FORESEEN_PIECE = 8 * CACHE_LINE /* of each run that is woven apart */
};

SCALAR_INLINE void move(size_t size, char *to, int64_t i, const char *from, int64_t j)
{
    memcpy(to + i * (int64_t)size, from + j * (int64_t)size, size);
}

SCALAR_INLINE void fill(size_t size, char *to, const void *element, size_t count)
{
    char value[sizeof(uint64_t)];
    memcpy(value, element, size);
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, value, size);
}

SCALAR_INLINE void move_run(size_t size, char *to, int64_t to_step, const char *from,
                            int64_t from_step, int64_t count)
{
    NO_OVERLAP
    for (int64_t i = 0; i < count; i++)
        move(size, to, i * to_step, from, i * from_step);
}

SCALAR_INLINE void copy_run(size_t size, char *to, const char *from, struct copy_axis axis)
{
    if (axis.to == 1 && axis.from == 1)
        memcpy(to, from, (size_t)axis.extent * size);
    else if (axis.to == 1 && axis.from == 0)
        fill(size, to, from, (size_t)axis.extent);
    else if (axis.to == 1 && axis.from == -1)
        move_run(size, to, 1, from, -1, axis.extent);
    else if (axis.to == 1 && axis.from == 2)
        move_run(size, to, 1, from, 2, axis.extent);
    else
        move_run(size, to, axis.to, from, axis.from, axis.extent);
}

/* Weaves `few` runs, `gap` apart, into one, or with `apart` does the opposite. */
SCALAR_INLINE void weave(size_t size, char *to, const char *from, int64_t few, int64_t gap,
                         int64_t count, bool apart)
{
    const int64_t piece = apart ? FORESEEN_PIECE / (int64_t)size : count;
    for (int64_t first = 0; first < count; first += piece) {
        int64_t end = size_min(first + piece, count);
        if (apart)
            foresee(from + first * few * (int64_t)size, (size_t)((end - first) * few) * size);
        NO_OVERLAP
        for (int64_t i = first; i < end; i++)
            for (int64_t j = 0; j < few; j++)
                move(size, to, apart ? j * gap + i : i * few + j, from,
                     apart ? i * few + j : j * gap + i);
    }
}

SCALAR_INLINE void weave_few(size_t size, char *to, const char *from, int64_t few, int64_t gap,
                             int64_t count, bool apart)
{
    if (few == 2)
        weave(size, to, from, 2, gap, count, apart);
    else if (few == 3)
        weave(size, to, from, 3, gap, count, apart);
    else
        weave(size, to, from, FEW, gap, count, apart);
}

/* `outer` is contiguous in the source and `inner` in the destination, and each is at least as long
 * as a block; the last block of each overlaps the one before. */
SCALAR_INLINE void turn_blocks(size_t size, enum turn_shape shape, char *to, const char *from,
                               struct copy_axis outer, struct copy_axis inner)
{
    const int64_t bytes = (int64_t)size, side = LANE_SIZE / bytes;
    const int64_t height = shape == TURN_TALL ? side * LANE_COUNT : side;
    const int64_t to_row = outer.to * bytes, from_row = inner.from * bytes;
    for (int64_t row = 0; row < outer.extent; row += height) {
        int64_t i = size_min(row, outer.extent - height);
        for (int64_t column = 0; column < inner.extent; column += side) {
            int64_t j = size_min(column, inner.extent - side);
            turn_block(size, shape, to + i * to_row + j * bytes, to_row,
                       from + j * from_row + i * bytes, from_row);
        }
    }
}

/* As turn_blocks, with wide ones. Works through bands of the source's rows that fill one line of
 * each row of the destination. On both sides the lines of the next band are too far apart for the
 * processor to foresee, so it is told. */
SCALAR_INLINE void turn_bands(size_t size, char *to, const char *from, struct copy_axis outer,
                              struct copy_axis inner)
{
    const int64_t bytes = (int64_t)size, side = LANE_SIZE / bytes, band = CACHE_LINE / bytes;
    const int64_t width = side * LANE_COUNT, to_row = outer.to * bytes;
    const int64_t from_row = inner.from * bytes;
    const bool near = outer.extent <= band && llabs(from_row) <= CACHE_LINE;
    const int64_t lead = band * size_max(1, LEAD_LINES / size_divide_up(outer.extent, band));
    for (int64_t first = 0; first < inner.extent; first += band) {
        int64_t end = size_min(first + band, inner.extent), next = first + lead;
        bool foresees = !near && next + band <= inner.extent;
        if (inner.from > 0 && inner.from <= 2 * outer.extent && from_row <= SHORT_RUN)
            foresee(from + first * from_row, (size_t)(band * from_row));
        for (int64_t j = next; foresees && j < next + band; j++)
            __builtin_prefetch(from + j * from_row + outer.extent * bytes - 1, 0, 2);
        for (int64_t row = 0; row < outer.extent; row += side) {
            int64_t i = size_min(row, outer.extent - side);
            if (foresees) {
                const char *ahead = from + (next + row % band) * from_row + row / band * CACHE_LINE;
                for (int64_t k = 0; k < side; k++) {
                    __builtin_prefetch(ahead + k * from_row, 0, 2);
                    __builtin_prefetch(to + (i + k) * to_row + end * bytes + CACHE_LINE - 1, 1);
                }
            }
            for (int64_t column = first; column < end; column += width) {
                int64_t j = size_min(column, inner.extent - width);
                turn_block(size, TURN_WIDE, to + i * to_row + j * bytes, to_row,
                           from + j * from_row + i * bytes, from_row);
            }
        }
    }
}

SCALAR_INLINE void transpose(size_t size, char *to, const char *from, struct copy_axis outer,
                             struct copy_axis inner)
{
    const int64_t longer_side = sizeof(slots) / size;
    if (inner.extent >= longer_side)
        turn_bands(size, to, from, outer, inner);
    else if (outer.extent >= longer_side)
        turn_blocks(size, TURN_TALL, to, from, outer, inner);
    else
        turn_blocks(size, TURN_SQUARE, to, from, outer, inner);
}

/* Copies each run as its first and its last `piece` bytes, which overlap. */
SCALAR_INLINE void copy_ends(size_t piece, char *to, const char *from, struct copy_axis runs,
                             size_t length)
{
    for (int64_t i = 0; i < runs.extent; i++, to += runs.to, from += runs.from) {
        memcpy(to, from, piece);
        memcpy(to + length - piece, from + length - piece, piece);
    }
}

static void copy_lines(char *to, const char *from, struct copy_axis runs, size_t length)
{
    for (int64_t i = 0; i < runs.extent; i++, to += runs.to, from += runs.from) {
        UNROLLED for (size_t at = 0; at < SHORT_RUN - CACHE_LINE;
                      at += CACHE_LINE) if (at + CACHE_LINE < length)
            memcpy(to + at, from + at, CACHE_LINE);
        memcpy(to + length - CACHE_LINE, from + length - CACHE_LINE, CACHE_LINE);
    }
}

/* Runs of 2 to SHORT_RUN bytes, for which a call costs as much as the copy. Strides count bytes. */
static void copy_short_runs(char *to, const char *from, struct copy_axis runs, size_t length)
{
    if (length > CACHE_LINE)
        copy_lines(to, from, runs, length);
    else if (length > 32)
        copy_ends(32, to, from, runs, length);
    else if (length > 16)
        copy_ends(16, to, from, runs, length);
    else if (length > 8)
        copy_ends(8, to, from, runs, length);
    else if (length > 4)
        copy_ends(4, to, from, runs, length);
    else
        copy_ends(2, to, from, runs, length);
}

SCALAR_INLINE void copy_matrix(size_t size, char *to, const char *from, struct copy_axis outer,
                               struct copy_axis inner)
{
    const int64_t bytes = (int64_t)size;
    bool crossed = inner.to == 1 && outer.from == 1 && outer.extent > 1;
    if (crossed && inner.extent <= FEW && outer.to == inner.extent) {
        weave_few(size, to, from, inner.extent, inner.from, outer.extent, false);
    } else if (crossed && outer.extent <= FEW && inner.from == outer.extent) {
        weave_few(size, to, from, outer.extent, outer.to, inner.extent, true);
    } else if (crossed && inner.from != 0 &&
               size_min(inner.extent, outer.extent) * bytes >= LANE_SIZE) {
        transpose(size, to, from, outer, inner);
    } else if (inner.to == 1 && inner.from == 1 && inner.extent > 1 &&
               inner.extent * bytes <= SHORT_RUN) {
        struct copy_axis runs = {outer.extent, outer.to * bytes, outer.from * bytes};
        copy_short_runs(to, from, runs, (size_t)inner.extent * size);
    } else {
        bool swap = inner.extent < LANE_SIZE && outer.extent > inner.extent;
        struct copy_axis across = swap ? inner : outer, along = swap ? outer : inner;
        for (int64_t i = 0; i < across.extent; i++)
            copy_run(size, to + i * across.to * bytes, from + i * across.from * bytes, along);
    }
}

SCALAR_INLINE void move_pair(size_t size, char *to, int64_t i, const char *from, int64_t j,
                             struct copy_axis parts)
{
    move(size, to, i, from, j);
    move(size, to, i + parts.to, from, j + parts.from);
}

/* Bands of the source's rows go side by side, and the processor is told of a later one. */
SCALAR_INLINE void gather_pairs(size_t size, char *to, const char *from, struct copy_axis outer,
                                struct copy_axis inner, struct copy_axis parts)
{
    const int64_t bytes = (int64_t)size, in_line = CACHE_LINE / (2 * bytes);
    for (int64_t column = 0; column < inner.extent; column += PAIR_BAND) {
        int64_t first = size_min(column, inner.extent - PAIR_BAND);
        int64_t ahead = size_min(first + LEAD_LINES * PAIR_BAND, inner.extent - PAIR_BAND);
        for (int64_t i = 0; i < outer.extent; i++) {
            for (int64_t j = 0; (i % in_line == 0 || i == outer.extent - 1) && j < PAIR_BAND; j++)
                __builtin_prefetch(from + (i * outer.from + (ahead + j) * inner.from) * bytes, 0,
                                   2);
            UNROLLED for (int64_t j = first; j < first + PAIR_BAND; j++)
                move_pair(size, to, i * outer.to + j * inner.to, from,
                          i * outer.from + j * inner.from, parts);
        }
    }
}

/* The same for the destination's rows. */
SCALAR_INLINE void scatter_pairs(size_t size, char *to, const char *from, struct copy_axis outer,
                                 struct copy_axis inner, struct copy_axis parts)
{
    const int64_t bytes = (int64_t)size, in_line = CACHE_LINE / (2 * bytes);
    for (int64_t row = 0; row < outer.extent; row += PAIR_BAND) {
        int64_t first = size_min(row, outer.extent - PAIR_BAND);
        int64_t ahead = size_min(first + 2 * PAIR_BAND, outer.extent - PAIR_BAND);
        for (int64_t j = 0; j < inner.extent; j++) {
            for (int64_t i = 0; (j % in_line == 0 || j == inner.extent - 1) && i < PAIR_BAND; i++)
                __builtin_prefetch(to + ((ahead + i) * outer.to + j * inner.to) * bytes, 1, 2);
            UNROLLED for (int64_t i = first; i < first + PAIR_BAND; i++)
                move_pair(size, to, i * outer.to + j * inner.to, from,
                          i * outer.from + j * inner.from, parts);
        }
    }
}

SCALAR_INLINE void turn_pairs(size_t size, char *to, const char *from, struct copy_axis outer,
                              struct copy_axis inner, struct copy_axis parts)
{
    if (parts.from != 1)
        scatter_pairs(size, to, from, outer, inner, parts);
    else if (parts.to == 1)
        gather_pairs(size, to, from, outer, inner, (struct copy_axis){2, 1, 1});
    else
        gather_pairs(size, to, from, outer, inner, parts);
}

static void pairs_4(void *to, const void *from, struct copy_axis outer, struct copy_axis inner,
                    struct copy_axis parts)
{
    turn_pairs(sizeof(float), to, from, outer, inner, parts);
}

static void pairs_8(void *to, const void *from, struct copy_axis outer, struct copy_axis inner,
                    struct copy_axis parts)
{
    turn_pairs(sizeof(double), to, from, outer, inner, parts);
}

static void count_from(int64_t *to, int64_t first, int64_t step, size_t count)
{
    uint64_t value = (uint64_t)first;
    for (size_t i = 0; i < count; i++, value += (uint64_t)step)
        to[i] = (int64_t)value;
}

/* clang-format off */
#define DEFINE_COPIES(size)                                                          \
    static void matrix_##size(void *to, const void *from, struct copy_axis outer,    \
                              struct copy_axis inner) {                              \
        copy_matrix(size, to, from, outer, inner);                                   \
    }                                                                                \
    static void fill_##size(void *to, const void *element, size_t count) {           \
        fill(size, to, element, count);                                              \
    }

DEFINE_COPIES(1)
DEFINE_COPIES(2)
DEFINE_COPIES(4)
DEFINE_COPIES(8)

const struct copy_kernels KERNEL_TABLE(copy_kernels) = {
    .matrix = {matrix_1, matrix_2, matrix_4, matrix_8},
    .fill = {fill_1, fill_2, fill_4, fill_8},
    .pairs = {[2] = pairs_4, [3] = pairs_8},
    .count_from = count_from,
};
/* clang-format on */
