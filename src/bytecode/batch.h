/* The primitives that a stage's program cannot say, because the data decides which elements meet.
 * Each is a stage of its own, which an executor runs a *batch* at a time.
 *
 * Most work on *lists*: list i has the elements from offsets[i] up to offsets[i + 1]. */
#ifndef TENSQ_BYTECODE_BATCH_H
#define TENSQ_BYTECODE_BATCH_H

#include "scalar/reducers.h"

struct error;

enum primitive_kind {
    PRIMITIVE_GATHER, /* the run of `width` values from each pick on, or zeros if there is none */
    PRIMITIVE_FILTER, /* the values whose picks are true; list i is those of FILTER_RUN values */
    PRIMITIVE_LOCATE, /* the positions of the true values, in lists as for a filter */
    PRIMITIVE_REPEAT, /* value i for every element of list i */
    PRIMITIVE_REDUCE, /* one result for each list; for an empty one 0, or 1 for a product */
    PRIMITIVE_SCAN,   /* the running sum or product of each list */
    PRIMITIVE_SORT,   /* each list in the stable order of scalar/order.h */
    PRIMITIVE_ARGSORT /* the positions in its list that would sort it */
};

enum { FILTER_RUN = 256 };

struct primitive {
    enum primitive_kind kind;
    enum dtype dtype, result; /* of the values, and of what comes of them */
    enum reducer reducer;
    int descending;
    int width;
};

/* Picks are int64 for a gather, and bool for a filter. */
enum batch_array { BATCH_VALUES, BATCH_PICKS, BATCH_RESULT, BATCH_ARRAYS };

struct batch_extent {
    int64_t counts[BATCH_ARRAYS];
    int64_t lists, longest;
};

/* A batch has whole lists. All batches of a gather have all its values. */
struct batch {
    struct batch_extent extent;
    void *arrays[BATCH_ARRAYS];
    const int64_t *offsets; /* in the host's memory; the first is that of the arrays' start */
    int64_t first_value;    /* its number among all the values */
};

/* What all the batches of a stage have in common. */
struct batch_load {
    const struct primitive *primitive;
    struct batch_extent largest;
    bool on_device[BATCH_ARRAYS]; /* in memory that the executor holds */
};

/* One thread's state for one such stage. An implementation embeds this as its first member. */
struct batch_lane {
    /* Adds the flags that the elements raise to `flags`. */
    bool (*run)(struct batch_lane *lane, const struct batch *batch, unsigned *flags,
                struct error *err);
    void (*close)(struct batch_lane *lane);
};

SCALAR_INLINE size_t batch_element_size(const struct primitive *primitive, enum batch_array array)
{
    if (array == BATCH_PICKS)
        return primitive->kind == PRIMITIVE_GATHER ? sizeof(int64_t) : sizeof(bool);
    return dtype_size(array == BATCH_VALUES ? primitive->dtype : primitive->result);
}

#endif
