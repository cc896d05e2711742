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

/* Makes a list of records one record of lists, and leaves any other value as it is. */
bool table_of_rows(struct context *cx, struct value *value);

/* After that, makes each field of a record, at any depth, a tensor of numbers or text, and gives
 * the length that they must share. What is unusable stays so. */
bool table_of_columns(struct context *cx, struct value *record, int64_t *rows);

/* For a new record of such columns, which has rows even if it is no table. */
bool table_mark_rows(struct context *cx, struct value *record);

/* An error if float64 would round an integer of the column. */
bool table_check_exact(struct context *cx, const char *key, struct node *column);

/* An integer that the matrix would round is an error. Fails as in graph.h. */
struct node *table_as_matrix(struct context *cx, const struct record *table);

#endif
