/* How the transform core takes a signal of some length, and its tables. This header is C and CUDA.
 *
 * A *line* of complex numbers is transformed in place by passes whose radices follow from its
 * length. A length with a large prime factor becomes a convolution of a longer line (Bluestein's
 * way), and a real signal is taken as a line of half its length. */
#ifndef TENSQ_FOURIER_PLAN_H
#define TENSQ_FOURIER_PLAN_H

#include "bytecode/core.h"

enum {
    FOURIER_PASSES_MAX = 16,
    FOURIER_RADIX_MAX = 199 /* up to here a convolution would be much less accurate */
};

struct fourier_plan {
    int32_t length, padded; /* of the line, and of its passes; longer for a convolution */
    int32_t pass_count, radices[FOURIER_PASSES_MAX];
    bool is_inverse, is_real, is_single;
    double scale;
    int32_t given, made; /* the real numbers in a signal, and in its result */

    /* Byte offsets in the tables. All but the first have complex numbers of the line's precision.
     */
    size_t places;   /* an int32 for each frequency: where the passes leave it */
    size_t roots;    /* exp(-2 pi i k / padded) */
    size_t turns;    /* exp(-pi i k / length) up to half the length, for a real signal */
    size_t chirp;    /* exp(-pi i k^2 / length), for a convolution */
    size_t spectrum; /* of its conjugate, as the passes leave it, over `padded` */
    size_t size;
};

struct fourier_plan fourier_plan_of(const struct core *core);

/* The tables take `size` bytes, and filling them this many, of which those are the first. */
size_t fourier_fill_size(const struct fourier_plan *plan);
void fourier_fill(const struct fourier_plan *plan, char *tables);

/* The elements of the two lines that a transform works in. The second follows the first. */
SCALAR_INLINE int32_t fourier_line_room(const struct fourier_plan *plan)
{
    return plan->padded + 1;
}

SCALAR_INLINE int32_t fourier_room(const struct fourier_plan *plan)
{
    return fourier_line_room(plan) + plan->length + 1;
}

#endif
