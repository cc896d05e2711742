/* One loop for each row of the scans, in the order that scalar/scan.h sets. */
#include "cpu/scan.h"

#include "scalar/scan.h"

/* clang-format off */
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

#define SCAN_ENTRY(REDUCER, name, T, ...) [REDUCE_##REDUCER][DTYPE_OF_##T] = scan_##name##_##T,

EACH_SCAN(DEFINE_SCAN)
/* clang-format on */

unsigned scan_lists(const struct primitive *primitive, const struct batch *batch)
{
    static unsigned (*const loops[REDUCER_COUNT][DTYPE_COUNT])(const struct batch *) = {
        EACH_SCAN(SCAN_ENTRY)};
    return loops[primitive->reducer][primitive->dtype](batch);
}
