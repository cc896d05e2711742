/* The cores that a stage's program cannot say, because the data decides which elements meet. An
 * executor runs them a *batch* at a time. The product is a core too, but has bytecode/product.h.
 *
 * Many work on *lists*: list i has the elements from offsets[i] up to offsets[i + 1].
 *
 * A core is a kind here, a row in core.c, and a row with a kernel in each of cpu/batch.c and
 * gpu/batch_run.c, which launches the jobs of cuda/apply.cuh. */
#ifndef TENSQ_BYTECODE_CORE_H
#define TENSQ_BYTECODE_CORE_H

#include "scalar/reducers.h"

struct error;
struct state;

enum core_kind {
    CORE_GATHER,    /* the run of `width` values from each pick on, or zeros if there is none */
    CORE_FILTER,    /* the values whose picks are true; list i is those of FILTER_RUN values */
    CORE_LOCATE,    /* the positions of the true values, in lists as for a filter */
    CORE_REPEAT,    /* value i for every element of list i */
    CORE_REDUCE,    /* one result for each list; for an empty one 0, or 1 for a product */
    CORE_SCAN,      /* the running sum, product or extreme of each list */
    CORE_SCAN_DOWN, /* the same for each column of matrices of `length` rows by `width` */
    CORE_TAKE,      /* from each row of `length` values, those at the `width` picks, or zeros */
    CORE_TAKE_EACH, /* the same, where each row has its own picks */
    CORE_SEARCH,    /* an answer for each pick, from values that are sorted */
    CORE_COUNT,     /* how many picks are in each of `width` bins. The values are their edges, as
                            in scalar/bins.h; without any, a pick is the number of its bin */

    /* For these a pick is the int64 number of a value's bin, of `width`; any other is left out. */
    CORE_SCATTER,   /* the sum of each bin's values, as of a list; see scalar/scatter.h */
    CORE_PARTITION, /* the values by bin, each bin's in their order, from its offset on */

    /* Signals of `columns` points, at most 2^15; see fourier/plan.h. */
    CORE_TRANSFORM,
    CORE_CONVOLVE, /* the last `width` points of the inverse of the transform times the picks */

    /* Matrices of `rows` by `columns`, of float64 or complex128; see matrix/matrix.h. The results
     * of each follow one another. A triangle that is read is the lower one. */
    CORE_SOLVE, /* the picks are the right-hand sides */
    CORE_INVERT,
    CORE_PIVOTS,   /* the diagonal of U, whose product is the determinant */
    CORE_CHOLESKY, /* L */
    CORE_QR,       /* R, and Q */
    CORE_EIGH,     /* the values, and the vectors as columns */
    CORE_SVD,      /* the values, and U and V^H */
    CORE_EIG,      /* as for CORE_EIGH, but always complex */

    /* These follow the stable order of scalar/order.h. */
    CORE_SORT,    /* each list in order */
    CORE_ARGSORT, /* the positions in its list that would sort it */
    CORE_TOP,     /* the first `width` of those positions */
    CORE_SELECT   /* of lists of one length: what the keys at the `width` picks stand for */
};

/* The number of values that go before a pick, on the left of its equals or on their right; or
 * whether it has an equal. */
enum search_answer { SEARCH_LEFT, SEARCH_RIGHT, SEARCH_FOUND };

enum { FILTER_RUN = 256 };

enum core_option {
    CORE_VECTORS = 1 << 0, /* also the results after the first */
    CORE_FULL = 1 << 1,    /* Q, U and V are square */
    CORE_SINGLE = 1 << 2,  /* the vectors will be rounded to single precision */
    CORE_INVERSE = 1 << 3,
    CORE_REAL = 1 << 4 /* the signal is, of an even length; its spectrum ends at half of that */
};

/* Equal cores have equal bytes, so there is no padding. */
struct core {
    enum core_kind kind;
    enum dtype dtype, picks, result; /* of the three arrays */
    enum reducer reducer;
    union {
        int descending;
        enum search_answer answer;
    };
    int64_t width, length;
    int64_t rows, columns;
    uint64_t options;
    double scale; /* of a transform's results */
};

enum batch_array { BATCH_VALUES, BATCH_PICKS, BATCH_RESULT, BATCH_ARRAYS };

/* Batches are cut between *units*: lists, rows, or else picks. This is what of
 * an array goes with each. */
