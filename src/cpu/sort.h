/* Sorting the lists of a batch. */
#ifndef TENSQ_CPU_SORT_H
#define TENSQ_CPU_SORT_H

#include "bytecode/batch.h"
#include "scalar/order.h"

/* `items` has room for twice the longest list. */
void sort_lists(const struct primitive *primitive, const struct batch *batch,
                struct sort_item *items);

#endif
