/* Asking early for the bytes that a loop will come to. The processor does that too, but not far
 * enough to keep the memory busy while the loop computes. */
#ifndef TENSQ_CPU_FORESEE_H
#define TENSQ_CPU_FORESEE_H

#include "scalar/bits.h"

enum { CACHE_LINE = 64, FORESIGHT = 4 << 10 };

/* For a loop that is at these bytes. Those that it asks for need not exist. */
SCALAR_INLINE void foresee(const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)bytes + FORESIGHT + at);
}

#endif
