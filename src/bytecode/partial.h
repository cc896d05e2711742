/* Partial results of reductions whose axes are cut across tasks: the finished subtrees of the
 * adjacent-pair tree, left to right, for a box of kept points. */
#ifndef TENSQ_BYTECODE_PARTIAL_H
#define TENSQ_BYTECODE_PARTIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A run of elements splits into at most two subtrees of each size. */
enum { PARTIAL_SUBTREES_MAX = 2 * 64 };

struct partial {
    /* Subtree i has the `subtree_words` from i * subtree_words on: for each reduction in the
     * program's order, for each word of its state, one for every kept point. */
    uint64_t *words;
    size_t subtree_words;
    int count;
    struct {
        int64_t first, length;
    } subtrees[PARTIAL_SUBTREES_MAX];
};

static inline uint64_t *partial_subtree(const struct partial *partial, int index)
{
    return partial->words + (size_t)index * partial->subtree_words;
}

/* The length of the largest subtree that starts at `first` and has at most `most` elements. */
static inline int64_t partial_subtree_length(int64_t first, int64_t most)
{
    int64_t length = 1;
    while (2 * length <= most && first % (2 * length) == 0)
        length *= 2;
    return length;
}

/* Combines the states of a subtree with those of its right neighbour, in place. */
typedef void partial_combiner(void *context, uint64_t *left, const uint64_t *right);

/* Adds the subtree whose states the caller has written to partial_subtree(partial, count), and
 * joins it with its left siblings. */
void partial_push(struct partial *partial, int64_t first, int64_t length, partial_combiner *combine,
                  void *context);

/* Joins the subtrees of a complete reduction into subtree 0. */
void partial_collapse(struct partial *partial, partial_combiner *combine, void *context);

#endif
