/* What the launches of the GPU's kernels say. This header is C and CUDA.
 *
 * A launch of the interpreter covers a *plane* of points, whose rows and columns each stand for
 * some axes of a task's box. A block of threads takes one rectangular *tile* of the plane and runs
 * a list of *steps* on it. Values live in the block's shared memory, the *arena*, with their
 * elements in row order.
 *
 * Where a launch folds, the kept points run along one side of the plane and the reduced points
 * along the other. A *narrow* step then works on one element for each kept point of the tile. It
 * sees these as a single row, numbered by the tile's place along the reduced side. */
#ifndef TENSQ_BYTECODE_LAUNCH_H
#define TENSQ_BYTECODE_LAUNCH_H

#include "bytecode/direct_launch.h"
#include "bytecode/product_launch.h"
#include "scalar/accumulate.h"
#include "scalar/ops.h"
#include "scalar/reducers.h"

/* Calls X(name, the struct that it takes). The last two are in gpu/numeric_launch.h. */
/* clang-format off */
#define EACH_GPU_KERNEL(X)                    \
    X(tensq_interpret, launch)                \
    X(tensq_fold, launch)                     \
    X(tensq_fold_large, launch)               \
    X(tensq_softmax, launch)                  \
    X(tensq_chain, chain_launch)              \
    X(tensq_apply, batch_launch)              \
    X(tensq_multiply, product_launch)         \
    X(tensq_multiply_broadly, product_launch) \
    X(tensq_factorise, matrix_launch)         \
    X(tensq_transform, transform_launch)
/* clang-format on */

enum {
    PACK_SIZE = 16,            /* bytes of the widest access; values start at multiples of it */
    ARENA_SIZE_MAX = 48 << 10, /* what a block may have on every device */
    BLOCK_THREADS_MAX = 256,
    FOLD_FAN = 4 /* states that one thread joins */
};

/* The words of reduction states are values of their own, one `word_pitch` after another. */
enum launch_step_kind {
    STEP_LOAD,     /* result = the route numbered `routine` */
    STEP_IOTA,     /* result = the positions that the route would read */
    STEP_CONSTANT, /* result = `constant`, as one pack */
    STEP_STORE,    /* the route numbered `routine` = operand 0 */
    STEP_SPREAD,   /* result = operand 0, which is narrow or a constant, repeated */
    STEP_MAP,      /* result = a formula of the operands */
    STEP_FOLD,     /* result = the states of operand 0; operands 1 and 2 are room to work in */
    STEP_MERGE,    /* the same, where operand 0 holds states already */
    STEP_FINISH    /* result = what the states in operand 0 stand for */
};

/* Values are named by their offsets in the arena. */
struct __attribute__((aligned(PACK_SIZE))) launch_step {
    uint8_t kind;
    bool narrow;
    bool settles;      /* loads land and all threads meet before the next step */
    uint8_t constants; /* bit i is set if operand i is a constant */
    uint16_t routine;
    uint8_t size;  /* of an element that is moved */
    bool is_quiet; /* a map whose flags are dropped */
    uint16_t result, operands[OP_OPERANDS_MAX];
    uint64_t constant[PACK_SIZE / sizeof(uint64_t)];
};

#define MAP_ROUTINE(op, dtype) ((int)(op) * (int)DTYPE_COUNT + (int)(dtype))
#define CAST_ROUTINE(to, from) MAP_ROUTINE((int)OP_CAST + (int)(to), from)
#define FOLD_ROUTINE(reducer, dtype) MAP_ROUTINE(reducer, dtype)

struct route_axis {
    int64_t stride;
    uint32_t extent;
};

/* Where the points of the plane lie in device memory. A row or column number is taken apart over
 * its inner axes, innermost first, and what is left moves by the outer stride. Strides are bytes.
 */
struct __attribute__((aligned(PACK_SIZE))) route {
    uint64_t address;
    int64_t row_stride, column_stride;
    uint32_t first_axis; /* the rows' inner axes start here, and the columns' follow them */
    uint8_t row_axes, column_axes;
    bool has_packs; /* columns that share a pack in the arena share one in memory too */
    bool crossed;   /* neighbours in memory are in one column */
};

