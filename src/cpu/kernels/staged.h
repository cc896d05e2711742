/* Formulas of float32 whose steps wait so long for one another that the processor cannot overlap
 * enough rounds of one loop. Here a strip of elements takes each stage in a loop of its own. */
#ifndef TENSQ_CPU_KERNELS_STAGED_H
#define TENSQ_CPU_KERNELS_STAGED_H

#include "cpu/kernels.h"
#include "scalar/formulas.h"

enum { STAGED_STRIP = 1024 };

#define FOR_EACH_STAGED_STRIP   \
    for (size_t at = 0, length; \
         (length = count - at < STAGED_STRIP ? count - at : STAGED_STRIP) > 0; at += length)
#define STAGE NO_OVERLAP for (size_t i = 0; i < length; i++)

static unsigned staged_exp(struct planes result, const struct planes *operands, size_t count)
{
    _Alignas(64) float shifted[STAGED_STRIP];
    FOR_EACH_STAGED_STRIP
    {
        const float *x = (const float *)operands[0].re + at;
        float *out = (float *)result.re + at;
        STAGE out[i] = exp_reduce_f32(x[i], &shifted[i]);
        STAGE out[i] = exp_growth_f32(out[i]);
        STAGE out[i] = f32_canonical(exp_finish_f32(x[i], out[i], shifted[i]));
    }
    return 0;
}

/* With a positive finite base and an exponent that is no NaN, no special rule changes the result.
 */
static unsigned staged_pow(struct planes result, const struct planes *operands, size_t count)
{
    _Alignas(64) double wide[STAGED_STRIP];
    FOR_EACH_STAGED_STRIP
    {
        const float *a = (const float *)operands[0].re + at,
                    *b = (const float *)operands[1].re + at;
        float *out = (float *)result.re + at;
        uint32_t any_special = 0;
        STAGE wide[i] = log_wide(fabsf(a[i]));
        STAGE wide[i] = pow_exponent_f32(wide[i], b[i]);
        STAGE wide[i] = exp2_wide(wide[i]);
        STAGE
        {
            out[i] = (float)wide[i];
            any_special |= f32_to_bits(a[i]) - 1 >= F32_INFINITY - 1;
            any_special |= f32_to_bits(fabsf(b[i])) > F32_INFINITY;
        }
        if (any_special)
            STAGE out[i] = f32_canonical(pow_special_f32(a[i], b[i], out[i]));
    }
    return 0;
}

/* A constant: the kernel in stages for an operation and a dtype, or else the plain one. */
#define STAGED_OR(plain, op, type)                \
    ((enum dtype)(type) != DTYPE_F32 ? (plain)    \
     : (op) == OP_EXP                ? staged_exp \
     : (op) == OP_POW                ? staged_pow \
                                     : (plain))

#endif
