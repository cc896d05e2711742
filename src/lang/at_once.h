/* Evaluating a comprehension for many pieces at once. */
#ifndef TENSQ_LANG_AT_ONCE_H
#define TENSQ_LANG_AT_ONCE_H

#include "value/list.h"

/* What the comprehension, or its condition, makes of one item. */
struct body {
    bool (*evaluate)(void *context, struct value item, struct value *result);
    void *context;
};

/* Some items of a list. */
struct choice {
    const int64_t *places; /* in rising order, or NULL for every item */
    int64_t count;
};

/* Narrows a choice of every item to those that meet the condition. `done` is false, and nothing is
 * wrong, unless the list has many pieces, and the condition is one formula for each length. */
bool comprehension_choose(struct context *cx, const struct list *list, struct body condition,
                          struct choice *choice, bool *done);

/* The list of the body's results, from one evaluation for each length of piece. `done` is false,
 * and nothing is wrong, unless many pieces are chosen, and each result is a tensor, or a short list
 * or record of them, whose formula does not depend on the elements. */
bool comprehension_at_once(struct context *cx, const struct list *list, struct choice choice,
                           struct body body, struct value *result, bool *done);

#endif
