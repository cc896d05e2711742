/* Holding the nodes of a value, as in graph/holds.h. `change` is 1 to hold it, and -1 to let go. A
 * list or a record holds its items only once, however often it is held itself. */
#ifndef TENSQ_VALUE_HOLD_H
#define TENSQ_VALUE_HOLD_H

#include "value/value.h"

void value_hold(struct context *cx, struct value value, int change);

/* The same for a value that may outlive its expression. The explanation of a false check computes
 * what its truths were made from, so in a check nothing that is older than one is freed. */
void value_hold_stored(struct context *cx, struct value value, int change);

/* Frees the elements of the nodes, numbered `first` or above, that are not held. */
void value_collect(struct context *cx, size_t first);

#endif
