/* Formulas on flat vectors and on the offsets that cut them into lists. Offsets are always in
 * memory, because the sizes of other nodes depend on them. Functions that give a node fail as in
 * graph.h. */
#ifndef TENSQ_ARRAY_VECTOR_H
#define TENSQ_ARRAY_VECTOR_H

#include "array/context.h"

/* The elements outlive the graph. NULL for none. */
struct node *vector_in_memory(struct graph *g, enum dtype dtype, int64_t count,
                              const void *elements);

struct node *vector_iota(struct graph *g, int64_t count);
struct node *vector_flat(struct graph *g, struct node *x);
struct node *vector_slice(struct graph *g, struct node *x, int64_t first, int64_t count);

/* x[picks], with zero for a pick of -1. */
struct node *vector_gather(struct graph *g, struct node *x, struct node *picks);

/* x[i] for every element of list i. */
struct node *vector_repeat(struct graph *g, struct node *x, struct node *offsets);

/* x[mask]. The mask is counted now. */
struct node *vector_filter(struct context *cx, struct node *x, struct node *mask);

/* The same, where `runs` is offsets_of_truths of the mask. */
struct node *vector_filter_runs(struct graph *g, struct node *x, struct node *mask,
                                struct node *runs);

/* Both truths; either may be NULL for one that always holds, and so may the result. */
bool vector_both(struct graph *g, struct node *a, struct node *b, struct node **both);

/* Computes now the position of the first truth, or -1 if there is none. */
bool vector_find(struct context *cx, struct node *truths, int64_t *position);

/* x, computed now, and kept in memory or past the budget in a file. */
struct node *vector_keep(struct context *cx, struct node *x);

/* The elements in memory, computed now; NULL with the error set. They last while x is held. */
const void *vector_force(struct context *cx, struct node *x);

/* Computes x into a sink now. */
bool vector_pour(struct context *cx, struct node *x, struct sink *sink);

static inline const int64_t *offsets_array(const struct node *offsets)
{
    return offsets->source->memory;
}

static inline int64_t offsets_end(const struct node *offsets)
{
    return offsets_array(offsets)[offsets->count - 1];
}

/* The list that holds an element. */
int64_t offsets_find(const struct node *offsets, int64_t element);

/* Offsets for that many lists, all 0, which the caller fills in through `array`. */
struct node *offsets_create(struct context *cx, int64_t lists, int64_t **array);

/* Of lists that all have one length. */
struct node *offsets_evenly(struct context *cx, int64_t lists, int64_t length);

/* Of lists with these lengths. A negative one is an error, as is a sum that int64 cannot hold. */
struct node *offsets_of_lengths(struct context *cx, struct node *lengths);

/* Of the truths in each run of FILTER_RUN elements of a mask, as a filter needs them. */
struct node *offsets_of_truths(struct context *cx, struct node *mask);

/* Of the truths in each list of a mask. The same pass gives offsets_of_truths, or NULL. */
struct node *offsets_among_truths(struct context *cx, struct node *lists, struct node *mask,
                                  struct node **runs);

/* Of lists of lists, among the elements of the inner ones. */
struct node *offsets_compose(struct context *cx, struct node *outer, struct node *inner);

struct node *offsets_starts(struct graph *g, struct node *offsets);
struct node *offsets_lengths(struct graph *g, struct node *offsets);

/* For each element: its position in its list, plus `starts[i]` for list i if that is not NULL. */
struct node *offsets_positions(struct graph *g, struct node *offsets, struct node *starts);

#endif
