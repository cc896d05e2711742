/* The loops that move elements: strided matrices, fills and counting. They are written once over
 * the element size, and inlined for each. */
#include "cpu/kernels.h"

enum {
    FEW = 4,  /* axes up to this long get loops with a constant length, which vectorise */
    BLOCK = 4 /* a transpose turns blocks of this many rows and columns in registers */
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
    NO_OVERLAP
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j < few; j++)
            move(size, to, apart ? j * gap + i : i * few + j, from,
                 apart ? i * few + j : j * gap + i);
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

/* clang-format off */
#define DEFINE_TURN(bits)                                                            \
    SCALAR_INLINE void turn_##bits(char *to, int64_t to_row, const char *from, int64_t from_row) { \
        typedef uint##bits##_t row __attribute__((vector_size(BLOCK * bits / 8)));   \
        row in[BLOCK], out[BLOCK];                                                   \
        for (int i = 0; i < BLOCK; i++)                                              \
            memcpy(&in[i], from + i * from_row, sizeof(row));                        \
        for (int pass = 0; pass < 2; pass++) {                                       \
            out[0] = __builtin_shufflevector(in[0], in[2], 0, 4, 1, 5);              \
            out[1] = __builtin_shufflevector(in[0], in[2], 2, 6, 3, 7);              \
            out[2] = __builtin_shufflevector(in[1], in[3], 0, 4, 1, 5);              \
            out[3] = __builtin_shufflevector(in[1], in[3], 2, 6, 3, 7);              \
            for (int i = 0; i < BLOCK; i++)                                          \
                in[i] = out[i];                                                      \
        }                                                                            \
        for (int i = 0; i < BLOCK; i++)                                              \
            memcpy(to + i * to_row, &out[i], sizeof(row));                           \
    }

DEFINE_TURN(8)
DEFINE_TURN(16)
DEFINE_TURN(32)
DEFINE_TURN(64)
/* clang-format on */

SCALAR_INLINE void turn(size_t size, char *to, int64_t to_row, const char *from, int64_t from_row)
{
    if (size == sizeof(uint8_t))
        turn_8(to, to_row, from, from_row);
    else if (size == sizeof(uint16_t))
        turn_16(to, to_row, from, from_row);
    else if (size == sizeof(uint32_t))
        turn_32(to, to_row, from, from_row);
    else
        turn_64(to, to_row, from, from_row);
}

/* `outer` is contiguous in the source and `inner` in the destination. Works through bands of the
 * source's rows that fill one cache line of each row of the destination. The rows of the next band
 * are too far apart for the processor to foresee, so it is told. */
SCALAR_INLINE void transpose(size_t size, char *to, const char *from, struct copy_axis outer,
                             struct copy_axis inner)
{
    enum { LINE = 64 };
    const int64_t bytes = (int64_t)size, band = LINE / bytes;
    const int64_t to_row = outer.to * bytes, from_row = inner.from * bytes;
    int64_t rows = outer.extent / BLOCK * BLOCK, columns = inner.extent / BLOCK * BLOCK;
    for (int64_t first = 0; first < columns; first += band) {
        int64_t end = first + band < columns ? first + band : columns;
        for (int64_t i = 0; i < rows; i += BLOCK) {
            for (int64_t j = end; i % band == 0 && j < end + band && j < columns; j++)
                __builtin_prefetch(from + j * from_row + i * bytes);
            for (int64_t j = first; j < end; j += BLOCK)
                turn(size, to + i * to_row + j * bytes, to_row, from + j * from_row + i * bytes,
                     from_row);
        }
        for (int64_t i = rows; i < outer.extent; i++)
            move_run(size, to + i * to_row + first * bytes, 1, from + first * from_row + i * bytes,
                     inner.from, end - first);
    }
    for (int64_t j = columns; j < inner.extent; j++)
        move_run(size, to + j * bytes, outer.to, from + j * from_row, 1, outer.extent);
}

SCALAR_INLINE void copy_matrix(size_t size, char *to, const char *from, struct copy_axis outer,
                               struct copy_axis inner)
{
    bool crossed = inner.to == 1 && outer.from == 1 && outer.extent > 1;
    if (crossed && inner.extent <= FEW && outer.to == inner.extent) {
        weave_few(size, to, from, inner.extent, inner.from, outer.extent, false);
    } else if (crossed && outer.extent <= FEW && inner.from == outer.extent) {
        weave_few(size, to, from, outer.extent, outer.to, inner.extent, true);
    } else if (crossed && inner.from != 0) {
        transpose(size, to, from, outer, inner);
    } else {
        bool swap = inner.extent <= 2 * FEW && outer.extent > inner.extent;
        struct copy_axis across = swap ? inner : outer, along = swap ? outer : inner;
        for (int64_t i = 0; i < across.extent; i++)
            copy_run(size, to + i * across.to * (int64_t)size,
                     from + i * across.from * (int64_t)size, along);
    }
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
    .count_from = count_from,
};
/* clang-format on */
