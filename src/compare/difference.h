/* The formulas that compare two tensors element by element. They fail as in graph.h. */
#ifndef TENSQ_COMPARE_DIFFERENCE_H
#define TENSQ_COMPARE_DIFFERENCE_H

#include "compare/tolerance.h"
#include "graph/formula.h"

enum side { ACTUAL, EXPECTED, SIDES };

struct operand_pair {
    struct node *sides[SIDES];  /* of one shape, and any dtypes */
    enum dtype unit;            /* the real dtype in whose last place errors are counted */
    struct tolerance tolerance; /* for that dtype */
    bool no_nan, bits;
};

/* Each has the pair's shape. The errors are 0 where a side is not finite. */
struct difference {
    struct node *same;
    struct node *wild;  /* not the same, and not both finite: no tolerance excuses it */
    struct node *nan;   /* wild, with a NaN */
    struct node *gap;   /* |actual - expected|, as float64 */
    struct node *size;  /* |expected| as float64, or 0 if that is not finite */
    struct node *steps; /* the distance in last places, as uint64; it saturates */
    bool is_tame;       /* nothing is wild, and `wild` and `nan` are NULL */
};

/* If the sides are taken to be finite the formulas are cheaper, and where one is not, neither is
 * the gap. */
enum assumption { ASSUME_NOTHING, ASSUME_FINITE };

bool difference_build(struct graph *g, const struct operand_pair *pair, enum assumption assumption,
                      struct difference *difference);

/* Where the elements pass a tolerance. */
struct node *difference_passes(struct graph *g, const struct difference *difference,
                               const struct tolerance *tolerance);

/* A cheaper formula, for sides of one dtype. It is true only where the elements pass, and for
 * nearly all that do. Under --rel-l2 it is true only where they are the same. */
struct node *difference_screen(struct graph *g, const struct operand_pair *pair);

#endif
