/* What the planner knows of each node that its roots need: who else uses it, and what computing it
 * again would cost. A wrong guess here costs time or memory, and never changes a result.
 *
 * A *use* is an input of a node, or a root. A use of a view counts as one of what it views. */
#ifndef TENSQ_PLAN_USAGE_H
#define TENSQ_PLAN_USAGE_H

#include "plan/plan.h"

/* The weight of reading an element. That of a simple operation is 1. */
enum { LOAD_WEIGHT = 2 };

struct usage {
    float weight;   /* of computing one element from sources and cores */
    int pending;    /* uses that no stage has taken */
    int held_users; /* those among the node's that the plan computes */
    int times;      /* that this plan computes all of it */
    bool is_root;
    bool is_live;            /* a later plan may need it, whatever this one keeps */
    bool is_taken;           /* some stage has taken its uses of its inputs */
    struct storage *awaited; /* its temporary, while the stage to write that is yet to be planned */

    /* What one walk of plan/fusion.h has met so far. */
    struct meeting {
        unsigned walk;
        int uses, terms;
        int64_t points;  /* of all the terms */
        bool is_covered; /* one of them has every element */
        bool is_expanded;
        bool has_shared_user, has_live_user; /* which this stage computes without storing it */
    } met;

    struct node *expanded; /* a view as a source, as in tensor/expanded.h; or NULL */
};

/* Starts zeroed. */
struct usage_survey {
    struct node **nodes; /* by rising number */
    size_t count;
};

/* Gives each node that the roots need its `usage`, in the arena. End it even if this fails. */
bool usage_survey(struct usage_survey *survey, struct arena *arena,
                  const struct plan_options *options, const struct root *roots, size_t count,
                  bool is_last, struct error *err);

/* Takes the usages away again, and tells the plan which nodes it computes. */
void usage_end(struct usage_survey *survey, struct plan *plan);

/* What a use of the node is a use of. */
static inline struct node *usage_base(struct node *node)
{
    while (node->kind == NODE_VIEW && !node->source)
        node = node->inputs[0];
    return node;
}

/* Notes that a stage has taken one use of the node, or all the node's uses of its inputs. */
static inline void usage_take_one(struct node *node)
{
    usage_base(node)->usage->pending--;
}

void usage_take_inputs(const struct node *node);

#endif
