/* The names of a program: its inputs, what it binds, and the constants behind those. */
#ifndef TENSQ_LANG_SCOPE_H
#define TENSQ_LANG_SCOPE_H

#include "value/record.h"

struct binding {
    struct field field;
    bool is_bound; /* false once the comprehension that made the name has ended */
    struct binding *next;
};

/* Set `cx`, and perhaps the last two; leave the rest zero. */
struct scope {
    struct context *cx;
    struct table names;
    struct binding *bindings;

    /* Reads standard input, if `x` is used and nothing binds it. */
    bool (*read_default)(void *context, struct value *value);
    void *context;
};

/* The entry for a name, made if need be, or NULL with the error set. */
struct binding *scope_entry(struct scope *scope, const char *name);

/* A name holds its value. */
bool scope_bind(struct scope *scope, const char *name, struct value value);

bool scope_look_up(struct scope *scope, const char *name, struct value *value);

/* Gives a name back the entry that it had, with the hold that the caller took on its value. */
void scope_restore(struct scope *scope, const struct binding *hidden);

/* Unbinds all names, and frees what was made from node number `first` on and the result does not
 * need. */
void scope_close(struct scope *scope, struct value result, size_t first);

#endif
