/* How a program uses a name that is bound outside it, going by its text alone. */
#ifndef TENSQ_SYNTAX_USES_H
#define TENSQ_SYNTAX_USES_H

#include "syntax/tree.h"

enum use {
    USE_ANY = 1,
    USE_AS_LIST = 2 /* in a way that would suit a list, such as x[0] or len(x) */
};

/* A set of enum use. Where the program has bound the name itself, nothing counts. */
unsigned syntax_uses(const struct tree *tree, const char *name);

#endif
