/* The Python literals that an .npy header is made of. */
#ifndef TENSQ_IO_NPY_LITERAL_H
#define TENSQ_IO_NPY_LITERAL_H

#include "base/arena.h"
#include "tensor/shape.h"

/* A place in a header, which has a NUL after it. */
struct header_literal {
    const char *name; /* for messages */
    int64_t offset;   /* of the text in the file */
    const char *text, *at;
    bool is_utf8; /* or else Latin-1 */
    struct arena *arena;
};

/* The error for a header that lacks `what` at this place. */
void literal_write_expected(const struct header_literal *literal, const char *what,
                            struct error *err);
#define literal_expected(...) (literal_write_expected(__VA_ARGS__), error_failure())

/* Skips blanks, and then the token if it is there. */
bool literal_accept(struct header_literal *literal, const char *token);

/* Skips the comma after an item, unless the bracket `close` follows instead. */
bool literal_end_item(struct header_literal *literal, char close, struct error *err);

/* Gives a string as UTF-8, in the arena. */
bool literal_string(struct header_literal *literal, const char **string, struct error *err);

/* Puts the extents of a tuple before those that the shape has. */
bool literal_shape(struct header_literal *literal, struct shape *shape, struct error *err);

#endif
