/* Folding in the order of storage, where the order cannot show. */
#ifndef TENSQ_PLAN_FOLD_ORDER_H
#define TENSQ_PLAN_FOLD_ORDER_H

#include "plan/plan.h"

/* Puts the reduced axes in the order in which one of the loads holds them, if the section has only
 * extremes and sums of integers. Its stores must be narrow. */
void fold_order_follow(struct section *section, const struct port *lead);

#endif
