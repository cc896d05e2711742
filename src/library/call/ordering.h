/* Python's order of numbers, of strings, and of lists by their items. */
#ifndef TENSQ_LIBRARY_CALL_ORDERING_H
#define TENSQ_LIBRARY_CALL_ORDERING_H

#include "value/value.h"

/* Sets `order` as strcmp would. Values that have no order among them, NaN included, are an error.
 */
bool ordering_compare(struct context *cx, struct value a, struct value b, int *order);

#endif
