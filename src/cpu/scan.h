/* Scanning the lists of a batch. */
#ifndef TENSQ_CPU_SCAN_H
#define TENSQ_CPU_SCAN_H

#include "bytecode/batch.h"

/* Returns the flags that were raised. */
unsigned scan_lists(const struct primitive *primitive, const struct batch *batch);

#endif
