/* The cores that only move elements, or tell where they are. */
#ifndef TENSQ_CPU_MOVE_H
#define TENSQ_CPU_MOVE_H

#include "bytecode/core.h"

/* Runs a batch of a core that gathers, takes, filters, locates or repeats. */
void move_elements(const struct core *core, const struct batch *batch);

#endif
