/* Running a kernel: its blocks, one after another, on the calling host thread. */
#ifndef TENSQ_DOUBLE_GRID_H
#define TENSQ_DOUBLE_GRID_H

#include "calls.h"
#include "device.h"

struct grid {
    const struct kernel *kernel;
    void *parameter;
    unsigned blocks, threads, shared_bytes;
};

/* Several host threads may run grids at once. A fault has been complained of when it returns. */
driver_result grid_run(const struct grid *grid);

#endif
