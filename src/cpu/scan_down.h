/* Scanning the columns of a batch. */
#ifndef TENSQ_CPU_SCAN_DOWN_H
#define TENSQ_CPU_SCAN_DOWN_H

#include "cpu/batch.h"

/* The bytes that scan_down needs to work in. */
size_t scan_down_room(const struct batch_load *load);

core_kernel scan_down;

#endif
