/* Heap memory, counted against a limit so that a run is refused instead of being killed. */
#ifndef TENSQ_BASE_BUDGET_H
#define TENSQ_BASE_BUDGET_H

#include <stdatomic.h>

#include "base/error.h"

/* Set `limit` and leave the rest zero. Any thread may allocate and free. */
struct budget {
    size_t limit;
    atomic_size_t used;
};

/* Blocks from BUDGET_MAPPED_SIZE on are mapped directly: they come zeroed, can grow without a copy,
 * and huge pages spare them most of their page faults. */
enum { BUDGET_ALIGNMENT = 64, BUDGET_MAPPED_SIZE = 4 << 20 };

/* Uninitialised memory on a cache line's boundary, or NULL with `err` set. */
void *budget_alloc(struct budget *budget, size_t size, struct error *err);

/* As realloc. On failure the old block stays valid. */
void *budget_resize(struct budget *budget, void *block, size_t size, struct error *err);

/* NULL is allowed. */
void budget_free(struct budget *budget, void *block);

/* Counts memory that is allocated some other way, and stops counting it. */
bool budget_charge(struct budget *budget, size_t size, struct error *err);
void budget_refund(struct budget *budget, size_t size);

size_t budget_left(const struct budget *budget);

#endif
