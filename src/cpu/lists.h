/* Reducing the lists of a batch. */
#ifndef TENSQ_CPU_LISTS_H
#define TENSQ_CPU_LISTS_H

#include "cpu/batch.h"

core_kernel lists_reduce;

#endif
