/* Asking early for the bytes that a loop will come to. The processor does that too, but not far
 * enough to keep the memory busy while the loop computes. */
#ifndef TENSQ_BASE_FORESEE_H
#define TENSQ_BASE_FORESEE_H

#include <stddef.h>

enum { CACHE_LINE = 64, FORESIGHT = 4 << 10 };

/* For a loop that is at these bytes. Those that it asks for need not exist. */
__attribute__((always_inline)) static inline void foresee(const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch((const char *)bytes + FORESIGHT + at);
}

#endif
