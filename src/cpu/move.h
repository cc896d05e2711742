/* The cores that only move elements, or tell where they are. */
#ifndef TENSQ_CPU_MOVE_H
#define TENSQ_CPU_MOVE_H

#include "cpu/batch.h"

/* Runs a batch of a core that gathers, takes, filters, locates or repeats. */
core_kernel move_elements;

#endif
