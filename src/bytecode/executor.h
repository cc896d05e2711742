/* The executor interface. An executor runs one task at a time, from buffers to buffers: a program
 * or a product on a box of its domain, or another core on a batch. The scheduler in src/run does
 * all reading, sharing out and writing. */
#ifndef TENSQ_BYTECODE_EXECUTOR_H
#define TENSQ_BYTECODE_EXECUTOR_H

#include "bytecode/core.h"
#include "bytecode/partial.h"
#include "bytecode/program.h"

struct budget;
struct error;
struct product;

enum { BOX_RANK_MAX = 32 };

struct box {
    int rank;
    int64_t extent[BOX_RANK_MAX];
    uint32_t reduced; /* bit i is set if axis i is reduced */
};

/* Where the elements of a box lie. Strides count elements, and may be zero or negative; a narrow
 * operand has zero on the reduced axes. */
struct operand {
    void *data;     /* the element at the box's origin; NULL for an iota */
    int64_t origin; /* for an iota: its value there */
    int64_t stride[BOX_RANK_MAX];
    bool unchanged; /* a load with the same elements as in the lane's previous task */
};

enum task_kind {
    TASK_WHOLE,      /* the box has all of the reduced axes */
    TASK_ACCUMULATE, /* push the box's reductions on `partial`, and store only what is wide */
    TASK_FINISH /* take the reductions from `partial`, which is complete, and store what is narrow.
                   For a core with a whole result: after all batches, hand that back */
};

struct task {
    enum task_kind kind;
    struct box box;
    const struct operand *loads, *stores;
    struct partial *partial;
    int64_t first_reduced; /* the box's reduced points are consecutive in C order from this one */
    const struct batch *batch; /* in place of all that, for a workload of batches */
};

static inline bool task_stores(enum task_kind kind, bool wide)
{
    return kind == TASK_WHOLE || wide == (kind == TASK_ACCUMULATE);
}

/* What all the tasks of a stage have in common. */
struct workload {
    const struct program *program; /* verified */
    struct box largest;            /* no task exceeds it on any axis */
    bool kept_inside;              /* advice: loop over the kept points innermost */
    bool splits;                   /* tasks accumulate and finish; otherwise all are whole */
    const struct product *product; /* if set, the program has only its counts of loads and stores */
    const struct batch_load *batches; /* if set, nothing else is */
};

/* One thread's state for one stage. An implementation embeds this as its first member. */
struct lane {
    /* Adds the flags that the elements raise to `flags`. */
    bool (*run)(struct lane *lane, const struct task *task, unsigned *flags, struct error *err);

    /* A partial_combiner, with the lane as context, for the box of its last task. */
    partial_combiner *combine;

    void (*close)(struct lane *lane);

    /* Set by an executor with a device. Gives the buffer, owned by the lane, in which an operand's
     * elements will lie in every task; or NULL with `err` set. Operands are numbered loads first.
     * One without a buffer is an iota, or lies in memory that the executor holds. */
    void *(*buffer)(struct lane *lane, int operand, size_t size, struct error *err);
};

/* An implementation embeds this as its first member. One thread makes all these calls, and opens
 * and closes all lanes. */
struct executor {
    const char *name;

    /* The workload outlives the lane. */
    bool (*open)(struct executor *executor, const struct workload *workload, struct budget *budget,
                 struct lane **lane, struct error *err);

    /* The rest is set by an executor with a device: one that cannot reach the host's memory. */
    int lanes_max;

    /* Room on the device, or NULL with `err` set. A temporary is refused before the memory is full,
     * which leaves room for the buffers of tasks. The address is good only for adding to, and as
     * the data of an operand. */
    void *(*hold)(struct executor *executor, size_t size, bool is_temporary, struct error *err);
    void (*release)(struct executor *executor, void *address, size_t size);
};

static inline bool executor_has_device(const struct executor *executor)
{
    return executor->hold != NULL;
}

/* The number of points on the reduced axes, or on the kept ones. */
static inline int64_t box_count(const struct box *box, bool reduced)
{
    int64_t count = 1;
    for (int axis = 0; axis < box->rank; axis++)
        if ((box->reduced >> axis & 1) == reduced)
            count *= box->extent[axis];
    return count;
}

/* Makes two axes of one, the inner `length` long. The rank must be below BOX_RANK_MAX. */
static inline void box_split(struct box *box, int axis, int64_t length)
{
    for (int i = box->rank++; i > axis; i--)
        box->extent[i] = box->extent[i - 1];
    box->extent[axis] /= length;
    box->extent[axis + 1] = length;
    uint32_t through = (UINT32_C(2) << axis) - 1;
    box->reduced = (box->reduced & through) | (box->reduced & ~(through >> 1)) << 1;
}

#endif
