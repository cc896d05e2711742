/* Contractions: products of tensors whose axes have labels, summed over the labels that the result
 * lacks. Every function of the group Products but `outer` is one. */
#ifndef TENSQ_ARRAY_CONTRACTION_CONTRACT_H
#define TENSQ_ARRAY_CONTRACTION_CONTRACT_H

#include "array/context.h"

enum { LABELS_MAX = 3 * RANK_MAX };

struct labels {
    int count;
    uint8_t at[RANK_MAX];
};

/* A label that is repeated takes the diagonal. */
struct factor {
    struct node *x;
    struct labels labels;
};

/* The factors have one dtype, which the result has too, and are overwritten. The extents of a label
 * are equal within a factor, and broadcast between factors. The result's labels are distinct, and
 * each is on some factor. NULL as in graph.h. */
struct node *contract(struct context *cx, struct factor *factors, size_t count,
                      const struct labels *result);

/* The first axis with the label, or -1. */
int labels_find(const struct labels *labels, int label);

static inline void labels_add(struct labels *labels, int label)
{
    labels->at[labels->count++] = (uint8_t)label;
}

#endif
