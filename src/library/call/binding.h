/* Binding arguments to a function's parameters, as Python does. */
#ifndef TENSQ_LIBRARY_CALL_BINDING_H
#define TENSQ_LIBRARY_CALL_BINDING_H

#include "library/call/call.h"

/* Fills in the arguments of a call that has its entry. */
bool bind_arguments(struct call *call, const struct argument *arguments, size_t count);

#endif
