/* The executors that --device asks for. */
#ifndef TENSQ_CLI_EXECUTORS_H
#define TENSQ_CLI_EXECUTORS_H

#include "cli/options.h"
#include "run/run.h"

struct executors {
    struct dispatcher dispatcher; /* for --device auto */
    struct arena *arena;
    struct cpu_executor cpu;
    struct gpu_executor *gpu;
    bool gpu_failed;
};

/* Gives the runner its executor, options and dispatcher. A GPU stays open until the arena is
 * released. */
bool executors_open(struct executors *executors, struct arena *arena, const struct options *options,
                    struct runner *runner, struct error *err);

#endif
