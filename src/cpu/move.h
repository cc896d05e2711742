/* The primitives that only move elements, or tell where they are. */
#ifndef TENSQ_CPU_MOVE_H
#define TENSQ_CPU_MOVE_H

#include "bytecode/batch.h"

/* Runs a batch of a primitive that gathers, takes, filters, locates or repeats. */
void move_elements(const struct primitive *primitive, const struct batch *batch);

#endif
