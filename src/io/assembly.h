/* Putting the ends of neighbouring writes together. Linux caches a write in the largest pieces that
 * its offset is aligned to, and small pieces cost half as much again. So a file is seen as sectors,
 * and what covers only a part of one waits in a buffer for the rest. */
#ifndef TENSQ_IO_ASSEMBLY_H
#define TENSQ_IO_ASSEMBLY_H

#include <pthread.h>
#include <stdint.h>

#include "base/budget.h"

enum { ASSEMBLY_SECTOR_SIZE = 128 << 10, ASSEMBLY_BUFFERS_MAX = 96 };

/* What all outputs share. Set the lock and the budget, and leave the rest zero. */
struct assembly_pool {
    pthread_mutex_t lock;
    struct budget *budget;
    int count; /* of the buffers in use */
};

/* Start from zero. */
struct assembly_sector {
    char *bytes; /* NULL if there was no buffer for its first part */
    size_t filled;
};

enum assembly_state {
    ASSEMBLY_REFUSED, /* the caller must write the part */
    ASSEMBLY_WAITS,
    ASSEMBLY_COMPLETE /* the caller must write the sector's bytes, and then call assembly_finish */
};

/* Adds a part of a sector, each of whose bytes must come exactly once. Any thread may call these
 * two.
 */
enum assembly_state assembly_add(struct assembly_pool *pool, struct assembly_sector *sector,
                                 size_t offset, const void *bytes, size_t size);

/* Frees its buffer, if it has one. */
void assembly_finish(struct assembly_pool *pool, struct assembly_sector *sector);

#endif
