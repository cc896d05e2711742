/* The block function behind the random numbers: Threefry-2x32 with 20 rounds, from Salmon, Moraes,
 * Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011). */
#ifndef TENSQ_SCALAR_THREEFRY_H
#define TENSQ_SCALAR_THREEFRY_H

#include "scalar/types.h"

#define THREEFRY_PARITY UINT32_C(0x1bd11bda)
enum { THREEFRY_WORD_BITS = 32 };

struct threefry_block {
    uint32_t first, second;
};

SCALAR_INLINE struct threefry_block threefry_round(struct threefry_block x, int rotation)
{
    x.first += x.second;
    x.second = (x.second << rotation | x.second >> (THREEFRY_WORD_BITS - rotation)) ^ x.first;
    return x;
}

/* Four rounds, and then the addition of subkey `number`. */
SCALAR_INLINE struct threefry_block threefry_pass(struct threefry_block x, uint32_t number,
                                                  uint32_t first_key, uint32_t second_key)
{
    bool odd = number % 2 == 1;
    x = threefry_round(x, odd ? 13 : 17);
    x = threefry_round(x, odd ? 15 : 29);
    x = threefry_round(x, odd ? 26 : 16);
    x = threefry_round(x, odd ? 6 : 24);
    x.first += first_key;
    x.second += second_key + number;
    return x;
}

/* The first word of the counter, the key and the result is the low half. */
SCALAR_INLINE uint64_t threefry(uint64_t counter, uint64_t key)
{
    uint32_t k0 = (uint32_t)key, k1 = (uint32_t)(key >> THREEFRY_WORD_BITS);
    uint32_t k2 = k0 ^ k1 ^ THREEFRY_PARITY;
    struct threefry_block x = {(uint32_t)counter + k0,
                               (uint32_t)(counter >> THREEFRY_WORD_BITS) + k1};
    x = threefry_pass(x, 1, k1, k2);
    x = threefry_pass(x, 2, k2, k0);
    x = threefry_pass(x, 3, k0, k1);
    x = threefry_pass(x, 4, k1, k2);
    x = threefry_pass(x, 5, k2, k0);
    return (uint64_t)x.second << THREEFRY_WORD_BITS | x.first;
}

BINARY_FORMULA(threefry, u64)
{
    return threefry(a, b);
}

#endif
