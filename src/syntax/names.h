/* Where each name of a program is kept, going by its text alone. As in Python, a name is local to a
 * function that binds it anywhere, and to a comprehension that has it as a target. */
#ifndef TENSQ_SYNTAX_NAMES_H
#define TENSQ_SYNTAX_NAMES_H

#include "syntax/tree.h"

/* Fills in the variables and the counts of slots, and notes the uses of names from outside. */
bool names_resolve(struct arena *arena, struct tree *tree, struct error *err);

enum use {
    USE_ANY = 1,
    USE_AS_LIST = 2, /* in a way that would suit a list, such as x[0] or len(x) */
    USE_WHOLE = 4    /* in any way but x.name, x["name"] and x[["name", ...]] */
};

/* How the program uses a name that is bound outside it, as a set of enum use. Once it has surely
 * bound the name itself, nothing counts. */
unsigned names_uses(const struct tree *tree, const char *name);

/* The names in those three forms, up to a NULL; or NULL if it is used whole, or not at all. */
const char *const *names_fields(const struct tree *tree, const char *name);

#endif
