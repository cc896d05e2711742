/* Calling a function by name. */
#ifndef TENSQ_LIBRARY_CALL_CALL_H
#define TENSQ_LIBRARY_CALL_CALL_H

#include "library/call/entry.h"

struct argument {
    const char *keyword; /* or NULL */
    struct value value;
};

/* A method's receiver is its first argument. A function that updates that leaves its new value
 * there. */
bool call_entry(struct context *cx, struct entry *entry, struct argument *arguments, size_t count,
                bool is_method, struct value *result);

/* The same by name, which may be a dtype's, for a cast. */
bool call_function(struct context *cx, const char *name, struct argument *arguments, size_t count,
                   struct value *result);

/* Tries value/quick.h on a function of these operands. For one operand `b` is `a`. */
bool call_quickly(struct context *cx, const struct entry *entry, const struct value *a,
                  const struct value *b, struct value *result);

/* With one or two positional arguments. `b` may be NULL. */
bool call_simply(struct context *cx, const char *name, struct value a, const struct value *b,
                 struct value *result);

/* The name of one of a call's parameters, for messages. */
static inline const char *call_parameter_name(const struct call *call, int index)
{
    return call->entry->parameters[index];
}

/* Where the tables among the values meet row by row, their indices must be equal. Gives one that
 * has an index, or NULL. */
bool call_share_index(struct context *cx, const struct value *values, size_t count,
                      const struct record **indexed);

#endif
