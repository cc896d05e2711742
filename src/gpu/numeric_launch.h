/* What the launches of transforms and factorisations say. This header is C and CUDA. */
#ifndef TENSQ_GPU_NUMERIC_LAUNCH_H
#define TENSQ_GPU_NUMERIC_LAUNCH_H

#include "fourier/plan.h"
#include "matrix/step.h"

/* A block takes one part of one matrix. */
struct matrix_launch {
    struct matrix_step step;
    uint32_t part_height, part_width, parts_down, parts_across;
};

/* A block takes every so many signals, one at a time. */
struct transform_launch {
    struct fourier_plan plan;
    const char *tables, *signals, *response; /* the last may be NULL */
    char *results;
    char *rooms; /* one for each block; NULL if that is its shared memory */
    int64_t count;
    uint32_t blocks;
};

#endif
