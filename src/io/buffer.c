/* Bytes that grow at their end. */
#include "io/buffer.h"

enum { FIRST_CAPACITY = 64, SPARE_SHARE = 4 };

static bool grow_in_file(struct buffer *buffer, size_t more, struct error *err)
{
    size_t size = buffer->size, capacity = size + (more > size ? more : size);
    char *bytes = pager_alloc(buffer->pager, capacity, err);
    if (!bytes)
        return false;
    if (size > 0)
        memcpy(bytes, buffer->bytes, size);
    buffer_free(buffer);
    *buffer = (struct buffer){buffer->budget, bytes, size, capacity, buffer->pager, true};
    return true;
}

bool buffer_grow(struct buffer *buffer, size_t more, struct error *err)
{
    if (buffer->is_paged || (buffer->pager && pager_is_needed(buffer->pager, buffer->size + more)))
        return grow_in_file(buffer, more, err);
    /* Doubling keeps growth linear, but spare room must not be what exhausts the budget. */
    size_t spare = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
    size_t affordable = budget_left(buffer->budget) / SPARE_SHARE;
    size_t capacity = buffer->capacity + (spare < affordable ? spare : affordable);
    if (capacity < buffer->size + more)
        capacity = buffer->size + more;
    char *bytes = budget_resize(buffer->budget, buffer->bytes, capacity, err);
    if (!bytes)
        return false;
    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_free(struct buffer *buffer)
{
    if (buffer->is_paged)
        pager_free(buffer->pager, buffer->bytes);
    else
        budget_free(buffer->budget, buffer->bytes);
    *buffer = (struct buffer){.budget = buffer->budget, .pager = buffer->pager};
}

void *buffer_take(struct buffer *buffer, struct arena *arena, struct error *err)
{
    struct buffer taken = *buffer;
    *buffer = (struct buffer){.budget = taken.budget, .pager = taken.pager};
    return taken.is_paged || arena_adopt(arena, taken.bytes, err) ? taken.bytes : NULL;
}
