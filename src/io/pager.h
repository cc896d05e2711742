/* Files mapped into memory, for text and values that are too large for the budget. Their pages
 * belong to the system's cache, and a thread keeps letting go of them, so few count as ours. */
#ifndef TENSQ_IO_PAGER_H
#define TENSQ_IO_PAGER_H

#include <pthread.h>
#include <stdint.h>

#include "base/arena.h"

/* Less is not worth a file. */
enum { PAGER_SIZE_MIN = 64 << 10 };

struct pager {
    struct budget *budget;
    pthread_mutex_t lock;
    pthread_cond_t closing;
    struct paged_block *blocks;
    pthread_t sweeper;
    bool is_sweeping;
};

/* The arena frees all its blocks. */
bool pager_init(struct pager *pager, struct arena *arena, struct error *err);

/* Whether that many more bytes would leave the program less than half of the budget. */
bool pager_is_needed(const struct pager *pager, size_t size);

/* Zeroed room in a scratch file, or NULL with `err` set. */
void *pager_alloc(struct pager *pager, size_t size, struct error *err);

/* The first `size` bytes of a file, to be read, and `padding` zeros that may be changed. NULL with
 * `err` set. */
char *pager_map(struct pager *pager, int fd, const char *name, size_t size, size_t padding,
                struct error *err);

/* Takes what either of those has given. */
void pager_free(struct pager *pager, void *bytes);

#endif
