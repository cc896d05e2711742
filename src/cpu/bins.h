/* The cores that take each value to its bin. */
#ifndef TENSQ_CPU_BINS_H
#define TENSQ_CPU_BINS_H

#include "cpu/batch.h"

core_kernel scatter_values, scatter_finish, partition_values;

/* The bytes that partition_values needs to work in. */
size_t partition_room(const struct batch_load *load);

#endif
