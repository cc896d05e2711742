/* Giving several arrays one structure. */
#ifndef TENSQ_ARRAY_RAGGED_ALIGN_H
#define TENSQ_ARRAY_RAGGED_ALIGN_H

#include "array/ragged/ragged.h"

/* Has the arrays' lists on an axis agree, as those before it do; an error if their lengths differ.
 * With `stretches`, a fixed length of 1 is repeated to fit. */
bool ragged_align_lists(struct context *cx, struct ragged *arrays, int count, int axis,
                        bool stretches);

/* Aligns the first `rank` axes, and makes what is missing there in one array missing in all. */
bool ragged_align(struct context *cx, struct ragged *arrays, int count, int rank, bool stretches);

#endif
