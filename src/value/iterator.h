/* Iterators: what gives items one at a time, and only once. */
#ifndef TENSQ_VALUE_ITERATOR_H
#define TENSQ_VALUE_ITERATOR_H

#include "value/list.h"

/* Sets `item->kind` to VALUE_UNSET at the end. */
typedef bool iterator_step(struct context *cx, struct iterator *iterator, struct value *item);

struct iterator {
    struct holder holder;
    iterator_step *next;
    struct value source; /* it holds this, and the frame */
    struct frame *frame;
    int64_t position, count;
    const int64_t *places; /* if it takes only these items of a list */
    enum record_aspect aspect;
    uint64_t birth; /* see alias_allow_effect */
    int depth;      /* of the iterators that it takes from */
    bool is_running;

    /* Of a generator. */
    const struct comprehension *comprehension;
    const struct unit *unit;
    bool skips_conditions;
};

/* NULL with the error set. */
struct iterator *iterator_create(struct context *cx, iterator_step *next, struct value source,
                                 struct value *value);

/* Over whatever list_from takes. It sees the changes to a list or a record. An iterator is its own.
 */
bool iterator_of(struct context *cx, struct value items, struct value *iterator);

bool iterator_next(struct context *cx, struct iterator *iterator, struct value *item);

/* A list of all that is left. */
bool iterator_drain(struct context *cx, struct value iterator, struct value *list);

#endif
