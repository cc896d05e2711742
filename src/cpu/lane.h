/* A CPU lane: a register machine that runs a stage's program on one thread.
 *
 * Within a task every value is packed in one order, so each phase is a loop over flat blocks that
 * fit the L1 cache. Registers hold one block; loads and tiles hold the whole task. */
#ifndef TENSQ_CPU_LANE_H
#define TENSQ_CPU_LANE_H

#include "bytecode/executor.h"
#include "cpu/kernels.h"

/* Where a cell's elements are during the current task. */
struct cell_binding {
    struct planes at;
    size_t step;       /* bytes an element in each plane, or 0 if every block uses the same room */
    struct planes own; /* the lane's room for it */
    int load;         /* for a cell that need not be computed, the load that stands for it; or -1 */
    bool packed;      /* a load whose own room holds the previous task's elements */
    int uses;         /* as an operand */
    int chain_length; /* of the chain that starts with the instruction that computes it, or 0 */
};

struct cpu_lane {
    struct lane lane;
    const struct kernels *kernels;
    const struct program *program;
    struct budget *budget;
    bool kept_inside;
    size_t block;
    size_t kept, reduced; /* the points of the current task */
    uint64_t *states;     /* room for the states of all reductions over a task */
    int in_place_count,
        in_place[PROGRAM_LOADS_MAX]; /* the loads that the task uses where they lie */
    struct cell_binding cells[];
};

bool cpu_lane_open(const struct kernels *kernels, const struct workload *workload,
                   struct budget *budget, struct lane **lane, struct error *err);

/* The planes of a cell from element `first` of the task on. */
static inline struct planes binding_from(const struct cell_binding *binding, size_t first)
{
    size_t offset = first * binding->step;
    return (struct planes){(char *)binding->at.re + offset,
                           binding->at.im ? (char *)binding->at.im + offset : NULL};
}

#endif
