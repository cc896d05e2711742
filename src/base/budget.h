/* Heap memory, counted against a limit so that a run is refused instead of being killed. */
#ifndef TENSQ_BASE_BUDGET_H
#define TENSQ_BASE_BUDGET_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"

enum { BUDGET_SPARES_MAX = 48 };

/* Large blocks that were freed, and wait to be used again, because touching a page for the first
 * time costs more than most work on it. They give way to anything that needs their room. */
struct spares {
    pthread_mutex_t lock;
    void *blocks[BUDGET_SPARES_MAX]; /* the oldest first */
    int count;
    atomic_size_t size;
};

/* Set `limit`, and perhaps `spares`; leave the rest zero. Any thread may allocate and free. */
struct budget {
    size_t limit;
    atomic_size_t used;
    struct spares *spares; /* or NULL; to be emptied with budget_trim in the end */
};

/* Blocks from BUDGET_MAPPED_SIZE on are mapped directly: they can grow without a copy, and huge
 * pages spare them most of their page faults. */
enum { BUDGET_ALIGNMENT = 64, BUDGET_MAPPED_SIZE = 4 << 20 };

/* Uninitialised memory on a cache line's boundary, or NULL with `err` set. */
void *budget_alloc(struct budget *budget, size_t size, struct error *err);

/* The same, but never a spare block. So from BUDGET_MAPPED_SIZE on it is zeroed. */
void *budget_alloc_fresh(struct budget *budget, size_t size, struct error *err);

/* As realloc. On failure the old block stays valid. */
void *budget_resize(struct budget *budget, void *block, size_t size, struct error *err);

/* NULL is allowed. */
void budget_free(struct budget *budget, void *block);

/* Counts memory that is allocated some other way, and stops counting it. */
bool budget_charge(struct budget *budget, size_t size, struct error *err);
void budget_refund(struct budget *budget, size_t size);

/* Frees spare blocks until they come to no more than `size`. */
void budget_trim(struct budget *budget, size_t size);

size_t budget_left(const struct budget *budget);

#endif
