/* Subscripts of a dense tensor. */
#ifndef TENSQ_VALUE_SUBSCRIPT_DENSE_H
#define TENSQ_VALUE_SUBSCRIPT_DENSE_H

#include "value/alias.h"
#include "value/list.h"

/* x[subscripts], as in NumPy. Fails as in graph.h. */
struct node *subscript_tensor(struct context *cx, struct node *x, const struct list *subscripts);

/* What integers, slices, None and `...` select. */
struct basic_view {
    struct layout layout;
    struct range ranges[RANK_MAX]; /* of each axis of x */
    uint32_t dropped;              /* a bit for each that an integer picks from */
    bool adds_axes;
};

/* Whether there is no array or mask among them. */
bool subscripts_are_basic(const struct list *subscripts);

bool subscript_basic(struct context *cx, struct node *x, const struct list *subscripts,
                     struct basic_view *view);

/* The alias of that view, given the tensor's. NULL with the error set. */
struct alias *subscript_alias(struct context *cx, struct value x, const struct basic_view *view);

/* The same for integers alone, which are the commonest in a loop: the number of their point among
 * those of the first axes, and a range for each. False, and nothing is wrong, for any others, for
 * those out of range, and for more than ALIAS_AXES. */
bool subscript_integers(const struct node *x, const struct list *subscripts, int64_t *number,
                        struct range *ranges);

#endif
