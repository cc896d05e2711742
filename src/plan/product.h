/* Planning a product: its section, and the boxes of its tasks. */
#ifndef TENSQ_PLAN_PRODUCT_H
#define TENSQ_PLAN_PRODUCT_H

#include "bytecode/product.h"
#include "plan/planner.h"

/* An input of a core's node, and the node under its views and casts that the core's load reads. */
struct core_operand {
    struct node *input, *read;
};

/* Fills in the section of a NODE_PRODUCT, but for the storages of its ports. */
bool product_describe(struct planner *planner, const struct node *node, struct section *section,
                      struct core_operand *operands);

/* Sets the section's largest box, and the counts that follow from it. `unit` is the bytes in the
 * largest buffer of an ordinary task. */
void product_choose_box(struct section *section, struct product *product, int64_t unit,
                        bool on_device);

#endif
