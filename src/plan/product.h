/* Planning a product: its stage, and the boxes of its tasks. */
#ifndef TENSQ_PLAN_PRODUCT_H
#define TENSQ_PLAN_PRODUCT_H

#include "bytecode/product.h"
#include "plan/planner.h"

/* Adds the stage that stores a target whose node is a NODE_PRODUCT. */
bool product_add_stage(struct planner *planner, const struct target *target);

/* Sets the stage's largest box, and the counts that follow from it. `unit` is the bytes in the
 * largest buffer of an ordinary task. */
void product_choose_box(struct stage *stage, struct product *product, int64_t unit, bool on_device);

#endif
