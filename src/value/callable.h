/* Functions as values, and the frames that keep their names. */
#ifndef TENSQ_VALUE_CALLABLE_H
#define TENSQ_VALUE_CALLABLE_H

#include "value/value.h"

/* The names of one call or comprehension. While it is held, it holds them and the frame around it.
 */
struct frame {
    struct holder holder;
    struct frame *outer;
    int count;
    struct value slots[];
};

/* How a prefix changes a function of the library. */
enum call_manner {
    MANNER_PLAIN,
    MANNER_STRONG, /* NumPy's: an elementwise result is never weak */
    MANNER_FLOATS  /* that of `math`: it takes and gives Python's floats */
};

struct callable {
    const char *name;

    /* One of the library's. */
    struct entry *entry;
    enum call_manner manner;

    /* One of a program's. */
    const struct definition *definition;
    const struct unit *unit;
    struct frame *frame;   /* in which it was made, or NULL */
    struct value defaults; /* a list, with one for each parameter that has any; or null */
};

/* With all its slots unset, or NULL with the error set. */
struct frame *frame_create(struct context *cx, struct frame *outer, int count);

void frame_set(struct context *cx, struct frame *frame, int slot, struct value value);

#endif
