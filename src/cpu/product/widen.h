/* Giving a product's load the dtype of its arithmetic. */
#ifndef TENSQ_CPU_PRODUCT_WIDEN_H
#define TENSQ_CPU_PRODUCT_WIDEN_H

#include "bytecode/executor.h"
#include "cpu/kernels.h"

/* Set `stored`, and if it will be widened the rooms, each for all its elements in a task. */
struct widened {
    enum dtype stored;
    void *narrow_room, *wide_room;

    /* The outcome. Its origin is that of the load. */
    struct operand operand;
    enum dtype dtype;
    struct box box; /* with an extent of 1 where the load stands still */
    size_t count;
};

/* Returns false if it did nothing, because the outcome was there already or needs no copy. */
bool widen_load(const struct kernels *kernels, struct widened *widened, const struct operand *load,
                const struct box *box, enum dtype dtype);

#endif
