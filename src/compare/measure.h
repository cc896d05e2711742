/* Running the passes that compare a pair. */
#ifndef TENSQ_COMPARE_MEASURE_H
#define TENSQ_COMPARE_MEASURE_H

#include "compare/figures.h"
#include "lang/value.h"

struct measuring {
    bool all_figures; /* or else a pair that passes may get only those about zeros */
    bool read_once;   /* nothing else will read the sides, so a pipe may stream */
};

/* If the runner only explains, plans the first pass and leaves the figures zero. */
bool measure(struct context *cx, const struct pair *pair, struct measuring how,
             struct figures *figures);

/* The gaps of the mismatches, or all gaps if `all` is set, with NaN for those that are wild. */
struct node *measure_picture(struct graph *g, const struct pair *pair, bool all);

#endif
