/* The subscripts of einsum, such as "...ij,jk->...ik". */
#ifndef TENSQ_ARRAY_CONTRACTION_SUBSCRIPTS_H
#define TENSQ_ARRAY_CONTRACTION_SUBSCRIPTS_H

#include "array/contraction/contract.h"

/* Labels the factors, whose tensors are set, and the result. Checks all that `contract` needs. */
bool subscripts_read(const char *text, struct factor *factors, size_t count, struct labels *result,
                     struct error *err);

#endif
