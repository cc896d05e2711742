/* Giving several arrays one structure. */
#ifndef TENSQ_LANG_RAGGED_ALIGN_H
#define TENSQ_LANG_RAGGED_ALIGN_H

#include "lang/function.h"
#include "lang/ragged/ragged.h"

/* Has the arrays' lists on an axis agree, as those before it do; an error if their lengths differ.
 * With `stretches`, a fixed length of 1 is repeated to fit. */
bool ragged_align_lists(struct context *cx, struct ragged *arrays, int count, int axis,
                        bool stretches);

/* Aligns the first `rank` axes, and makes what is missing there in one array missing in all. */
bool ragged_align(struct context *cx, struct ragged *arrays, int count, int rank, bool stretches);

/* Runs an elementwise call, some of whose arguments are ragged, on their flat values. */
bool ragged_map(struct call *call, bool (*run)(struct call *call, struct value *result),
                struct value *result);

#endif
