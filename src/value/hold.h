/* Holding the nodes of a value, as in graph/holds.h. `change` is 1 to hold it, and -1 to let go. A
 * list, a record, a frame or an iterator holds its items only once, however often it is held
 * itself. */
#ifndef TENSQ_VALUE_HOLD_H
#define TENSQ_VALUE_HOLD_H

#include "value/value.h"

struct frame;

static inline bool value_may_hold(const struct value *value)
{
    enum value_kind kind = value->kind;
    return kind >= VALUE_TENSOR && kind != VALUE_UNSET && kind != VALUE_STRING &&
           kind != VALUE_MODULE;
}

/* `frame` has the value in a slot, or is NULL. A function does not hold the frame that holds it, or
 * neither would be freed.
 */
void value_hold_in_frame(struct context *cx, struct frame *frame, const struct value *value,
                         int change);

static inline void value_hold_at(struct context *cx, const struct value *value, int change)
{
    if (value_may_hold(value) && !(value->kind == VALUE_TENSOR && value->node->is_immediate))
        value_hold_in_frame(cx, NULL, value, change);
}

static inline void value_hold(struct context *cx, struct value value, int change)
{
    value_hold_at(cx, &value, change);
}

void holder_change(struct context *cx, struct holder *holder, int change);

/* Readies a value to outlive its expression, in a name or a container: it gets an alias, and
 * outside a check it forgets what made it. In a check the explanation may need that, so nothing
 * that is older than a stored truth is freed. */
bool value_store(struct context *cx, struct value *value);

/* Frees the elements of the nodes, numbered `first` or above, that are not held. */
void value_collect(struct context *cx, size_t first);

#endif
