/* Scanning the lists of a batch. */
#ifndef TENSQ_CPU_SCAN_H
#define TENSQ_CPU_SCAN_H

#include "cpu/batch.h"

/* The bytes that scan_lists needs to work in. */
size_t scan_room(const struct batch_load *load);

core_kernel scan_lists;

#endif
