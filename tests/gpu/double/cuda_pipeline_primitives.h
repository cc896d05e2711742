/* Stands in for the toolkit's header of this name: copies to shared memory that land later. */
#ifndef TENSQ_DOUBLE_CUDA_PIPELINE_PRIMITIVES_H
#define TENSQ_DOUBLE_CUDA_PIPELINE_PRIMITIVES_H

#include "device.h"

#define __pipeline_memcpy_async device_start_copy
#define __pipeline_commit device_commit_copies
#define __pipeline_wait_prior device_await_copies

#endif
