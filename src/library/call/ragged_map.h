/* Elementwise calls on ragged tensors. */
#ifndef TENSQ_LIBRARY_CALL_RAGGED_MAP_H
#define TENSQ_LIBRARY_CALL_RAGGED_MAP_H

#include "library/call/function.h"

/* Runs an elementwise call, some of whose arguments are ragged, on their flat values. */
bool ragged_map(struct call *call, bool (*run)(struct call *call, struct value *result),
                struct value *result);

#endif