enum batch_share {
    SHARE_NONE,
    SHARE_WHOLE, /* every batch has all of it; a batch adds to such a result */
    SHARE_ONE,
    SHARE_WIDTH,
    SHARE_LENGTH,
    SHARE_RUN, /* FILTER_RUN elements */
    SHARE_LIST
};

/* Where batches may be cut, besides between units. */
enum core_cutting {
    CUT_NOWHERE,
    CUT_IN_LISTS,  /* at a multiple of SCAN_RUN */
    CUT_IN_COLUMNS /* between the rows of a matrix, or within one */
};

struct batch_load;

/* All that the graph, the planner and the scheduler know of a kind of core. */
struct core_descriptor {
    const char *name;
    enum batch_share shares[BATCH_ARRAYS];
    enum dtype (*result)(const struct core *core);
    bool has_lists; /* its units, whose offsets are its last input */
    bool has_bins;  /* the offsets of those are its last input */
    bool sorts;     /* and so costs several times what the others do */
    enum core_cutting cutting;
    int64_t together; /* if set, a batch has a multiple of that many units */

    /* Set if the batches take turns with some state, which starts as zeros. Gives its bytes on the
     * CPU. A whole result is then shared by the lanes; otherwise each has its own, and they are
     * added up. */
    size_t (*carried_size)(const struct batch_load *load);
};

const struct core_descriptor *core_descriptor_of(enum core_kind kind);

/* The number of its inputs that are arrays: the values, and perhaps the picks. */
static inline size_t core_array_inputs(const struct core_descriptor *descriptor)
{
    return descriptor->shares[BATCH_PICKS] == SHARE_NONE ? 1 : 2;
}

struct batch_extent {
    int64_t counts[BATCH_ARRAYS];
    int64_t lists, longest;
};

/* Links a batch to those around it. The lane calls both, in this order, with states as in
 * scalar/scan.h. */
struct handover {
    void (*receive)(struct handover *handover, struct state *before); /* waits for it */
    void (*pass)(struct handover *handover, const struct state *after);
};

/* A batch has whole lists; or for a scan one piece of a list, which starts at a run. For a scan
 * down it has whole matrices, or else it is a piece: some rows of one, or a part of one row. */
struct batch {
    struct batch_extent extent;
    void *arrays[BATCH_ARRAYS];
    const int64_t *offsets;    /* in the host's memory; the first is that of the arrays' start */
    int64_t first_value;       /* its number among all the values */
    struct handover *handover; /* for a piece, or a batch that carries; otherwise NULL */
    void *carried;             /* on the CPU, what it carries; the handover only guards that */
};

/* Waits for the batch's turn with what it carries. False if the work has failed meanwhile. */
bool batch_await_turn(const struct batch *batch);
void batch_pass_turn(const struct batch *batch);

/* What all the batches of a stage have in common. */
struct batch_load {
    const struct core *core;
    struct batch_extent largest;
    bool on_device[BATCH_ARRAYS]; /* in memory that the executor holds */
    int threads;                  /* that each lane may use */
    int64_t units;                /* of all batches */

    /* Fails once the user has interrupted the run. A long batch asks from time to time. */
    bool (*may_go_on)(const void *runner, struct error *err);
    const void *runner;
};

SCALAR_INLINE size_t batch_element_size(const struct core *core, enum batch_array array)
{
    return dtype_size(array == BATCH_VALUES  ? core->dtype
                      : array == BATCH_PICKS ? core->picks
                                             : core->result);
}

SCALAR_INLINE bool core_scans(enum core_kind kind)
{
    return kind == CORE_SCAN || kind == CORE_SCAN_DOWN;
}

SCALAR_INLINE bool core_factorises(enum core_kind kind)
{
    return kind >= CORE_SOLVE && kind <= CORE_EIG;
}

/* The number of vectors of that length that a factorisation gives. */
SCALAR_INLINE int64_t core_inner_extent(const struct core *core, int64_t length)
{
    return core->options & CORE_FULL    ? length
           : core->rows < core->columns ? core->rows
                                        : core->columns;
}

SCALAR_INLINE bool core_orders(enum core_kind kind)
{
    return kind >= CORE_SORT;
}

/* Whether a search for `key` goes past a value with the key `met`. */
SCALAR_INLINE bool search_passes(enum search_answer answer, int64_t met, int64_t key)
{
    return (met < key) | ((met == key) & (answer == SEARCH_RIGHT));
}

#endif
