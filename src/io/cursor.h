/* Reading a header piece by piece, through a buffer. */
#ifndef TENSQ_IO_CURSOR_H
#define TENSQ_IO_CURSOR_H

#include "io/medium.h"

enum { CURSOR_BUFFER_SIZE = 8 << 10 };

/* Set the first group and leave the rest zero. `at` may be moved at any time. */
struct cursor {
    struct medium medium; /* no pipe */
    const char *what;     /* is being read, such as "a pickle" */
    int64_t at, end;

    int64_t start, held;
    char buffer[CURSOR_BUFFER_SIZE];
};

/* Fails, saying that the medium is truncated, unless `count` things of `size` bytes are left. */
bool cursor_expect(const struct cursor *cursor, uint64_t count, uint64_t size, struct error *err);

bool cursor_skip(struct cursor *cursor, uint64_t size, struct error *err);
bool cursor_take(struct cursor *cursor, void *bytes, size_t size, struct error *err);

/* An unsigned integer of up to 8 bytes. */
bool cursor_little(struct cursor *cursor, size_t size, uint64_t *number, struct error *err);
bool cursor_big(struct cursor *cursor, size_t size, uint64_t *number, struct error *err);

/* The next bytes, with a NUL after them, in the arena. NULL with `err` set. */
char *cursor_copy(struct cursor *cursor, struct arena *arena, uint64_t size, struct error *err);

#endif
