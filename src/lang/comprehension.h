/* Evaluating a comprehension for many pieces at once. */
#ifndef TENSQ_LANG_COMPREHENSION_H
#define TENSQ_LANG_COMPREHENSION_H

#include "lang/list.h"

/* What the comprehension makes of one item. */
struct body {
    bool (*evaluate)(void *context, struct value item, struct value *result);
    void *context;
};

/* The list of the body's results, from one evaluation for each length of piece. `done` is false,
 * and nothing is wrong, unless the list has many pieces, and each result is a tensor, or a short
 * list or record of them, whose formula does not depend on the elements. */
bool comprehension_at_once(struct context *cx, const struct list *list, struct body body,
                           struct value *result, bool *done);

#endif
