/* Copies of a product's loads: in another order, or in the dtype of its arithmetic. */
#ifndef TENSQ_CPU_PRODUCT_LOADS_H
#define TENSQ_CPU_PRODUCT_LOADS_H

#include "bytecode/executor.h"
#include "cpu/kernels.h"

/* The box with nothing reduced, and an extent of 1 where the load stands still. */
struct box load_box(const struct operand *load, const struct box *box);

/* Gives the load's elements in its `own` box without gaps, and with one axis innermost: where they
 * lie if that is how, and otherwise in `room`. */
struct operand load_gather(const struct kernels *kernels, const struct operand *load,
                           struct box own, enum dtype dtype, int inner, void *room);

/* Set `stored`, and if it will be widened the rooms, each for all its elements in a task. */
struct widened {
    enum dtype stored;
    void *narrow_room, *wide_room;

    /* The outcome. Its origin is that of the load. */
    struct operand operand;
    enum dtype dtype;
    struct box own;
};

/* Returns false if it did nothing, because the outcome was there already or needs no copy. */
bool load_widen(const struct kernels *kernels, struct widened *widened, const struct operand *load,
                const struct box *box, enum dtype dtype);

#endif
