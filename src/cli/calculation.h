/* The parts of one run of a program, which the steps of the command line share. */
#ifndef TENSQ_CLI_CALCULATION_H
#define TENSQ_CLI_CALCULATION_H

#include "cli/executors.h"
#include "cli/monitor.h"
#include "io/inputs.h"
#include "io/outputs.h"
#include "lang/scope.h"
#include "syntax/tree.h"

struct calculation {
    const struct options *options;
    struct tree tree;
    struct executors executors;
    struct graph graph;
    struct runner runner;
    struct context cx;
    struct scope scope;
    struct monitor monitor;
    struct inputs *inputs;
    struct outputs *outputs;
    const char **unnamed; /* the arguments that gave the unnamed inputs */
    size_t unnamed_count;
};

#endif
