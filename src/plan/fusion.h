/* Fusion: finding how much of the graph above some targets can be computed in one stage.
 *
 * A *term* is a node seen through an access: the number, in C order, of the node's element that
 * each point of the domain needs. Elementwise nodes pass the access on, views change it, and so
 * views end up in the loads. The domain starts as one flat axis, and is split wherever a view needs
 * that. What cannot be fused is *cut*: loaded from a temporary that an earlier stage writes. */
#ifndef TENSQ_PLAN_FUSION_H
#define TENSQ_PLAN_FUSION_H

#include "plan/plan.h"

/* A node that a stage must store, from element `offset` of a storage on. If `width` is set, it is
 * stored as rows of that many elements, `pitch` apart. */
struct target {
    struct node *node;
    struct storage *storage;
    int64_t offset, width, pitch;
};

enum term_kind { TERM_CONSTANT, TERM_IOTA, TERM_LOAD, TERM_MAP, TERM_REDUCE };

struct term {
    enum term_kind kind;
    struct node *node;
    const struct access *access;
    bool must_load; /* the way to it rules fusing out, whatever another way allows */
    struct term *inputs[OP_OPERANDS_MAX];
    struct term *next; /* a term comes after its inputs */

    /* For whoever emits the program. */
    int cell, phase, spread_cell, spread_phase;
};

struct fusion {
    struct box domain;
    int64_t row_length; /* points on the reduced axes; 0 if nothing is reduced */
    bool wide_targets;  /* the targets span the reduced axes too */
    struct access target_access;
    struct term *terms;
    struct term *results[PROGRAM_STORES_MAX];
    int term_count, load_count, cut_count;
};

/* What fusion needs to know of the plan so far. */
struct fusion_context {
    struct arena *arena; /* for the terms */
    const struct plan_options *options;
    const void *planner;
    bool (*is_awaited)(const void *planner, const struct node *node); /* as a temporary */
};

/* The targets have equal counts of elements, and equal widths. */
bool fuse(const struct fusion_context *context, struct target *const *targets, int count,
          struct fusion *fusion, struct error *err);

/* Whether a load is of something that an earlier stage must compute. */
bool term_is_cut(const struct term *term);

#endif
