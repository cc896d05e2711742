/* The transform core on the CPU. */
#ifndef TENSQ_CPU_TRANSFORM_H
#define TENSQ_CPU_TRANSFORM_H

#include "cpu/batch.h"

size_t transform_room(const struct batch_load *load);
core_kernel transform_batch;

#endif
