/* The GPU executor. */
#ifndef TENSQ_GPU_GPU_H
#define TENSQ_GPU_GPU_H

#include "base/arena.h"
#include "bytecode/executor.h"
#include "gpu/pool.h"

struct gpu_executor {
    struct executor executor;
    struct device device;
    struct pool pool;
    int64_t memory;    /* bytes that were free on the device when it was opened */
    int64_t hold_left; /* of the share that temporaries may take */
    char name[DEVICE_NAME_SIZE + sizeof "gpu:2147483647 ()"];
};

/* Opens the GPU with that number, until the arena is released; NULL with `err` set. */
struct gpu_executor *gpu_executor_open(struct arena *arena, int ordinal, struct error *err);

#endif
