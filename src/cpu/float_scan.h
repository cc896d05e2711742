/* Running sums along long lists of floats, with the bits that cpu/scan.h would give. */
#ifndef TENSQ_CPU_FLOAT_SCAN_H
#define TENSQ_CPU_FLOAT_SCAN_H

#include "cpu/scan.h"

/* Whether a batch is one of those. */
bool float_scan_suits(const struct core_call *call);

/* The bytes of room for a batch, beyond a double for each value. */
size_t float_scan_room(const struct batch_load *load);

void float_scan_lists(const struct core_call *call);

#endif
