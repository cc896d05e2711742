/* Device memory and pinned host memory. Callers hold the driver's lock. */
#ifndef TENSQ_DOUBLE_ALLOCATION_H
#define TENSQ_DOUBLE_ALLOCATION_H

#include "context.h"

/* A device address is a host address whose pages are open only while a stream does its work. */
static inline void *allocation_pointer(device_address address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Whether one allocation of this kind holds all the bytes. */
bool allocation_holds(enum resource_kind kind, const void *start, size_t size);

/* Device memory is accessible while there have been more openings than closings. */
void allocation_open_device(void);
void allocation_close_device(void);

/* Looks for writes beside the allocations, which must be open, and blames them on `kernel`. */
driver_result allocation_check_margins(const char *kernel);

#endif
