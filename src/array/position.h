/* Where an element lies, as the indices that would pick it. */
#ifndef TENSQ_ARRAY_POSITION_H
#define TENSQ_ARRAY_POSITION_H

#include "array/ragged/ragged.h"

struct position {
    int rank;
    int64_t index[RANK_MAX];
};

/* Of the element with that number in C order. */
struct position position_in_shape(const struct shape *shape, int64_t number);

/* Of an entry of an axis. */
struct position position_in_lists(const struct ragged *r, int axis, int64_t entry);

/* "[1, 2]" */
struct shape_text position_text(const struct position *position);

#endif
