/* What keeps a loop in the memory of one round, and its small steps cheap.
 *
 * `cx->rounds` counts the rounds of loops and the calls in the current statement of the program.
 * The first few only build the graph, as other code does, so that they fuse and stream. Once there
 * are many, small tensors are computed at once, by run/direct.h. */
#ifndef TENSQ_VALUE_LOOP_H
#define TENSQ_VALUE_LOOP_H

#include "run/direct.h"
#include "value/value.h"

enum { LOOP_LAZY_ROUNDS = 32 };

static inline bool loop_is_long(const struct context *cx)
{
    return cx->rounds > LOOP_LAZY_ROUNDS;
}

/* For the result of a step. */
static inline void loop_compute_small(struct context *cx, const struct value *value)
{
    if (value->kind == VALUE_TENSOR && loop_is_long(cx) && !value->node->source &&
        value->node->input_count > 0)
        direct_elements(cx->runner, value->node);
}

/* For a value that the program stores, and holds by now. In a loop, its tensors are computed if
 * their formulas reach back many rounds, or would keep much larger ones from being freed or changed
 * in place. */
bool loop_settle(struct context *cx, struct value value);

/* All that is made from the start of a loop or a call on. Whoever was running before then has none
 * of it in hand, so it can be freed without asking them. */
struct generation {
    uint64_t since;           /* see base/heap.h */
    size_t first, operations; /* of the graph, at the start */
    size_t due_size, due_operations, due_memory;
};

struct generation generation_begin(const struct context *cx);

/* Frees the elements that are not held. Once enough has piled up, also frees all else that cannot
 * be reached from the context or from older objects. */
bool generation_collect(struct context *cx, struct generation *generation);

/* Counts a round, and collects. An error if the user has interrupted the program. */
bool loop_end_round(struct context *cx, struct generation *generation);

#endif
