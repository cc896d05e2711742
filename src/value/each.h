/* Subscripts that depend on the elements of a placeholder (see graph/lift.h), and so differ from
 * one piece of a comprehension to the next. They are applied to all the pieces at once.
 *
 * Each function leaves `done` false, and nothing is wrong, if the subscripts are not its kind. If
 * anything fails once one has applied, the comprehension takes its pieces one by one instead. */
#ifndef TENSQ_VALUE_EACH_H
#define TENSQ_VALUE_EACH_H

#include "value/list.h"
#include "value/ragged.h"

/* What a mask selects from each piece. It stands for a vector whose length is not known, so all
 * that takes it is an elementwise call or a reduction. */
struct selections {
    const struct node *placeholder;
    struct value lists; /* ragged, with a row for each piece */
};

/* x[mask], as selections. */
bool each_select(struct context *cx, struct node *x, const struct list *subscripts,
                 struct value *result, bool *done);

/* x[subscripts], where those are integers and slices. */
bool each_pick(struct context *cx, struct node *x, const struct list *subscripts,
               struct value *result, bool *done);

bool each_make_selections(struct context *cx, const struct node *placeholder, struct value lists,
                          struct value *result);

#endif
