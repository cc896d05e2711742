/* A stage's program as *passes* of the interpreter (see bytecode/launch.h).
 *
 * If a tile can hold whole rows, one pass runs all the phases. Otherwise each phase is a pass, and
 * values that outlive theirs wait in *scratch*, a block of device memory. So do the states of
 * reductions, as rows of the form that a `struct partial` has: a wide pass leaves one row for each
 * tile along the reduced side, and its merging pass is launched until only row 0 is left. */
#ifndef TENSQ_GPU_SCHEDULE_H
#define TENSQ_GPU_SCHEDULE_H

#include "base/arena.h"
#include "bytecode/executor.h"
#include "bytecode/launch.h"

/* What the far end of a route is; `index` numbers a load, a store, a cell or a word of state. */
struct endpoint {
    enum { ENDPOINT_LOAD, ENDPOINT_STORE, ENDPOINT_SCRATCH, ENDPOINT_STATE } kind;
    int index;
    int64_t size; /* of an element; 1 for an iota */
    bool wide;
};

enum pass_kind {
    PASS_NARROW, /* its plane has only the kept axes */
    PASS_WIDE,
    PASS_MERGING /* for the wide pass before it; its reduced side is rows of states */
};

enum pass_kernel { KERNEL_INTERPRETER, KERNEL_FOLD, KERNEL_SOFTMAX };

struct pass {
    enum pass_kind kind;
    int first_phase, last_phase;
    bool kept_across;
    int64_t tile_kept, tile_reduced; /* the most points of a tile */

    enum pass_kernel kernel; /* the direct ones have endpoints, but no steps */
    uint16_t routine;        /* for those, as in struct launch */
    const struct half_chain
        *chain; /* that stands in for the steps where a task suits it, or NULL */

    /* Filled in with the steps. */
    struct launch_step *steps;
    struct endpoint *endpoints; /* one for each route */
    int step_count, endpoint_count;
    int64_t arena_size;
    uint32_t word_pitch[2];
    bool leaves_states;
};

/* Where a cell is computed and kept. */
struct cell_home {
    int phase;       /* or -1 if no instruction computes it */
    int64_t scratch; /* its offset, or -1 if no other pass needs it */
};

struct schedule {
    const struct program *program;
    struct pass *passes;
    int pass_count;
    struct cell_home *homes;
    int state_words;
    int64_t states, scratch_size; /* the offset of row 0 in scratch, and the bytes of it all */
};

/* The schedule lives in the arena, and serves every task of the workload. */
bool schedule_build(struct schedule *schedule, struct arena *arena, const struct workload *workload,
                    struct error *err);

/* The phase in which a stored cell is stored. */
int schedule_store_phase(const struct schedule *schedule, int cell);

#endif
