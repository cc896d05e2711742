/* The loops of transforms and factorisations, compiled for each instruction set as those of
 * cpu/kernels.h are. */
#ifndef TENSQ_CPU_NUMERIC_KERNELS_H
#define TENSQ_CPU_NUMERIC_KERNELS_H

#include "cpu/kernels.h"
#include "fourier/plan.h"
#include "matrix/step.h"

/* Runs the same part of each matrix from the part's own up to `end`. */
typedef void step_kernel(const struct matrix_step *step, struct matrix_part part, int64_t end);

/* The bytes in which a thread packs the factors of a MATRIX_MULTIPLY. */
enum { PACKING_ROOM = 640 << 10 };

typedef void packed_kernel(const struct matrix_step *step, struct matrix_part part, void *room);

enum { WIDEST_VECTOR = 64 };

struct transform_job {
    const struct fourier_plan *plan;
    const char *tables;
    const struct copy_kernels *copies;
    void *room;                     /* two of the widest vectors for each of fourier_room */
    const void *signals, *response; /* the latter may be NULL */
    void *results;
    int64_t count;
};

typedef void transform_kernel(const struct transform_job *job);

struct numeric_kernels {
    step_kernel *steps[2]; /* real, complex */
    packed_kernel *multiply;
    transform_kernel *transforms[2]; /* double, single */
};

#define DECLARE_NUMERIC_KERNELS(isa)                                 \
    step_kernel real_steps_##isa, complex_steps_##isa;               \
    packed_kernel packed_multiply_##isa;                             \
    transform_kernel double_transform_##isa, single_transform_##isa; \
    extern const struct numeric_kernels numeric_kernels_##isa;

DECLARE_NUMERIC_KERNELS(baseline)
DECLARE_NUMERIC_KERNELS(avx2)
DECLARE_NUMERIC_KERNELS(avx512)

#endif