struct launch {
    uint64_t steps, routes, axes; /* the device addresses of arrays */
    uint64_t flags;               /* and of an unsigned that gathers enum flag */
    uint32_t step_count;
    uint32_t first_row, first_column, height, width; /* the part of the plane to cover */
    uint32_t tile_height, tile_width, tiles_across;
    uint32_t first_narrow_row;
    uint32_t word_pitch[2]; /* for a step that is not narrow, and for one that is */
    bool kept_across;       /* the kept points are the columns */
    uint16_t routine;       /* of a direct fold, by the dtype loaded; of a softmax, that dtype */
};

struct chain_launch {
    struct launch plane;
    struct half_chain chain;
};

enum { SHORT_LIST = FOLD_FAN * FOLD_FAN };

/* What a thread of tensq_apply does with its item. */
enum batch_job {
    JOB_GATHER,    /* the item is an element of the result */
    JOB_TAKE,      /* likewise */
    JOB_TAKE_EACH, /* likewise */
    JOB_FILTER,    /* a run of FILTER_RUN values */
    JOB_LOCATE,    /* likewise */
    JOB_REPEAT,    /* an element of the result */

    /* The item is a list. With `to` its state goes there, and otherwise its results are written. */
    JOB_FOLD,  /* of at most SHORT_LIST values */
    JOB_MERGE, /* of as many states in `from` */
    JOB_SCAN,  /* of values, after the state in `from` if that is set */
    JOB_CARRY, /* of the states of runs, in `from`; each becomes that of the runs before it. For a
                  piece, `to` has the state before it, and gets that after it */

    /* The batch is matrices of `length` rows by `width`, from row `first_row` on of the whole ones.
     * `to` has a struct column_run for each of the `runs` of each column. For a piece, `from` has
     * one for each column, which the piece before has left. */
    JOB_DOWN_TOTAL, /* the item is a run */
    JOB_DOWN_CARRY, /* a column */
    JOB_DOWN_SCAN,  /* a run */

    /* `from` has the picks as sorted items, and the item is one of those. `carried` has the count
     * of each bin, and then their stacks. For a scatter, `to` has a struct ranked_value for each.
     */
    JOB_BIN_PLACE,
    JOB_BIN_COUNT,
    JOB_BIN_LIFT,
    JOB_BIN_JOIN, /* two subtrees of `run_length`; the item is as many sorted picks as both have */
    JOB_BIN_PUSH,
    JOB_BIN_TOTAL, /* the item is a bin */

    JOB_CLEAR,  /* the item is a word of `to` */
    JOB_SEARCH, /* a pick */
    JOB_COUNT,  /* a pick */

    /* `to` holds a struct hunt for each list and rank, which starts as zeros. */
    JOB_TALLY,  /* the item is one of a hunt's `runs` */
    JOB_NARROW, /* a hunt */

    /* `from` and `to` hold sort items. The item is a value to sort. */
    JOB_RANK,
    JOB_MERGE_ALL,  /* the item is MERGED_STRETCH values */
    JOB_MERGE_KEPT, /* so many of the `kept` first of a pair of runs; `runs` counts the pairs */
    JOB_TELL_VALUES,
    JOB_TELL_POSITIONS,
    JOB_TELL_TOP,  /* the item is an element of the result */
    JOB_TELL_RANKS /* likewise */
};

/* States as in scalar/scan.h. */
struct column_run {
    struct state before; /* of the runs before it; between JOB_DOWN_TOTAL and the next, its own */
    struct state begun;  /* of its part in the piece before, if it has one */
};

struct ranked_value {
    int64_t rank;      /* in its bin */
    uint64_t words[2]; /* the state of the largest subtree so far that begins with it */
};

enum { MERGED_STRETCH = 16 };

enum { HUNT_BITS = 4, HUNT_DIGITS = 1 << HUNT_BITS, HUNT_RUN = 128 };

/* The search for the key at a rank, a digit at a time from the top, among keys made unsigned. */
struct hunt {
    uint64_t prefix;
    int64_t below; /* keys with a lower prefix */
    unsigned long long tallies[HUNT_DIGITS];
};

struct batch_launch {
    uint64_t values, picks, result, offsets, from, to, carried, flags; /* device addresses */
    int64_t items, lists, value_count, first_value, first_row;
    int64_t width, length; /* the core's */
    int64_t run_length;    /* of a sort; a power of two */
    int64_t runs, kept;    /* runs in the longest list, and the items of each that matter */
    uint32_t shift;        /* of the digit that is hunted */
    uint32_t job, dtype, pick_dtype, reducer, descending, answer;
};

#endif
