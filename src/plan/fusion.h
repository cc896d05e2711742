/* Fusion: finding how much of the graph above some targets can be computed in one stage.
 *
 * A *term* is a node seen through an access: the number, in C order, of the node's element that
 * each point of the domain needs. Elementwise nodes pass the access on, views change it, and so
 * views end up in the loads. The domain starts as one flat axis, and is split wherever a view needs
 * that. What cannot be fused is *cut*: loaded from a temporary that an earlier stage writes. So is
 * what other stages need too, if that costs less than computing it again. */
#ifndef TENSQ_PLAN_FUSION_H
#define TENSQ_PLAN_FUSION_H

#include "plan/plan.h"

/* A node that a stage must store, from element `offset` of a storage on. If `width` is set, it is
 * stored as rows of that many elements, `pitch` apart. */
struct target {
    struct node *node;
    struct storage *storage;
    int64_t offset, width, pitch;
    bool is_use; /* as in plan/usage.h, which its stage takes */
};

static inline bool target_is_own_temporary(const struct target *target)
{
    return target->storage->kind == STORAGE_TEMPORARY && target->storage->node == target->node;
}

enum term_kind { TERM_CONSTANT, TERM_IOTA, TERM_LOAD, TERM_MAP, TERM_REDUCE };

struct term {
    enum term_kind kind;
    struct node *node;
    const struct access *access;
    bool must_load; /* the way to it rules fusing out, whatever another way allows */
    struct term *inputs[OP_OPERANDS_MAX];
    int64_t points;    /* how many of the node's elements it has, at most */
    bool is_chosen;    /* it is cut only to spare other stages the work */
    bool is_covered;   /* it has every element of the node */
    bool is_alone;     /* no other term has the node */
    bool is_shared;    /* a stage that is yet to be planned, and so runs earlier, needs the node */
    bool is_live;      /* a later plan may need it */
    struct term *next; /* a term comes after its inputs */

    /* For whoever emits the program. */
    int cell, phase, spread_cell, spread_phase;
};

struct fusion {
    struct box domain;
    int64_t row_length; /* points on the reduced axes; 0 if nothing is reduced */
    int64_t wide_count; /* targets of this many elements span the reduced axes too; or 0 */
    bool holds_rows;    /* a reduction is broadcast back over them */
    struct access target_accesses[2]; /* of the other targets, and of those */
    struct term *terms;
    struct term *results[PROGRAM_STORES_MAX];
    bool is_wide[PROGRAM_STORES_MAX];
    int term_count, load_count, cut_count, reduce_count;
    int core_count; /* loads of cores that no other stage awaits */
    bool is_early;  /* it stores a temporary, other than the first target, that is_shared */
};

/* What fusion needs to know of the plan so far, besides the usage of each node. */
struct fusion_context {
    struct arena *arena;      /* for the terms */
    struct arena *plan_arena; /* for what the stages refer to */
    const struct plan_options *options;
    bool is_last;
    unsigned walks;
};

/* Whether the targets could have one domain: they have equal widths, and equal counts of elements
 * unless some are reductions of as many as the others have. */
bool fusion_takes(struct target *const *targets, int count);

bool fuse(struct fusion_context *context, struct target *const *targets, int count,
          struct fusion *fusion, struct error *err);

/* Whether a load is of a core that could run in this stage. */
bool term_is_own_core(const struct term *term);

/* Whether a load is of something that an earlier stage must compute. */
bool term_is_cut(const struct term *term);

#endif
