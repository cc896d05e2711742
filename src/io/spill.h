/* Room for what the inputs of a run unpack: a little memory, and then one scratch file for all, so
 * that neither memory nor the open-file limit bounds it. */
#ifndef TENSQ_IO_SPILL_H
#define TENSQ_IO_SPILL_H

#include <pthread.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/scratch_file.h"

struct spill {
    pthread_mutex_t lock;
    struct arena memory;
    int64_t memory_size, file_size;
    struct scratch_file file;
};

struct spill_room {
    char *memory; /* NULL if it is in the file */
    int fd;
    int64_t start;
};

/* The arena frees all rooms. */
bool spill_init(struct spill *spill, struct arena *arena, struct error *err);

/* Any thread may call these three. */
bool spill_reserve(struct spill *spill, int64_t size, struct spill_room *room, struct error *err);
bool spill_write(const struct spill_room *room, int64_t offset, const void *bytes, size_t size,
                 struct error *err);
bool spill_read(const struct spill_room *room, int64_t offset, void *bytes, size_t size,
                struct error *err);

#endif
