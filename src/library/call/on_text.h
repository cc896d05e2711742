/* Functions that take text. Those that only move or order elements are given its codes, and a
 * method of strings is called once for each word. */
#ifndef TENSQ_LIBRARY_CALL_ON_TEXT_H
#define TENSQ_LIBRARY_CALL_ON_TEXT_H

#include "library/call/entry.h"

/* Leaves `done` false unless the function is one of those, and has text. `run` makes a call. */
bool on_text_call(struct call *call, bool (*run)(struct call *call, struct value *result),
                  struct value *result, bool *done);

#endif
