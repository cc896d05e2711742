/* NumPy's pad. */
#ifndef TENSQ_LIBRARY_PADDING_H
#define TENSQ_LIBRARY_PADDING_H

#include "library/call/function.h"

/* The arguments are x, pad_width, mode and constant_values. */
bool call_pad(struct call *call, struct value *result);

#endif
