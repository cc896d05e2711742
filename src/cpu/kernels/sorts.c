/* Keys, and stable orders made by sorting keys with their positions packed beneath them. */
#include "bytecode/core.h"
#include "cpu/kernels/quicksort.h"
#include "scalar/order.h"

/* clang-format off */
#define DEFINE_CODING(unused, T)                                                     \
    static bool encode_##T(void *to, const void *from, size_t count, bool descending) { \
        sort_key_##T *keys = to, flip = -(sort_key_##T)descending;                   \
        const word_##T *values = from;                                               \
        word_##T changed = 0;                                                        \
        NO_OVERLAP                                                                   \
        for (size_t i = 0; i < count; i++) {                                         \
            sort_key_##T key = T##_sort_key(values[i]);                              \
            changed |= values[i] ^ T##_of_sort_key(key);                             \
            keys[i] = key ^ flip;                                                    \
        }                                                                            \
        return changed != 0;                                                         \
    }                                                                                \
    static void decode_##T(void *to, const void *from, size_t count, bool descending) { \
        const sort_key_##T *keys = from, flip = -(sort_key_##T)descending;           \
        word_##T *values = to;                                                       \
        NO_OVERLAP                                                                   \
        for (size_t i = 0; i < count; i++)                                           \
            values[i] = T##_of_sort_key(keys[i] ^ flip);                             \
    }

#define DEFINE_RESTORE(unused, T)                                                    \
    static void restore_##T(void *to, const void *from, size_t count, bool descending) { \
        word_##T *sorted = to;                                                       \
        const word_##T *values = from;                                               \
        size_t zero = 0, nan = 0;                                                    \
        for (size_t i = 0; i < count; i++) {                                         \
            zero += descending ? T##_sort_key(values[i]) > 0 : T##_sort_key(values[i]) < 0; \
            nan += !descending && !T##_bits_are_nan(values[i]);                      \
        }                                                                            \
        for (size_t i = 0; i < count; i++) {                                         \
            if (T##_bits_are_nan(values[i]))                                         \
                sorted[nan++] = values[i];                                           \
            else if (T##_sort_key(values[i]) == 0)                                   \
                sorted[zero++] = values[i];                                          \
        }                                                                            \
    }

#define INTEGER_CODING(unused, T) [DTYPE_OF_##T] = {encode_##T, decode_##T, NULL},
#define FLOAT_CODING(unused, T) [DTYPE_OF_##T] = {encode_##T, decode_##T, restore_##T},

EACH_SORTED(DEFINE_CODING, _)
EACH_HALF(DEFINE_RESTORE, _)
EACH_FLOAT(DEFINE_RESTORE, _)
/* clang-format on */

enum { ITEM_BITS = 63, COUNTED_RANGE = 2048, COLUMNS_LEAST = 64, COLUMNS_FOR_EACH = 4 };

/* Orders a whole list whose keys are less than COUNTED_RANGE above the lowest. */
SCALAR_INLINE void order_by_counting(const struct key_list *list, int64_t lowest,
                                     int64_t *positions, size_t size)
{
    size_t starts[COUNTED_RANGE + 1] = {0};
    for (size_t i = 0; i < list->count; i++)
        starts[key_at(list->keys, i, size) - lowest + 1]++;
    for (size_t i = 1; i < COUNTED_RANGE; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < list->count; i++)
        positions[starts[key_at(list->keys, i, size) - lowest]++] = (int64_t)i;
}

static void order_some(const struct key_list *list, int64_t *items, size_t count, size_t size);

/* Puts rising positions in the stable order of their keys; with `all` they are all of the list's,
 * and `items` starts empty. An item keeps as many of a key's high bits as its position leaves room
 * for, and items that tie on these are ordered again. */
SCALAR_INLINE void order_items(const struct key_list *list, int64_t *items, size_t count, bool all,
                               size_t size)
{
    const void *keys = list->keys;
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        lowest = size_min(lowest, key_at(keys, all ? i : (size_t)items[i], size));
        highest = size_max(highest, key_at(keys, all ? i : (size_t)items[i], size));
    }
    uint64_t range = (uint64_t)highest - (uint64_t)lowest;
    if (all && range < COUNTED_RANGE && count >= COUNTED_RANGE) {
        order_by_counting(list, lowest, items, size);
        return;
    }
    int low_bits = bits_of(list->count);
    int dropped = (int)size_max(bits_of(range) + low_bits - ITEM_BITS, 0);
    NO_OVERLAP
    for (size_t i = 0; i < count; i++) {
        size_t position = all ? i : (size_t)items[i];
        uint64_t key = (uint64_t)key_at(keys, position, size) - (uint64_t)lowest;
        items[i] = (int64_t)(key >> dropped << low_bits | position);
    }
    arrange_keys(&(struct key_list){items, count, list->spare, list->threads}, NULL, 0,
                 sizeof(int64_t));
    int64_t mask = (INT64_C(1) << low_bits) - 1;
    for (size_t first = 0, end; dropped > 0 && first < count; first = end) {
        int64_t last_tie = items[first] | mask;
        for (end = first; end < count && items[end] <= last_tie; end++)
            items[end] &= mask;
        if (end - first > 1)
            order_some(list, items + first, end - first, size);
    }
    for (size_t i = 0; dropped == 0 && i < count; i++)
        items[i] &= mask;
}

