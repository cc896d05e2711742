/* Arithmetic on counts and extents, which are signed 64-bit throughout. */
#ifndef TENSQ_BASE_SIZES_H
#define TENSQ_BASE_SIZES_H

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static inline int64_t size_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t size_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t size_clamp(int64_t x, int64_t low, int64_t high)
{
    return size_max(low, size_min(x, high));
}

/* For a >= 0 and b > 0. */
static inline int64_t size_divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* The largest power of two that is at most x, for x > 0. */
static inline int64_t size_floor_power_of_two(int64_t x)
{
    return INT64_C(1) << (63 - __builtin_clzll((uint64_t)x));
}

/* The last of `count` ranges, which begin at these rising starts, that does not begin after x. */
static inline int64_t size_find_range(const int64_t *starts, int64_t count, int64_t x)
{
    int64_t low = 0, high = count;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(starts[middle] <= x ? &low : &high) = middle;
    }
    return low;
}

#endif
