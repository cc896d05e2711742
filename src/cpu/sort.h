/* Sorting the lists of a batch, and selecting from them. */
#ifndef TENSQ_CPU_SORT_H
#define TENSQ_CPU_SORT_H

#include "cpu/batch.h"

/* The bytes that sort_lists needs to work in. */
size_t sort_room(const struct batch_load *load);

core_kernel sort_lists;

#endif
