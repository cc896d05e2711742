/* Calls on the selections of value/each.h. */
#ifndef TENSQ_LIBRARY_CALL_SELECTIONS_H
#define TENSQ_LIBRARY_CALL_SELECTIONS_H

#include "library/call/call.h"

bool selections_are_among(const struct argument *arguments, size_t count);

/* As call_function. Any call but an elementwise one or a plain reduction fails. */
bool selections_call(struct context *cx, const struct entry *entry,
                     const struct argument *arguments, size_t count, struct value *result);

#endif
