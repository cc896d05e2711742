/* Stable sorts, chosen by the length of the list: ranking, merging, radix and counting. */
#include "cpu/sort.h"

#include "base/sizes.h"

enum { RANKED_RUN = 16, RADIX_LENGTH = 1024, DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

/* Counting the items that go before each one takes no branch that the data decides. */
static void rank(struct sort_item *to, const struct sort_item *from, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t place = 0;
        for (int64_t j = 0; j < count; j++)
            place += (from[j].key < from[i].key) | ((from[j].key == from[i].key) & (j < i));
        to[place] = from[i];
    }
}

static void merge(struct sort_item *to, const struct sort_item *from, int64_t middle, int64_t end)
{
    int64_t left = 0, right = middle;
    while (left < middle && right < end) {
        bool takes_right = from[right].key < from[left].key;
        *to++ = from[takes_right ? right : left];
        right += takes_right;
        left += !takes_right;
    }
    to = mempcpy(to, from + left, (size_t)(middle - left) * sizeof *to);
    memcpy(to, from + right, (size_t)(end - right) * sizeof *to);
}

static void exchange(struct sort_item **a, struct sort_item **b)
{
    struct sort_item *kept = *a;
    *a = *b;
    *b = kept;
}

/* These two return whichever of the buffers holds the result. */
static struct sort_item *merge_sort(struct sort_item *from, struct sort_item *to, int64_t count)
{
    for (int64_t at = 0; at < count; at += RANKED_RUN)
        rank(to + at, from + at, size_min(RANKED_RUN, count - at));
    for (int64_t width = RANKED_RUN; width < count; width *= 2) {
        exchange(&from, &to);
        for (int64_t at = 0; at < count; at += 2 * width)
            merge(to + at, from + at, size_min(width, count - at), size_min(2 * width, count - at));
    }
    return to;
}

static void counts_to_starts(int64_t *counts, int64_t length)
{
    for (int64_t i = 0, end = 0; i < length; i++) {
        end += counts[i];
        counts[i] = end - counts[i];
    }
}

/* Only the digits in which the keys differ get a pass. */
static struct sort_item *radix_sort(struct sort_item *from, struct sort_item *to, int64_t count)
{
    int64_t lowest = from[0].key;
    uint64_t varying = 0;
    for (int64_t i = 1; i < count; i++)
        lowest = size_min(lowest, from[i].key);
    for (int64_t i = 0; i < count; i++)
        varying |= (uint64_t)from[i].key - (uint64_t)lowest;
    for (int shift = 0; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        shift += __builtin_ctzll(varying >> shift);
        int64_t starts[DIGITS] = {0};
        for (int64_t i = 0; i < count; i++)
            starts[((uint64_t)from[i].key - (uint64_t)lowest) >> shift & (DIGITS - 1)]++;
        counts_to_starts(starts, DIGITS);
        for (int64_t i = 0; i < count; i++)
            to[starts[((uint64_t)from[i].key - (uint64_t)lowest) >> shift & (DIGITS - 1)]++] =
                from[i];
        exchange(&from, &to);
    }
    return from;
}

static const struct sort_item *sort_items(struct sort_item *items, int64_t count)
{
    return (count < RADIX_LENGTH ? merge_sort : radix_sort)(items, items + count, count);
}

/* Orders a long list of integers within DIGITS of the first in two passes, without items.
 * Returns false, having done nothing, for any other list. */
static bool count_positions(const int64_t *values, int64_t count, int64_t *positions)
{
    if (count < RADIX_LENGTH)
        return false;
    int64_t starts[2 * DIGITS] = {0};
    uint64_t lowest = (uint64_t)values[0] - DIGITS;
    if (values[0] < INT64_MIN + DIGITS || values[0] > INT64_MAX - DIGITS)
        return false;
    for (int64_t i = 0; i < count; i++) {
        if ((uint64_t)values[i] - lowest >= COUNT_OF(starts))
            return false;
        starts[(uint64_t)values[i] - lowest]++;
    }
    counts_to_starts(starts, COUNT_OF(starts));
    for (int64_t i = 0; i < count; i++)
        positions[starts[(uint64_t)values[i] - lowest]++] = i;
    return true;
}

/* clang-format off */
#define DEFINE_SORT(T)                                                               \
    static void sort_##T(const struct primitive *primitive, const struct batch *batch, \
                         struct sort_item *items) {                                  \
        const scalar_##T *values = batch->arrays[BATCH_VALUES];                      \
        scalar_##T *sorted = batch->arrays[BATCH_RESULT];                            \
        int64_t *positions = batch->arrays[BATCH_RESULT];                            \
        for (int64_t list = 0; list < batch->extent.lists; list++) {                 \
            int64_t first = batch->offsets[list] - batch->offsets[0];                \
            int64_t count = batch->offsets[list + 1] - batch->offsets[list];         \
            if (primitive->kind == PRIMITIVE_ARGSORT && primitive->dtype == DTYPE_I64 && \
                !primitive->descending &&                                            \
                count_positions((const int64_t *)batch->arrays[BATCH_VALUES] + first, count, \
                                positions + first))                                  \
                continue;                                                            \
            for (int64_t i = 0; i < count; i++)                                      \
                items[i] = (struct sort_item){T##_sort_key(values[first + i], primitive->descending), i}; \
            const struct sort_item *order = sort_items(items, count);                \
            for (int64_t i = 0; i < count; i++) {                                    \
                if (primitive->kind == PRIMITIVE_SORT)                               \
                    sorted[first + i] = values[first + order[i].position];           \
                else                                                                 \
                    positions[first + i] = order[i].position;                        \
            }                                                                        \
        }                                                                            \
    }

#define SORT_IF_IT_IS(T) \
    if (primitive->dtype == (enum dtype)DTYPE_OF_##T) sort_##T(primitive, batch, items);

EACH_SORTED(DEFINE_SORT)
/* clang-format on */

void sort_lists(const struct primitive *primitive, const struct batch *batch,
                struct sort_item *items)
{
    EACH_SORTED(SORT_IF_IT_IS)
}
