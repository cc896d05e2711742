/* The steps of a sum of products.
 *
 * Floats: each PRODUCT_CHAIN terms, in order, are one *chain* of fused multiply-adds that starts
 * from zero. The chains are added, in order too, to a float64 *total* that starts from zero.
 *
 * Integers: the total is exact. It is an overflow if one product, or the total, passes 64 bits. */
#ifndef TENSQ_SCALAR_PRODUCT_H
#define TENSQ_SCALAR_PRODUCT_H

#include "scalar/types.h"

enum { PRODUCT_CHAIN = 256 };

/* In two's complement. */
__extension__ typedef unsigned __int128 exact_total;
__extension__ typedef __int128 signed_total;

SCALAR_INLINE float product_step_f32(float chain, float a, float b)
{
    return fmaf(a, b, chain);
}

SCALAR_INLINE double product_step_f64(double chain, double a, double b)
{
    return fma(a, b, chain);
}

/* The low 64 bits. */
SCALAR_INLINE uint64_t product_narrow(exact_total total, bool is_signed, unsigned *flags)
{
    uint64_t low = (uint64_t)total, high = (uint64_t)(total >> 64);
    *flags |= high != (is_signed && (int64_t)low < 0 ? UINT64_MAX : 0) ? FLAG_OVERFLOW : 0;
    return low;
}

SCALAR_INLINE exact_total product_step_exact(exact_total total, uint64_t a, uint64_t b,
                                             bool is_signed, unsigned *flags)
{
    exact_total term =
        is_signed ? (exact_total)((signed_total)(int64_t)a * (int64_t)b) : (exact_total)a * b;
    product_narrow(term, is_signed, flags);
    return total + term;
}

#endif
