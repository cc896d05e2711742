/* A buffered place in a medium. */
#include "io/cursor.h"

#include <endian.h>
#include <inttypes.h>

#include "base/sizes.h"

bool cursor_expect(const struct cursor *cursor, uint64_t count, uint64_t size, struct error *err)
{
    uint64_t total;
    return (!__builtin_mul_overflow(count, size, &total) && cursor->at <= cursor->end &&
            total <= (uint64_t)(cursor->end - cursor->at)) ||
           error_set(err,
                     "%s: truncated or corrupt: %s needs more than there is after byte %" PRId64,
                     cursor->medium.name, cursor->what, size_min(cursor->at, cursor->end));
}

bool cursor_skip(struct cursor *cursor, uint64_t size, struct error *err)
{
    if (!cursor_expect(cursor, 1, size, err))
        return false;
    cursor->at += (int64_t)size;
    return true;
}

bool cursor_take(struct cursor *cursor, void *bytes, size_t size, struct error *err)
{
    int64_t at = cursor->at;
    if (!cursor_skip(cursor, size, err))
        return false;
    if (size >= CURSOR_BUFFER_SIZE)
        return medium_read(&cursor->medium, at, bytes, size, err);
    if (at < cursor->start || cursor->at > cursor->start + cursor->held) {
        int64_t held = size_min(CURSOR_BUFFER_SIZE, medium_size(&cursor->medium) - at);
        cursor->start = at;
        cursor->held = 0;
        if (!medium_read(&cursor->medium, at, cursor->buffer, (size_t)held, err))
            return false;
        cursor->held = held;
    }
    memcpy(bytes, cursor->buffer + (at - cursor->start), size);
    return true;
}

bool cursor_little(struct cursor *cursor, size_t size, uint64_t *number, struct error *err)
{
    uint64_t bytes = 0;
    bool taken = cursor_take(cursor, &bytes, size, err);
    *number = le64toh(bytes);
    return taken;
}

bool cursor_big(struct cursor *cursor, size_t size, uint64_t *number, struct error *err)
{
    uint64_t bytes = 0;
    bool taken = cursor_take(cursor, (char *)&bytes + sizeof bytes - size, size, err);
    *number = be64toh(bytes);
    return taken;
}

char *cursor_copy(struct cursor *cursor, struct arena *arena, uint64_t size, struct error *err)
{
    char *bytes = cursor_expect(cursor, 1, size, err) ? arena_alloc(arena, size + 1, 1, err) : NULL;
    return bytes && cursor_take(cursor, bytes, size, err) ? bytes : NULL;
}
