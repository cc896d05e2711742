/* Bytes that grow at their end. */
#include "io/buffer.h"

enum { FIRST_CAPACITY = 64, SPARE_SHARE = 4 };

bool buffer_grow(struct buffer *buffer, size_t more, struct error *err)
{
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
    budget_free(buffer->budget, buffer->bytes);
    *buffer = (struct buffer){.budget = buffer->budget};
}
