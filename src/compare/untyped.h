/* Text that names no dtype, read in the dtype of what it is compared with. */
#ifndef TENSQ_COMPARE_UNTYPED_H
#define TENSQ_COMPARE_UNTYPED_H

#include "value/value.h"

/* Whether the node is such text, or a view or join of it. Bools need no name, and are not. */
bool untyped_is(const struct node *node);

/* The text's numbers in a float or complex dtype, or in its complex twin if they need that. If any
 * does not spell a value of the dtype, the result keeps a wider one, with those as they are and the
 * others as the values that they spell. Fails as in graph.h. */
struct node *untyped_read_as(struct context *cx, struct node *text, enum dtype dtype);

#endif
