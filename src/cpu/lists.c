/* A loop over one short list spends its time on mispredicted branches. So short lists wait in
 * bins by length, and those of a bin are transposed and folded side by side, like columns. */
#include "cpu/lists.h"

#include "base/sizes.h"

enum {
    SHORT_LENGTH = 32,
    COLUMNS_MAX = 64,
    PLANE_ELEMENTS = SHORT_LENGTH * COLUMNS_MAX,
    STACK_DEPTH = 64
};

/* Lists of one length that wait to be folded. */
struct bin {
    size_t count;
    int64_t lists[COLUMNS_MAX];
    const char *values[COLUMNS_MAX];
};

struct list_folder {
    const struct fold_kernels *kernels;
    const struct core *core;
    char *results;
    unsigned flags;
    struct bin bins[SHORT_LENGTH + 1];

    /* Two planes each, for the parts of complex numbers. */
    _Alignas(64) uint64_t elements[2][PLANE_ELEMENTS];
    uint64_t finished[2][COLUMNS_MAX];
    uint64_t states[STATE_WORDS_MAX * COLUMNS_MAX];
};

/* Element j of each list becomes row j of a plane. `size` is that of a part of a value. */
SCALAR_INLINE void transpose(char *plane, const char *const *lists, size_t count, size_t length,
                             size_t first, size_t step, size_t size)
{
    for (size_t i = 0; i < count; i++, plane += size) {
        const char *list = lists[i] + first;
#pragma GCC unroll 4
        for (size_t j = 0; j < length; j++)
            memcpy(plane + j * count * size, list + j * step, size);
    }
}

static struct planes take_apart(struct list_folder *f, const char *const *lists, size_t count,
                                size_t length)
{
    size_t size = dtype_size(f->core->dtype);
    char *re = (char *)f->elements[0], *im = (char *)f->elements[1];
    if (size == sizeof(uint8_t))
        transpose(re, lists, count, length, 0, size, sizeof(uint8_t));
    else if (size == sizeof(uint32_t))
        transpose(re, lists, count, length, 0, size, sizeof(uint32_t));
    else
        transpose(re, lists, count, length, 0, size, sizeof(uint64_t));
    if (size > sizeof(uint64_t))
        transpose(im, lists, count, length, sizeof(uint64_t), size, sizeof(uint64_t));
    return (struct planes){re, im};
}

SCALAR_INLINE void scatter(char *to, const int64_t *places, const void *plane, size_t count,
                           size_t step, size_t size)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + (size_t)places[i] * step, (const char *)plane + i * size, size);
}

/* Puts the finished results of these lists in their places. */
static void deliver(struct list_folder *f, const int64_t *places, size_t count)
{
    size_t size = dtype_size(f->core->result);
    char *to = f->results;
    if (size == sizeof(uint8_t))
        scatter(to, places, f->finished[0], count, size, sizeof(uint8_t));
    else if (size == sizeof(uint32_t))
        scatter(to, places, f->finished[0], count, size, sizeof(uint32_t));
    else
        scatter(to, places, f->finished[0], count, size, sizeof(uint64_t));
    if (size > sizeof(uint64_t))
        scatter(to + sizeof(uint64_t), places, f->finished[1], count, size, sizeof(uint64_t));
}

static void finish(struct list_folder *f, size_t count)
{
    f->flags |=
        f->kernels->finish((struct planes){f->finished[0], f->finished[1]}, f->states, count);
}

static void fold_nothing(struct list_folder *f, size_t count)
{
    bool is_product = f->core->reducer == REDUCE_PROD;
    uint64_t one = dtype_is_integer(f->core->result) ? 1 : f64_to_bits(1);
    for (size_t i = 0; i < count; i++) {
        f->finished[0][i] = is_product ? one : 0;
        f->finished[1][i] = 0;
    }
}

static void fold_columns(struct list_folder *f, const struct bin *bin, size_t length)
{
    f->kernels->loops.columns(f->states, take_apart(f, bin->values, bin->count, length), bin->count,
                              length);
    finish(f, bin->count);
}

/* Subtrees wait on a stack for their right siblings, as the digits of a binary counter do. */
static void fold_long(struct list_folder *f, const char *list, int64_t length)
{
    bool is_complex = dtype_is_complex(f->core->dtype);
    int64_t step = is_complex ? PLANE_ELEMENTS : FOLD_LENGTH_MAX;
    uint64_t stack[STACK_DEPTH][STATE_WORDS_MAX];
    int depth = 0;
    for (int64_t run = 0, at = 0; at < length; run++, at += step) {
        const char *values = list + (size_t)at * dtype_size(f->core->dtype);
        size_t count = (size_t)size_min(length - at, step);
        f->kernels->loops.rows(stack[depth++],
                               is_complex ? take_apart(f, &values, 1, count)
                                          : (struct planes){(void *)values, NULL},
                               1, count, 0);
        for (int64_t carry = run; depth > 1 && (length - at <= step || carry % 2 == 1);
             carry /= 2, depth--)
            f->kernels->combine(stack[depth - 2], stack[depth - 1], 1);
    }
    memcpy(f->states, stack[0], sizeof stack[0]);
    finish(f, 1);
}

/* Folds and empties a bin. */
static void fold_bin(struct list_folder *f, int64_t length)
{
    struct bin *bin = &f->bins[length];
    if (length == 0)
        fold_nothing(f, bin->count);
    else
        fold_columns(f, bin, (size_t)length);
    deliver(f, bin->lists, bin->count);
    bin->count = 0;
}

unsigned lists_reduce(const struct core_call *call)
{
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    struct list_folder f;
    f.kernels = &call->kernels->folds->of[core->reducer][core->dtype];
    f.core = core;
    f.results = batch->arrays[BATCH_RESULT];
    f.flags = 0;
    for (int length = 0; length <= SHORT_LENGTH; length++)
        f.bins[length].count = 0;
    const char *values = batch->arrays[BATCH_VALUES];
    size_t size = dtype_size(core->dtype);
    for (int64_t list = 0, lists = batch->extent.lists; list < lists; list++) {
        int64_t length = batch->offsets[list + 1] - batch->offsets[list];
        if (length > SHORT_LENGTH) {
            fold_long(&f, values, length);
            deliver(&f, &(int64_t){list}, 1);
        } else {
            struct bin *bin = &f.bins[length];
            bin->lists[bin->count] = list;
            bin->values[bin->count] = values;
            if (++bin->count == COLUMNS_MAX)
                fold_bin(&f, length);
        }
        values += (size_t)length * size;
    }
    for (int length = 0; length <= SHORT_LENGTH; length++)
        if (f.bins[length].count > 0)
            fold_bin(&f, length);
    return f.flags;
}
