/* One loop over the lists for each row of the reductions and of the scans. */
#include "cpu/lists.h"

#include "scalar/lists.h"

/* From this length on, a list is worth the call of a vector kernel. */
enum { LONG_LIST = 128, STACK_DEPTH = 64 };

struct folder {
    struct state (*fold_short)(const void *values, int count);
    struct state (*combine)(struct state p, struct state q);
    const struct fold_kernels *vectors; /* NULL for complex numbers, which they take apart */
    size_t size;
};

static struct state fold_run(const struct folder *folder, const char *values, int64_t length)
{
    if (length <= SHORT_LIST)
        return folder->fold_short(values, (int)length);
    uint64_t words[STATE_WORDS_MAX] = {0};
    folder->vectors->rows(words, (struct planes){(void *)values, NULL}, 1, (size_t)length, 0);
    return state_of(words[0], words[1], words[2], words[3]);
}

/* Subtrees wait on a stack for their right siblings, as the digits of a binary counter do. */
static struct state fold_long(const struct folder *folder, const char *values, int64_t length)
{
    int64_t step = folder->vectors && length >= LONG_LIST ? FOLD_LENGTH_MAX : SHORT_LIST;
    struct state stack[STACK_DEPTH], state = {0};
    int depth = 0;
    for (int64_t run = 0, at = 0; at < length; run++, at += step) {
        bool last = length - at <= step;
        state = fold_run(folder, values + (size_t)at * folder->size, last ? length - at : step);
        for (int64_t carry = run; depth > 0 && (last || carry % 2 == 1); carry /= 2)
            state = folder->combine(stack[--depth], state);
        stack[depth++] = state;
    }
    return state;
}

/* clang-format off */
#define DEFINE_REDUCE(REDUCER, name, T, R, words, how)                               \
    static struct state fold_short_##name##_##T(const void *values, int count) {     \
        return name##_short_##T(values, count);                                      \
    }                                                                                \
    static struct state join_##name##_##T(struct state p, struct state q) {          \
        return combine_##how(p, q);                                                  \
    }                                                                                \
    static unsigned reduce_##name##_##T(const struct fold_kernels *vectors,          \
                                        const struct batch *batch) {                 \
        const scalar_##T *values = batch->arrays[BATCH_VALUES];                      \
        const struct folder folder = {fold_short_##name##_##T, join_##name##_##T, vectors, \
                                      sizeof *values};                               \
        const int64_t *offsets = batch->offsets;                                     \
        scalar_##R *result = batch->arrays[BATCH_RESULT];                            \
        word_u64 flags = 0;                                                          \
        for (int64_t i = 0, lists = batch->extent.lists; i < lists; i++) {           \
            int64_t length = offsets[i + 1] - offsets[i];                            \
            result[i] = name##_finish_##T(                                           \
                length <= SHORT_LIST ? name##_short_##T(values, (int)length)         \
                                     : fold_long(&folder, (const char *)values, length), \
                &flags);                                                             \
            values += length;                                                        \
        }                                                                            \
        return (unsigned)flags;                                                      \
    }

#define DEFINE_SCAN(REDUCER, name, T, R, how)                                        \
    static unsigned scan_##name##_##T(const struct batch *batch) {                   \
        const scalar_##T *values = batch->arrays[BATCH_VALUES];                      \
        scalar_##R *result = batch->arrays[BATCH_RESULT];                            \
        word_u64 flags = 0;                                                          \
        for (int64_t i = 0; i < batch->extent.lists; i++) {                          \
            int64_t length = batch->offsets[i + 1] - batch->offsets[i];              \
            struct state before = {0}, run = {0}, all = {0};                         \
            for (int64_t at = 0; at < length; at++) {                                \
                struct state next = name##_lift_##T(*values++);                      \
                before = at % SCAN_RUN == 0 ? all : before;                          \
                run = at % SCAN_RUN == 0 ? next : combine_##how(run, next);          \
                all = at < SCAN_RUN ? run : combine_##how(before, run);              \
                *result++ = name##_prefix_##T(all, &flags);                          \
            }                                                                        \
        }                                                                            \
        return (unsigned)flags;                                                      \
    }

#define REDUCE_ENTRY(REDUCER, name, T, ...) [REDUCE_##REDUCER][DTYPE_OF_##T] = reduce_##name##_##T,
#define SCAN_ENTRY(REDUCER, name, T, ...) [REDUCE_##REDUCER][DTYPE_OF_##T] = scan_##name##_##T,

EACH_REDUCTION(DEFINE_REDUCE)
EACH_SCAN(DEFINE_SCAN)
/* clang-format on */

unsigned lists_reduce(const struct kernels *kernels, const struct primitive *primitive,
                      const struct batch *batch)
{
    static unsigned (*const loops[REDUCER_COUNT][DTYPE_COUNT])(
        const struct fold_kernels *, const struct batch *) = {EACH_REDUCTION(REDUCE_ENTRY)};
    const struct fold_kernels *vectors = &kernels->folds->of[primitive->reducer][primitive->dtype];
    return loops[primitive->reducer][primitive->dtype](
        dtype_is_complex(primitive->dtype) ? NULL : vectors, batch);
}

unsigned lists_scan(const struct primitive *primitive, const struct batch *batch)
{
    static unsigned (*const loops[REDUCER_COUNT][DTYPE_COUNT])(const struct batch *) = {
        EACH_SCAN(SCAN_ENTRY)};
    return loops[primitive->reducer][primitive->dtype](batch);
}
