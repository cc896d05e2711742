/* Making ragged tensors from lists. */
#ifndef TENSQ_VALUE_NESTED_H
#define TENSQ_VALUE_NESTED_H

#include "value/list.h"
#include "value/ragged.h"

/* Whether the items differ in shape, or any at any depth is ragged or null. */
bool ragged_is_needed(const struct list *list);

/* Whether a list holds only numbers, all at one depth, and nulls. */
bool ragged_is_literal(const struct list *list);

/* The axes that a value has at least: an empty list or a null takes as many as its siblings. */
int ragged_rank_of(struct value value);

/* The list's items as rows. Every inner axis varies, unless only values are missing. */
bool ragged_of_list(struct context *cx, const struct list *list, struct value *value);

/* The rows of all the list's items, which are arrays of one rank. */
bool ragged_concat(struct context *cx, const struct list *list, struct value *value);

#endif
