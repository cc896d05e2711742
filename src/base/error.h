/* The error that a fallible function hands back. It is set once, where the cause is known. */
#ifndef TENSQ_BASE_ERROR_H
#define TENSQ_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

enum { ERROR_MESSAGE_SIZE = 1536, ERROR_HINT_SIZE = 384, ERROR_CALLS_MAX = 8 };

struct program_text {
    const char *text;
    size_t length;
    const char *file; /* NULL if it was on the command line */
};

/* A call of a program's own function, and where it was made, unless `text` is NULL. */
struct error_call {
    const char *name;
    const struct program_text *text;
    size_t place;
};

/* Starts zeroed. The texts may hold any bytes from a file: whoever prints them escapes them. */
struct error {
    char message[ERROR_MESSAGE_SIZE];
    char hint[ERROR_HINT_SIZE]; /* the way out, or empty */
    bool has_place;
    size_t place;                    /* byte offset in the program text */
    const struct program_text *text; /* that has the place */
    int call_count;                  /* of those that led there, the innermost first */
    struct error_call calls[ERROR_CALLS_MAX];
};

void error_write_message(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void error_write_hint(struct error *err, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool error_failure(void)
{
    return false;
}

/* These yield false, for `return error_set(...)`. They are macros so that compilers and analysers
 * see that, which they do not through a variadic function. error_set clears hint and place. */
#define error_set(...) (error_write_message(__VA_ARGS__), error_failure())
#define error_hint(...) (error_write_hint(__VA_ARGS__), error_failure())

/* Points the error at the program text, unless an inner expression already has. */
static inline bool error_place(struct error *err, size_t place)
{
    if (!err->has_place)
        err->place = place;
    err->has_place = true;
    return false;
}

#endif
