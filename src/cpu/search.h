/* Looking a batch's picks up among sorted values. */
#ifndef TENSQ_CPU_SEARCH_H
#define TENSQ_CPU_SEARCH_H

#include "cpu/batch.h"

/* The bytes that search_picks needs to work in. */
size_t search_room(const struct batch_load *load);

core_kernel search_picks;

/* Adds to the counts in the result. */
core_kernel search_and_count;

#endif
