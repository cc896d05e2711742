/* Bytes that grow at their end, counted by a budget. */
#ifndef TENSQ_IO_BUFFER_H
#define TENSQ_IO_BUFFER_H

#include <string.h>

#include "io/pager.h"

/* Set `budget`, and perhaps `pager`; leave the rest zero. `bytes` may move. */
struct buffer {
    struct budget *budget;
    char *bytes; /* a block from budget_alloc, unless it is paged */
    size_t size, capacity;
    struct pager *pager; /* lets it outgrow the budget; or NULL */
    bool is_paged;
};

/* The slow half of buffer_reserve. */
bool buffer_grow(struct buffer *buffer, size_t more, struct error *err);

/* Makes room for `more` bytes after the first `size`. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more, struct error *err)
{
    return (buffer->bytes && more <= buffer->capacity - buffer->size) ||
           buffer_grow(buffer, more, err);
}

static inline bool buffer_append(struct buffer *buffer, const void *bytes, size_t size,
                                 struct error *err)
{
    if (!buffer_reserve(buffer, size, err))
        return false;
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    return true;
}

/* Leaves the buffer empty, and ready for use again. */
void buffer_free(struct buffer *buffer);

/* The same, but the bytes last as long as the arena, which must be the pager's. NULL with `err`
 * set.
 */
void *buffer_take(struct buffer *buffer, struct arena *arena, struct error *err);

#endif
