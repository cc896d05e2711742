/* Arithmetic on a storage dtype is float32's, so functions that compute never see one. */
#ifndef TENSQ_LIBRARY_CALL_WIDEN_H
#define TENSQ_LIBRARY_CALL_WIDEN_H

#include "library/call/function.h"

/* Casts every such tensor in the arguments, at any depth, unless the function only moves elements.
 * Asking it for a result in a storage dtype is an error. */
bool widen_arguments(struct call *call);

#endif
