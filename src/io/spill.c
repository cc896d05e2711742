/* Room in memory or in a scratch file. */
#include "io/spill.h"

#include "base/file.h"
#include <string.h>

enum {
    MEMORY_SIZE_MAX = 8 << 20,
    BUDGET_SHARE = 8 /* memory is used while it is at most this fraction of what is left */
};

static void release(void *object)
{
    struct spill *spill = object;
    arena_release(&spill->memory);
    scratch_file_close(&spill->file);
}

bool spill_init(struct spill *spill, struct arena *arena, struct error *err)
{
    *spill = (struct spill){.lock = PTHREAD_MUTEX_INITIALIZER, .memory.budget = arena->budget};
    return arena_defer(arena, release, spill, err);
}

static bool reserve(struct spill *spill, int64_t size, struct spill_room *room, struct error *err)
{
    if (size <= MEMORY_SIZE_MAX - spill->memory_size &&
        (size_t)(spill->memory_size + size) <= budget_left(spill->memory.budget) / BUDGET_SHARE) {
        spill->memory_size += size;
        *room = (struct spill_room){.memory = arena_alloc(&spill->memory, (size_t)size, 1, err)};
        return room->memory != NULL;
    }
    if ((!spill->file.is_open && !scratch_file_open(&spill->file, spill->memory.budget, err)) ||
        !scratch_file_grow(&spill->file, (size_t)size, err))
        return false;
    *room = (struct spill_room){.fd = spill->file.fd, .start = spill->file_size};
    spill->file_size += size;
    return true;
}

bool spill_reserve(struct spill *spill, int64_t size, struct spill_room *room, struct error *err)
{
    pthread_mutex_lock(&spill->lock);
    bool reserved = reserve(spill, size, room, err);
    pthread_mutex_unlock(&spill->lock);
    return reserved;
}

bool spill_write(const struct spill_room *room, int64_t offset, const void *bytes, size_t size,
                 struct error *err)
{
    if (!room->memory)
        return file_write(room->fd, SCRATCH_FILE_NAME, room->start + offset, bytes, size, err);
    memcpy(room->memory + offset, bytes, size);
    return true;
}

bool spill_read(const struct spill_room *room, int64_t offset, void *bytes, size_t size,
                struct error *err)
{
    size_t got;
    if (!room->memory)
        return file_read(room->fd, SCRATCH_FILE_NAME, room->start + offset, bytes, size, &got,
                         err) &&
               (got == size || error_set(err, "%s was cut short", SCRATCH_FILE_NAME));
    memcpy(bytes, room->memory + offset, size);
    return true;
}
