/* What comparing the elements of a pair comes to. */
#ifndef TENSQ_COMPARE_FIGURES_H
#define TENSQ_COMPARE_FIGURES_H

#include "compare/difference.h"

/* WORST_MISMATCH is the first that is not finite, or else the one with the largest gap. */
enum worst { WORST_GAP, WORST_RELATIVE, WORST_STEPS, WORST_MISMATCH, WORST_COUNT };

enum count {
    COUNT_MISMATCHES, /* with the next */
    COUNT_WILD,       /* with the next */
    COUNT_NAN,
    COUNT_NOT_CLOSE, /* mismatches under --close */
    COUNT_NOT_ZERO,  /* mismatches that a result of all zeros would have */
    COUNT_COUNT
};

/* One element, and how it differs. */
struct spot {
    int64_t number;
    _Alignas(double) unsigned char values[SIDES][DTYPE_MAX_SIZE];
    uint64_t steps; /* of WORST_STEPS */
    double error;   /* of the others; for WORST_MISMATCH negative if no element fails */
};

/* A sum of squares, times 2^(2 * exponent). */
struct squares {
    double sum;
    int exponent;
};

struct figures {
    int64_t counts[COUNT_COUNT];
    struct spot worst[WORST_COUNT];
    struct squares gaps, sizes;
    double peak; /* the largest magnitude in the golden; NaN if it has one */
};

/* Adds the figures of elements that come later. */
void figures_merge(struct figures *figures, const struct figures *later);

double figures_rel_l2(const struct figures *figures);

bool figures_pass(const struct figures *figures, const struct tolerance *tolerance, int64_t size);

/* Whether the check is so loose that zeros would pass in place of a golden that has other values.
 */
bool figures_pass_zeros(const struct figures *figures, const struct tolerance *tolerance,
                        int64_t size);

#endif
