/* A quicksort of keys in vector registers. A long span is split in place, one that fits the cache
 * from one of two buffers to the other, and short spans end in a bitonic network. Leaving out the
 * spans that hold no wanted rank makes it a selection. */
#ifndef TENSQ_CPU_KERNELS_QUICKSORT_H
#define TENSQ_CPU_KERNELS_QUICKSORT_H

#include "base/threads.h"
#include "cpu/kernels/key_vector.h"
#include "cpu/order_kernels.h"

enum {
    NETWORK_LEVELS = 3,
    NETWORK_REGISTERS = 1 << NETWORK_LEVELS,
    LANE_LEVELS_MAX = 4,
    WELL_SAMPLED_SPAN = 1 << 12,
    CACHED_SPAN = 1 << 15,
    SHARED_SPAN = 1 << 17, /* worth a thread */
    SPLIT_RUN =
        64 * sizeof(key_vector) /* bytes that a split in place reads from one end at a time */
};

/* The last steps of a merge: those between the slots of one register, of `levels` bits. */
SCALAR_INLINE key_vector merge_slots(key_vector v, int levels, size_t size)
{
    (void)size;
    UNROLLED
    for (int level = LANE_LEVELS_MAX - 1; level >= 0; level--)
        if (level < levels && 1U << level < VECTOR_SLOTS)
            v = vector_exchange(v, 1U << level, 1U << level, size);
    return v;
}

SCALAR_INLINE key_vector sort_slots(key_vector v, size_t size)
{
    UNROLLED
    for (int level = 0; level < LANE_LEVELS_MAX; level++)
        if (1U << level < VECTOR_SLOTS)
            v = merge_slots(vector_exchange(v, (2U << level) - 1, 1U << level, size), level, size);
    return v;
}

/* Merges each two neighbouring sorted runs of `run` registers. Registers from `used` on would hold
 * only the highest key, so no step needs them. */
SCALAR_INLINE void merge_registers(key_vector *v, int used, int run, size_t size)
{
    UNROLLED
    for (int i = 0; i < used; i++) {
        if (i & run) {
            key_vector *low = &v[i ^ (2 * run - 1)];
            v[i] = vector_swap(v[i], (unsigned)VECTOR_SLOTS - 1, size);
            vector_order(low, &v[i], size);
        }
    }
    UNROLLED
    for (int level = NETWORK_LEVELS - 2; level >= 0; level--) {
        UNROLLED
        for (int i = 0; i < used; i++)
            if (1 << level < run && i >> level & 1)
                vector_order(&v[i - (1 << level)], &v[i], size);
    }
    UNROLLED
    for (int i = 0; i < used; i++)
        if (((i | run) & -run) < used)
            v[i] = merge_slots(v[i], LANE_LEVELS_MAX, size);
}

SCALAR_INLINE void sort_in_registers(char *to, const char *from, size_t count, int used,
                                     size_t size)
{
    key_vector v[NETWORK_REGISTERS];
    size_t step = VECTOR_SLOTS * size;
    int64_t last = (int64_t)(count - (size_t)(used - 1) * VECTOR_SLOTS);
    UNROLLED
    for (int i = 0; i < used; i++)
        v[i] = sort_slots(
            vector_load(from + (size_t)i * step, i < used - 1 ? (int64_t)VECTOR_SLOTS : last, size),
            size);
    UNROLLED
    for (int level = 0; level < NETWORK_LEVELS; level++)
        merge_registers(v, used, 1 << level, size);
    UNROLLED
    for (int i = 0; i < used; i++)
        vector_store(to + (size_t)i * step, v[i], i < used - 1 ? (int64_t)VECTOR_SLOTS : last,
                     size);
}

SCALAR_INLINE void sort_short_as(char *to, const char *from, size_t count, size_t size)
{
    size_t needed = (count + VECTOR_SLOTS - 1) / VECTOR_SLOTS;
    UNROLLED
    for (int used = 1; used <= NETWORK_REGISTERS; used++)
        if (needed == (size_t)used)
            sort_in_registers(to, from, count, used, size);
}

/* Sorts keys that fit in NETWORK_REGISTERS. `to` may be `from`. */
SCALAR_RARE void sort_short(char *to, const char *from, size_t count, size_t size)
{
    if (KEYS_ARE_WIDE)
        sort_short_as(to, from, count, sizeof(int64_t));
    else
        sort_short_as(to, from, count, sizeof(int32_t));
}

/* Copies the keys below the pivot to the front, and the others to the back. Returns the number of
 * the former. The odd ones go first, so that the room left is always whole registers. */
