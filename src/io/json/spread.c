/* Giving missing entries their places, and handing a column's memory to the arena. */
#include "io/json/spread.h"

/* Fewer bytes than this are copied into the arena, which spares them their block's overhead. */
enum { COPIED_SIZE = 4 << 10 };

static const struct gap *gaps_of(const struct column *column, size_t *count)
{
    *count = column->gaps.size / sizeof(struct gap);
    return (const struct gap *)column->gaps.bytes;
}

/* Makes the buffer's items, which are of `size` bytes, give way to the column's gaps. A gap gets
 * zeros, or if `repeats` copies of the item after it. In place, and so backward. */
static bool open_gaps(const struct column *column, struct buffer *buffer, size_t size, bool repeats,
                      struct error *err)
{
    size_t gap_count, end = buffer->size, shift = (size_t)column->missing * size;
    const struct gap *gaps = gaps_of(column, &gap_count);
    if (gap_count > 0 && !buffer_reserve(buffer, shift, err))
        return false;
    buffer->size += shift;
    for (size_t i = gap_count; i-- > 0;) {
        size_t start = (size_t)gaps[i].after * size, width = (size_t)gaps[i].count * size;
        char *moved = memmove(buffer->bytes + start + shift, buffer->bytes + start, end - start);
        if (!repeats)
            memset(moved - width, 0, width);
        for (size_t back = size; repeats && back <= width; back += size)
            memcpy(moved - back, moved, size);
        shift -= width;
        end = start;
    }
    return true;
}

static const void *take_bytes(struct columns *columns, struct buffer *buffer, struct error *err)
{
    if (buffer->size >= COPIED_SIZE)
        return buffer_take(buffer, columns->arena, err);
    char *bytes = arena_copy(columns->arena, buffer->bytes, buffer->size, err);
    buffer_free(buffer);
    return bytes;
}

const void *spread_values(struct columns *columns, struct column *column, size_t size,
                          struct error *err)
{
    return open_gaps(column, &column->values, size, false, err)
               ? take_bytes(columns, &column->values, err)
               : NULL;
}

const int64_t *spread_offsets(struct columns *columns, struct column *column, struct error *err)
{
    return column_list_offsets(column, err) &&
                   open_gaps(column, &column->offsets, sizeof(int64_t), true, err)
               ? take_bytes(columns, &column->offsets, err)
               : NULL;
}

bool spread_presence(struct columns *columns, const struct column *column, const bool **present,
                     struct error *err)
{
    size_t gap_count, count = (size_t)column_count(column);
    const struct gap *gaps = gaps_of(column, &gap_count);
    struct buffer room = {columns->arena->budget, .pager = columns->pager};
    *present = NULL;
    if (gap_count == 0)
        return true;
    if (!buffer_reserve(&room, count, err))
        return false;
    bool *flags = memset(room.bytes, true, room.size = count);
    int64_t missing = 0;
    for (size_t i = 0; i < gap_count; missing += gaps[i++].count)
        memset(flags + gaps[i].after + missing, false, (size_t)gaps[i].count);
    return (*present = take_bytes(columns, &room, err)) != NULL;
}
