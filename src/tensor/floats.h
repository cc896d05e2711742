/* One real float of any dtype, for host code: from its bits to a double and back. */
#ifndef TENSQ_TENSOR_FLOATS_H
#define TENSQ_TENSOR_FLOATS_H

#include "scalar/storage.h"

static inline double float_decode(enum dtype dtype, uint64_t bits)
{
    return dtype == DTYPE_F64    ? f64_from_bits(bits)
           : dtype == DTYPE_F32  ? f32_from_bits((uint32_t)bits)
           : dtype == DTYPE_F16  ? f16_to_f32((uint16_t)bits)
           : dtype == DTYPE_BF16 ? bf16_to_f32((uint16_t)bits)
                                 : storage_to_f32(dtype, (uint8_t)bits);
}

/* Rounds once. */
static inline uint64_t float_encode(enum dtype dtype, double value)
{
    return dtype == DTYPE_F64    ? f64_to_bits(f64_canonical(value))
           : dtype == DTYPE_F32  ? f32_to_bits(f32_canonical((float)value))
           : dtype == DTYPE_F16  ? f16_from_f64(value)
           : dtype == DTYPE_BF16 ? bf16_from_f64(value)
                                 : storage_from_f32(dtype, f32_round_to_odd(value));
}

static inline double float_round(enum dtype dtype, double value)
{
    return float_decode(dtype, float_encode(dtype, value));
}

/* Whether a cast of the value to the dtype is no event. */
static inline bool float_holds(enum dtype dtype, double value)
{
    return dtype_is_storage(dtype) ? storage_holds(dtype, f32_round_to_odd(value))
                                   : !isfinite(value) || isfinite(float_round(dtype, value));
}

#endif
