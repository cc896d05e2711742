/* The figures of `tensq stats`. */
#ifndef TENSQ_COMPARE_SUMMARY_H
#define TENSQ_COMPARE_SUMMARY_H

#include "value/value.h"

enum { SUMMARY_BINS = 16 };

struct summary {
    int64_t finite, nan, inf, zeros;

    /* Of the finite values, if there are any; of their magnitudes if they are complex. */
    enum dtype dtype; /* of the next two */
    _Alignas(double) unsigned char min[DTYPE_MAX_SIZE], max[DTYPE_MAX_SIZE];
    double mean, std;
    int64_t bins[SUMMARY_BINS]; /* from min to max, if they were asked for */
};

/* Takes one pass, and another if something is not finite, or for the bins. */
bool summary_compute(struct context *cx, struct node *x, bool with_bins, struct summary *summary);

#endif