static void order_some(const struct key_list *list, int64_t *items, size_t count, size_t size)
{
    order_items(list, items, count, false, size);
}

/* A key that at least `wanted` do not exceed, and few more. With the list seen as a matrix, it is
 * that many places up among the lowest keys of the columns. */
SCALAR_INLINE int64_t find_bound(const struct key_list *list, size_t wanted, char *room,
                                 size_t size)
{
    size_t columns = (size_t)size_min(
        (int64_t)list->count,
        size_divide_up((int64_t)wanted * COLUMNS_FOR_EACH, COLUMNS_LEAST) * COLUMNS_LEAST);
    const char *keys = list->keys;
    memcpy(room, keys, columns * size);
    for (size_t row = columns; row + columns <= list->count; row += columns) {
        for (size_t i = 0; i + VECTOR_SLOTS <= columns; i += VECTOR_SLOTS) {
            key_vector low = vector_load(room + i * size, VECTOR_SLOTS, size);
            key_vector high = vector_load(keys + (row + i) * size, VECTOR_SLOTS, size);
            vector_order(&low, &high, size);
            vector_store(room + i * size, low, VECTOR_SLOTS, size);
        }
    }
    int64_t rank = (int64_t)wanted - 1;
    arrange_keys(&(struct key_list){room, columns, list->spare, 1}, &rank, 1, size);
    return key_at(room, (size_t)rank, size);
}

/* Of the keys that equal the bound, only the first `wanted` can matter. */
SCALAR_INLINE void order_first(const struct key_list *list, size_t wanted, int64_t *positions,
                               size_t size)
{
    const char *keys = list->keys;
    int64_t bound = find_bound(list, wanted, (char *)positions, size);
    size_t found = 0, ties = 0;
    for (size_t at = 0; at < list->count; at += VECTOR_SLOTS) {
        size_t left = list->count - at;
        key_vector v = left >= VECTOR_SLOTS ? vector_load(keys + at * size, VECTOR_SLOTS, size)
                                            : vector_load(keys + at * size, (int64_t)left, size);
        unsigned near = vector_below(vector_of(bound, size), v, size) ^ ((1U << VECTOR_SLOTS) - 1);
        if (near != 0 && ties >= wanted)
            near = vector_below(v, vector_of(bound, size), size);
        for (; near != 0 && (size_t)__builtin_ctz(near) < left; near &= near - 1) {
            size_t position = at + (size_t)__builtin_ctz(near);
            positions[found++] = (int64_t)position;
            ties += key_at(keys, position, size) == bound;
        }
    }
    order_some(list, positions, found, size);
}

SCALAR_INLINE void filter_run(char *to, const char *from, const uint8_t *truths, size_t size)
{
    char unused[sizeof(key_vector)];
    for (size_t i = 0; i < FILTER_RUN; i += VECTOR_SLOTS) {
        unsigned picked = vector_truths(truths + i, size);
        vector_split(vector_load(from + i * size, VECTOR_SLOTS, size), picked, to,
                     unused + sizeof unused, size);
        to += VECTOR_COUNT(picked) * size;
    }
}

/* clang-format off */
#define DEFINE_KEY_KERNELS(name, KEY)                                                \
    static void arrange_##name(const struct key_list *list, const int64_t *ranks, size_t count) { \
        arrange_keys(list, ranks, count, sizeof(KEY));                               \
    }                                                                                \
    static void order_##name(const struct key_list *list, int64_t *positions) {      \
        order_items(list, positions, list->count, true, sizeof(KEY));                \
    }                                                                                \
    static void order_first_##name(const struct key_list *list, size_t wanted, int64_t *positions) { \
        order_first(list, wanted, positions, sizeof(KEY));                           \
    }                                                                                \
    static void filter_##name(char *to, const char *from, const uint8_t *truths) {   \
        filter_run(to, from, truths, sizeof(KEY));                                   \
    }

DEFINE_KEY_KERNELS(narrow, int32_t)
DEFINE_KEY_KERNELS(wide, int64_t)

const struct sort_kernels KERNEL_TABLE(sort_kernels) = {
    {EACH_BITWISE(INTEGER_CODING, _) EACH_HALF(FLOAT_CODING, _) EACH_FLOAT(FLOAT_CODING, _)},
    {arrange_narrow, order_narrow, order_first_narrow, filter_narrow},
    {arrange_wide, order_wide, order_first_wide, filter_wide}};
/* clang-format on */