SCALAR_INLINE size_t split_keys(char *to, const char *from, size_t count, int64_t pivot,
                                size_t size)
{
    char *front = to, *back = to + count * size;
    key_vector bound = vector_of(pivot, size);
    size_t odd = count % VECTOR_SLOTS;
    if (odd > 0) {
        /* The other slots land between the two kinds, and so count for neither end. */
        key_vector v = vector_load(from, VECTOR_SLOTS, size);
        unsigned others = (1U << VECTOR_SLOTS) - (1U << odd);
        unsigned below = vector_below(v, bound, size) & ~others;
        vector_split(v, below | others, front, back, size);
        front += VECTOR_COUNT(below) * size;
        back -= (odd - VECTOR_COUNT(below)) * size;
    }
    for (size_t i = odd; i < count; i += VECTOR_SLOTS) {
        key_vector v = vector_load(from + i * size, VECTOR_SLOTS, size);
        unsigned below = vector_below(v, bound, size);
        vector_split(v, below, front, back, size);
        front += VECTOR_COUNT(below) * size;
        back -= (VECTOR_SLOTS - VECTOR_COUNT(below)) * size;
    }
    return (size_t)(front - to) / size;
}

/* The same in place. The first and the last run are set aside, and each further one is read from
 * the end that has less room, so that no store reaches a key that is yet to be read. */
SCALAR_INLINE size_t split_in_place_as(char *keys, size_t count, int64_t pivot, size_t size)
{
    _Alignas(sizeof(key_vector)) char aside[3 * SPLIT_RUN];
    char *front = keys, *back = keys + count * size;
    const char *left = front + SPLIT_RUN, *right = back - SPLIT_RUN;
    key_vector bound = vector_of(pivot, size);
    memcpy(aside, front, SPLIT_RUN);
    memcpy(aside + SPLIT_RUN, right, SPLIT_RUN);
    while (right - left >= SPLIT_RUN) {
        bool is_left = left - front <= back - right;
        ptrdiff_t step = (ptrdiff_t)(VECTOR_SLOTS * size) * (is_left ? 1 : -1);
        const char *from = is_left ? left : right + step;
        left += is_left ? SPLIT_RUN : 0;
        right -= is_left ? 0 : SPLIT_RUN;
        for (size_t i = 0; i < SPLIT_RUN / (VECTOR_SLOTS * size); i++, from += step) {
            __builtin_prefetch(from + (is_left ? SPLIT_RUN : -SPLIT_RUN));
            key_vector v = vector_load(from, VECTOR_SLOTS, size);
            unsigned below = vector_below(v, bound, size);
            vector_split(v, below, front, back, size);
            front += VECTOR_COUNT(below) * size;
            back -= (VECTOR_SLOTS - VECTOR_COUNT(below)) * size;
        }
    }
    memcpy(aside + 2 * (size_t)SPLIT_RUN, left, (size_t)(right - left));
    return (size_t)(front - keys) / size +
           split_keys(front, aside, (size_t)(back - front) / size, pivot, size);
}

/* Not inlined, as its buffer would be in every frame of the recursion. */
SCALAR_RARE size_t split_in_place(char *keys, size_t count, int64_t pivot, size_t size)
{
    return KEYS_ARE_WIDE ? split_in_place_as(keys, count, pivot, sizeof(int64_t))
                         : split_in_place_as(keys, count, pivot, sizeof(int32_t));
}

SCALAR_INLINE int64_t middle_of_three(const char *keys, size_t first, size_t step, size_t size)
{
    int64_t a = key_at(keys, first, size), b = key_at(keys, first + step, size);
    return size_clamp(key_at(keys, first + 2 * step, size), size_min(a, b), size_max(a, b));
}

SCALAR_INLINE int64_t sampled_pivot(const char *keys, size_t count, size_t size)
{
    int64_t wide[NETWORK_REGISTERS * sizeof(key_vector) / sizeof(int64_t)];
    int32_t narrow[NETWORK_REGISTERS * sizeof(key_vector) / sizeof(int32_t)];
    char *middles = KEYS_ARE_WIDE ? (char *)wide : (char *)narrow;
    bool is_short = count < WELL_SAMPLED_SPAN;
    size_t taken = is_short ? 3 : NETWORK_REGISTERS * VECTOR_SLOTS / 2 + 1;
    size_t step = is_short ? count / 9 : count / (3 * (NETWORK_REGISTERS * VECTOR_SLOTS / 2 + 1));
    for (size_t i = 0; i < taken; i++)
        key_put(middles, i, middle_of_three(keys, 3 * i * step + step / 2, step, size), size);
    if (is_short)
        return middle_of_three(middles, 0, 1, size);
    sort_short(middles, middles, taken, size);
    return key_at(middles, taken / 2, size);
}

