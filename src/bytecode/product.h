/* The product core: matrices times matrices, as scalar/product.h defines their sums. It takes
 * the place of a stage's program.
 *
 * The domain has any batch axes, then the columns, the rows and the terms, which alone are reduced.
 * The left load does not move along the columns, nor the right one along the rows. The store has
 * its columns side by side.
 *
 * If the terms are cut across tasks, they are cut between chains, and one lane gets them in order
 * and keeps the totals itself until the task that finishes. */
#ifndef TENSQ_BYTECODE_PRODUCT_H
#define TENSQ_BYTECODE_PRODUCT_H

#include "bytecode/executor.h"
#include "scalar/product.h"

enum product_side { PRODUCT_LEFT, PRODUCT_RIGHT, PRODUCT_SIDES };

/* The last axes of the domain, as offsets from its rank. */
enum { PRODUCT_COLUMNS = -3, PRODUCT_ROWS, PRODUCT_TERMS, PRODUCT_AXES = 3 };

struct product {
    enum dtype arithmetic;            /* float32, float64, int64 or uint64 */
    enum dtype stored[PRODUCT_SIDES]; /* each has a direct cast to that */
    enum dtype result;                /* any real float for floats, and otherwise the same */
    int chain;                        /* terms in one: PRODUCT_CHAIN, or 1 to add up chains */
    bool has_one_right;   /* every task has the whole of the right load, which is one matrix */
    bool uses_right_once; /* each part of that load meets all its rows in one task and matrix */
    int64_t counts[PRODUCT_SIDES]; /* the most elements that a task has of each load */
};

static inline int64_t product_extent(const struct box *box, int axis)
{
    return box->extent[box->rank + axis];
}

/* The terms that a task adds. */
static inline int64_t product_terms(const struct task *task)
{
    return task->kind == TASK_FINISH ? 0 : product_extent(&task->box, PRODUCT_TERMS);
}

/* Whether a task goes on from the totals of the one before. */
static inline bool product_resumes(const struct task *task)
{
    return task->kind == TASK_FINISH || task->first_reduced > 0;
}

static inline size_t product_total_size(const struct product *product)
{
    return dtype_is_integer(product->arithmetic) ? sizeof(exact_total) : sizeof(double);
}

#endif
