/* Ragged tensors and missing values as files see them: flat values in memory, and for each axis
 * how its entries are grouped into lists. Axis 0 is one list; the entries of each axis are the
 * lists of the next, and those of the last are the values. */
#ifndef TENSQ_TENSOR_NESTING_H
#define TENSQ_TENSOR_NESTING_H

#include "tensor/shape.h"

enum { LENGTH_VARIES = -1 };

struct nesting_axis {
    int64_t count;  /* of entries, in all its lists */
    int64_t length; /* of every list that is not missing, or LENGTH_VARIES */

    /* Where each list starts, from 0, and then `count`. A missing list is empty. NULL if list i
     * starts at i * length, as on axis 0. */
    const int64_t *offsets;

    const bool *present; /* for each entry; NULL if none is missing */
};

/* A missing value has its place among the values, and what that holds means nothing. */
struct nesting {
    int rank; /* at least 1 */
    struct nesting_axis axes[RANK_MAX];
};

static inline int64_t nesting_start(const struct nesting_axis *axis, int64_t list)
{
    return axis->offsets ? axis->offsets[list] : list * axis->length;
}

#endif