/* Halves the range of the keys, so that no input needs more further splits than a key has bits. */
SCALAR_INLINE int64_t halving_pivot(const char *keys, size_t count, size_t size)
{
    int64_t lowest = key_at(keys, 0, size), highest = lowest;
    for (size_t i = 1; i < count; i++) {
        lowest = size_min(lowest, key_at(keys, i, size));
        highest = size_max(highest, key_at(keys, i, size));
    }
    return highest - (int64_t)(((uint64_t)highest - (uint64_t)lowest) / 2);
}

/* Keys that have yet to be arranged. They belong at `home`, and are there or at `other`. */
struct key_span {
    char *home, *other;
    size_t first, count; /* in the whole list */
    bool is_away;
    int patience; /* splits left by sampled pivots */
    int threads;
    const int64_t *ranks, *ranks_end;
    size_t size;
};

/* Takes the first `count` keys off a span. The parts of a long one use the same `other` in turn. */
SCALAR_INLINE struct key_span span_take(struct key_span *span, size_t count)
{
    struct key_span front = *span;
    front.count = count;
    span->home += count * span->size;
    span->other += span->count > CACHED_SPAN ? 0 : count * span->size;
    span->first += count;
    span->count -= count;
    while (span->ranks && span->ranks != span->ranks_end && (size_t)*span->ranks < span->first)
        span->ranks++;
    front.ranks_end = span->ranks;
    return front;
}

SCALAR_INLINE size_t span_split(struct key_span *span, int64_t pivot, size_t size)
{
    if (span->count > CACHED_SPAN)
        return split_in_place(span->home, span->count, pivot, size);
    span->is_away = !span->is_away;
    return span->is_away ? split_keys(span->other, span->home, span->count, pivot, size)
                         : split_keys(span->home, span->other, span->count, pivot, size);
}

/* For a span with nothing below the pivot: settles the keys that equal it. */
SCALAR_INLINE void span_settle(struct key_span *span, int64_t pivot, size_t size)
{
    size_t equal = pivot == key_highest(size) ? span->count : span_split(span, pivot + 1, size);
    struct key_span settled = span_take(span, equal);
    for (size_t i = 0; i < equal; i++)
        key_put(settled.home, i, pivot, size);
}

static void arrange_span(void *spans, int index);

SCALAR_INLINE void arrange_as(struct key_span span, size_t size)
{
    while (!span.ranks || span.ranks != span.ranks_end) {
        const char *keys = span.is_away ? span.other : span.home;
        if (span.count <= NETWORK_REGISTERS * VECTOR_SLOTS) {
            sort_short(span.home, keys, span.count, size);
            return;
        }
        int64_t pivot = span.patience-- > 0 ? sampled_pivot(keys, span.count, size)
                                            : halving_pivot(keys, span.count, size);
        size_t lower = span_split(&span, pivot, size);
        if (lower == 0) {
            span_settle(&span, pivot, size);
            continue;
        }
        struct key_span front = span_take(&span, lower);
        if (span.threads > 1 && lower >= SHARED_SPAN && span.count >= SHARED_SPAN) {
            span.other += lower * size;
            front.threads = span.threads / 2;
            span.threads -= front.threads;
            threads_run(2, arrange_span, (struct key_span[]){front, span});
            return;
        }
        arrange_span(&front, 0);
    }
}

static void arrange_span(void *spans, int index)
{
    const struct key_span *span = (const struct key_span *)spans + index;
    if (span->size == sizeof(int64_t))
        arrange_as(*span, sizeof(int64_t));
    else
        arrange_as(*span, sizeof(int32_t));
}

SCALAR_INLINE int bits_of(uint64_t number)
{
    return number == 0 ? 0 : 64 - __builtin_clzll(number);
}

/* As `arrange` in struct key_kernels. */
SCALAR_INLINE void arrange_keys(const struct key_list *list, const int64_t *ranks,
                                size_t rank_count, size_t size)
{
    if (list->count <= NETWORK_REGISTERS * VECTOR_SLOTS)
        sort_short(list->keys, list->keys, list->count, size);
    else
        arrange_span(&(struct key_span){list->keys, list->spare, 0, list->count, false,
                                        2 * bits_of(list->count), list->threads, ranks,
                                        ranks ? ranks + rank_count : NULL, size},
                     0);
}

#endif
