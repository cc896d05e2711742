/* How much of the machine this process may use. */
#ifndef TENSQ_BASE_MACHINE_H
#define TENSQ_BASE_MACHINE_H

#include <stddef.h>

/* The least of the CPUs in the affinity mask and the cgroup's quota. */
int machine_threads(void);

/* The least of the available memory, the cgroup's limit and the rlimits, in bytes. */
size_t machine_memory(void);

#endif
