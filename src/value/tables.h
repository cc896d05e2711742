/* Tables with a header, where they meet one another and where they become a matrix. */
#ifndef TENSQ_VALUE_TABLES_H
#define TENSQ_VALUE_TABLES_H

#include "value/list.h"
#include "value/record.h"

/* Gives the tables among the values the columns of the first, in its order. Other names are an
 * error. */
bool tables_align(struct context *cx, struct value *values, size_t count);

/* The same for the items of a list, which is copied if it has several tables. */
bool tables_align_items(struct context *cx, const struct list **list);

/* An integer that the matrix would round is an error. Fails as in graph.h. */
struct node *table_as_matrix(struct context *cx, const struct record *table);

#endif
