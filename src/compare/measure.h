/* Running the passes that compare a pair. */
#ifndef TENSQ_COMPARE_MEASURE_H
#define TENSQ_COMPARE_MEASURE_H

#include "compare/figures.h"
#include "value/value.h"

/* Without `all_figures`, a pair that passes may get only those about zeros. A side that is a pipe
 * is used up, unless the runner revisits. If the runner only explains, this plans the first pass
 * and leaves the figures zero. */
bool measure(struct context *cx, const struct operand_pair *pair, bool all_figures,
             struct figures *figures);

/* The gaps of the mismatches, or all gaps if `all` is set, with NaN for those that are wild. */
struct node *measure_picture(struct graph *g, const struct operand_pair *pair, bool all);

#endif
