/* A member that is decoded on its first read. */
#include "io/deferred.h"

#include <inttypes.h>

struct deferred {
    struct member member;
    struct spill *spill;
    deferred_decoder *decode;
    void *context;

    pthread_mutex_t lock;
    atomic_bool is_ready;
    bool has_room;
    struct filling filling;
};

static bool fail_size(const struct filling *filling, const char *how, struct error *err)
{
    return error_set(err,
                     "%s: truncated or corrupt: it holds %s than the %" PRId64
                     " bytes that its header states",
                     filling->name, how, filling->size);
}

bool filling_append(struct filling *filling, const void *bytes, size_t size, struct error *err)
{
    if (size > (size_t)(filling->size - filling->filled))
        return fail_size(filling, "more", err);
    filling->filled += (int64_t)size;
    return size == 0 ||
           spill_write(&filling->room, filling->filled - (int64_t)size, bytes, size, err);
}

static bool fill(struct deferred *deferred, struct error *err)
{
    struct filling *filling = &deferred->filling;
    filling->filled = 0;
    if (!deferred->has_room && !spill_reserve(deferred->spill, filling->size, &filling->room, err))
        return false;
    deferred->has_room = true;
    return deferred->decode(deferred->context, filling, err) &&
           (filling->filled == filling->size || fail_size(filling, "less", err));
}

static bool read_deferred(struct member *member, int64_t offset, void *bytes, size_t size,
                          struct error *err)
{
    struct deferred *deferred = (struct deferred *)member;
    bool is_ready = deferred->is_ready;
    if (!is_ready) {
        pthread_mutex_lock(&deferred->lock);
        deferred->is_ready = is_ready = deferred->is_ready || fill(deferred, err);
        pthread_mutex_unlock(&deferred->lock);
    }
    return is_ready && spill_read(&deferred->filling.room, offset, bytes, size, err);
}

bool deferred_tensor(struct input *input, const char *name, struct element_format storage,
                     const struct shape *shape, deferred_decoder *decode, void *context,
                     struct data *data, struct error *err)
{
    int64_t size;
    if (!stored_size(name, shape, (int64_t)dtype_size(storage.dtype), &size, err))
        return false;
    struct deferred *deferred = arena_alloc(input->arena, 1, sizeof *deferred, err);
    if (!deferred)
        return false;
    *deferred = (struct deferred){
        {size, .read = read_deferred},  input->spill, decode, context, PTHREAD_MUTEX_INITIALIZER,
        .filling = {name, .size = size}};
    return stored_tensor(&(struct medium){name, input, .member = &deferred->member}, 0, storage,
                         shape, data, err);
}
