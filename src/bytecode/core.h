/* The cores that a stage's program cannot say, because the data decides which elements meet.
 * Each is a stage of its own, which an executor runs a *batch* at a time.
 *
 * Most work on *lists*: list i has the elements from offsets[i] up to offsets[i + 1]. */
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
    CORE_SCAN,      /* the running sum or product of each list */
    CORE_SCAN_DOWN, /* the same for each column of matrices of `length` rows by `width`. Only
                            the CPU has it */
    CORE_TAKE,      /* from each row of `length` values, those at the `width` picks, or zeros */
    CORE_TAKE_EACH, /* the same, where each row has its own picks */
    CORE_SEARCH,    /* an answer for each pick, from values that are sorted */
    CORE_COUNT,     /* how many picks are in each of `width` bins. The values are their edges, as
                            in scalar/bins.h; without any, a pick is the number of its bin */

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

struct core_descriptor {
    const char *name;
    enum batch_share shares[BATCH_ARRAYS];
    bool has_lists;
    bool condenses; /* its result is small beside the work that it takes */
};

const struct core_descriptor *core_descriptor_of(enum core_kind kind);

/* From the counts of the values and of the last input, which is the offsets or else the picks. */
int64_t core_unit_count(const struct core *core, int64_t values, int64_t last);

struct batch_extent {
    int64_t counts[BATCH_ARRAYS];
    int64_t lists, longest;
};

/* Links a piece of a list that is scanned to the pieces around it. The lane calls both, in this
 * order, with states as in scalar/scan.h. */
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
    struct handover *handover; /* for a piece; otherwise NULL */
    uint64_t *carried; /* for a piece of a scan down: the states, which the handover only guards */
    bool is_last; /* a device, which has one lane for it, hands back a whole result only then */
};

/* What all the batches of a stage have in common. */
struct batch_load {
    const struct core *core;
    struct batch_extent largest;
    bool on_device[BATCH_ARRAYS]; /* in memory that the executor holds */
    int threads;                  /* that each lane may use */
};

/* The bytes of a scan down's states: for each column of a batch, that of its run so far and that of
 * the runs before. */
size_t scan_down_carried_size(const struct batch_load *load);

/* One thread's state for one such stage. An implementation embeds this as its first member. */
struct batch_lane {
    /* Adds the flags that the elements raise to `flags`. */
    bool (*run)(struct batch_lane *lane, const struct batch *batch, unsigned *flags,
                struct error *err);
    void (*close)(struct batch_lane *lane);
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
