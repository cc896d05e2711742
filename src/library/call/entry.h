/* A function as calls need it. Each name is looked for once and then found by hash, and each
 * signature is read once. */
#ifndef TENSQ_LIBRARY_CALL_ENTRY_H
#define TENSQ_LIBRARY_CALL_ENTRY_H

#include "library/call/function.h"

struct entry {
    const char *key;                 /* the name by which it was asked for */
    const struct function *function; /* NULL if there is none of that name */
    struct function_name name;
    unsigned traits;
    enum dtype cast; /* if the key is a dtype's name, that; otherwise DTYPE_COUNT */

    int count, positional_count;
    bool collects;          /* the last positional parameter is a list of any further arguments */
    bool collects_keywords; /* the last of all is a record of any further keywords */
    const char *parameters[PARAMETERS_MAX];
    struct value defaults[PARAMETERS_MAX]; /* unset where an argument is required */

    const struct unit *unit; /* its definition, once the evaluator has parsed that */
};

/* By a name, which may have a prefix such as "str". Gives NULL without an error if there is none.
 */
bool entry_find(struct context *cx, const char *prefix, const char *name, struct entry **entry);

/* The same, where that is an error. */
struct entry *entry_require(struct context *cx, const char *name);

#endif
