/* Finding the distinct items of a vector or a matrix. */
#ifndef TENSQ_ARRAY_UNIQUE_H
#define TENSQ_ARRAY_UNIQUE_H

#include "array/vector.h"

/* In the order of NumPy's parameters and results. */
enum { UNIQUE_VALUES, UNIQUE_INDEX, UNIQUE_INVERSE, UNIQUE_COUNTS, UNIQUE_RESULTS };

/* What is compared: `count` items, which are the rows of a flat matrix. */
struct unique_items {
    struct node *x;
    int64_t count, width;
    bool equal_nan;
};

/* Gives the values and the counts, and the index and the inverse if they are wanted, as vectors. */
bool unique_find(struct context *cx, const struct unique_items *items, const bool *wanted,
                 struct node **results);

#endif
