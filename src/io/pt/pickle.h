/* A pickle as data. Nothing is imported and nothing is called: a call is an object that says so. */
#ifndef TENSQ_IO_PT_PICKLE_H
#define TENSQ_IO_PT_PICKLE_H

#include "io/cursor.h"

enum pickled_kind {
    PICKLED_NONE,
    PICKLED_BOOL,
    PICKLED_INTEGER,
    PICKLED_UNSIGNED, /* from 2^63 up to 2^64 */
    PICKLED_FLOAT,
    PICKLED_STRING,
    PICKLED_TUPLE,
    PICKLED_LIST,
    PICKLED_DICT,
    PICKLED_GLOBAL,     /* its text is MODULE.NAME */
    PICKLED_CALL,       /* of `callee` with `arguments` */
    PICKLED_PERSISTENT, /* a reference to something outside, which `arguments` describe */
    PICKLED_OTHER       /* its text says what it is */
};

/* Objects may be shared, and may contain themselves. */
struct pickled {
    enum pickled_kind kind;
    union {
        int64_t integer;
        double real;
        struct {
            const char *text;
            size_t size;
        };
        struct {
            struct pickled *callee, *arguments;
        };
    };

    /* What was appended to it or, as keys and values in turn, set in it. */
    struct pickled **items;
    size_t count;

    struct pickled *earlier; /* the persistent one before this one */
    bool is_open;            /* for whoever walks them */
};

struct pickle {
    struct pickled *root;
    struct pickled *last_persistent; /* or NULL */
};

/* Reads up to its STOP. The objects are in `arena`. */
bool pickle_read(struct cursor *cursor, struct arena *arena, struct pickle *pickle,
                 struct error *err);

static inline bool pickled_is(const struct pickled *object, enum pickled_kind kind,
                              const char *text)
{
    return object->kind == kind && strcmp(object->text, text) == 0;
}

#endif
