/* Arrays of indices, and checking that they are in range. Functions fail as in graph.h. */
#ifndef TENSQ_ARRAY_SELECT_INDICES_H
#define TENSQ_ARRAY_SELECT_INDICES_H

#include "array/context.h"

/* As int64, in which a larger uint64 saturates. */
struct node *indices_widen(struct graph *g, struct node *indices);

struct extremes {
    int64_t lowest, highest;
};

/* What integers or bools of this dtype can be, as int64. */
struct extremes indices_of_dtype(enum dtype dtype);

/* Finds them now, for integers or bools that are not empty. */
bool indices_find_extremes(struct context *cx, struct node *indices, struct extremes *found);

/* Checks now that the indices are within `allowed`, and gives their own extremes, or zeros. Else
 * the error is "NOUN 7 at position 2 is out of range ", for the first that is not, and then `why`.
 */
bool indices_check(struct context *cx, struct node *indices, struct extremes allowed,
                   const char *noun, const char *why, struct extremes *found);

/* Checks indices, which count from the end if negative, and gives them as positions on the axis. */
struct node *indices_resolve(struct context *cx, struct node *indices, int axis, int64_t extent);

#endif
