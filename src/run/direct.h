/* Computing small formulas at once on the host, an operation at a time, without a plan or threads.
 * The bytes are the same. Whatever this cannot do is left as it is, for a plan: that includes all
 * that would have an event, which `where` may yet discard. So nothing here is an error. */
#ifndef TENSQ_RUN_DIRECT_H
#define TENSQ_RUN_DIRECT_H

#include "run/run.h"

/* The bytes of the largest operand or result. */
enum { DIRECT_SIZE_MAX = 32 << 10 };

static inline bool direct_is_small(const struct node *node)
{
    return node->count > 0 && node_size(node) <= DIRECT_SIZE_MAX;
}

/* The elements in C order, or NULL. A formula keeps them. */
const void *direct_elements(struct runner *runner, struct node *node);

/* All the elements of a node of any size, of which a small part is wanted; or NULL. Once that has
 * been asked often enough to pay for it, a file is mapped and a formula is computed. */
const void *direct_whole(struct runner *runner, struct node *node);

#endif
