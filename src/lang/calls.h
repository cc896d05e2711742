/* Calls: what is called, its arguments, and the functions that are written in the language. */
#ifndef TENSQ_LANG_CALLS_H
#define TENSQ_LANG_CALLS_H

#include "lang/machine.h"

/* A step that calls. Its receiver, or what it applies, is on the stack. */
bool evaluate_call(struct machine *m, const struct step *step, struct value *value);

/* A `def` or a `lambda`, with its defaults as they are now. */
bool evaluate_function(struct machine *m, const struct definition *definition, struct value *value);

/* The `define` of library/call/interpreter.h. */
bool call_definition(struct call *call, struct value *result);

/* In lang/functions.c: calls one of a program's functions. The arguments are held. */
bool call_closure(struct machine *m, const struct callable *callable,
                  const struct argument *arguments, size_t count, struct value *result);

#endif
