/* Stepping through the results of a product's task. */
#ifndef TENSQ_CPU_PRODUCT_WALK_H
#define TENSQ_CPU_PRODUCT_WALK_H

#include "bytecode/product.h"
#include "cpu/product/kernels.h"

enum { WALK_RESULT = PRODUCT_SIDES };

/* Set the first three, and leave the rest zero. After its last point, a walk is at its first. */
struct result_walk {
    const struct operand *operands[PRODUCT_SIDES + 1]; /* the loads, then the results or totals */
    struct box box;   /* with an extent of 1 on the axes not to walk along, but for the terms */
    enum dtype dtype; /* of the loads */
    int64_t index[BOX_RANK_MAX], offsets[PRODUCT_SIDES + 1];
};

static inline bool walk_next(struct result_walk *walk)
{
    for (int axis = walk->box.rank + PRODUCT_TERMS; axis-- > 0;) {
        if (walk->box.extent[axis] == 1)
            continue;
        bool wraps = ++walk->index[axis] == walk->box.extent[axis];
        for (int i = 0; i <= WALK_RESULT; i++)
            walk->offsets[i] +=
                (wraps ? 1 - walk->box.extent[axis] : 1) * walk->operands[i]->stride[axis];
        if (!wraps)
            return true;
        walk->index[axis] = 0;
    }
    return false;
}

static inline char *walk_place(const struct result_walk *walk, int operand, size_t size)
{
    return (char *)walk->operands[operand]->data + walk->offsets[operand] * (int64_t)size;
}

/* A load's factors for the results from here on along an axis. */
static inline struct factors walk_factors(const struct result_walk *walk, int side, int axis)
{
    const int64_t *stride = walk->operands[side]->stride;
    return (struct factors){walk_place(walk, side, dtype_size(walk->dtype)), stride[axis],
                            stride[walk->box.rank + PRODUCT_TERMS]};
}

#endif
