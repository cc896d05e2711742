/* What the reductions share: their operand, their axes, and the shape of their result. */
#ifndef TENSQ_LIBRARY_FOLDING_H
#define TENSQ_LIBRARY_FOLDING_H

#include "array/ragged/group.h"
#include "library/operands.h"

/* In a row's `detail`, beside the reducer or variant: NaNs are left out; or leaving out missing
 * values is the function's purpose. */
enum { SKIPS_NAN = 1 << 8, COUNTS_PRESENT = 1 << 9 };

struct folding {
    struct graph *g;
    struct node *x;
    uint32_t axes;
    int64_t length; /* elements in each result */
    bool keepdims;
    bool skips_nan; /* asked for, and the dtype has NaNs */

    /* For a ragged operand. If `groups.offsets` is set, the lists of `x` are folded, not its axes.
     */
    bool is_ragged;
    struct grouping groups;
};

/* From argument 0, and those with these numbers; `keepdims` may be -1 to keep them always. */
bool folding_begin(struct call *call, int axis, int keepdims, struct folding *folding);

/* The same, where the operand may be ragged. */
bool folding_begin_ragged(struct call *call, int axis, int keepdims, bool with_positions,
                          struct folding *folding);

/* The error of a function that runs only along the last axis of a ragged tensor. */
bool folding_refuse_axis(struct call *call);

static inline struct node *folding_reduce(const struct folding *folding, enum reducer reducer,
                                          struct node *x)
{
    return folding->groups.offsets
               ? graph_reduce_lists(folding->g, reducer, x, folding->groups.offsets)
               : graph_reduce(folding->g, reducer, x, folding->axes);
}

/* As float64: the elements in each result, without the NaNs if those are skipped. */
struct node *folding_count(const struct folding *folding);

/* Casts what folding_reduce gave, and removes the folded axes unless they are kept. */
bool folding_end(const struct folding *folding, struct node *folded, enum dtype dtype,
                 struct value *result);

/* The same for a reduction without an identity: an empty list gives null. */
bool folding_end_or_null(const struct folding *folding, struct node *folded, enum dtype dtype,
                         struct value *result);

/* A 64-bit sum or product of `operand`s in the dtype that was `asked` for, or for DTYPE_COUNT in
 * NumPy's. NULL as in graph.h. */
struct node *folding_total(struct context *cx, struct node *total, enum dtype operand,
                           enum dtype asked);

#endif
