/* The bookkeeping of partial results. */
#include "bytecode/partial.h"

static void join_last_two(struct partial *partial, partial_combiner *combine, void *context)
{
    int right = --partial->count;
    combine(context, partial_subtree(partial, right - 1), partial_subtree(partial, right));
    partial->subtrees[right - 1].length += partial->subtrees[right].length;
}

void partial_push(struct partial *partial, int64_t first, int64_t length, partial_combiner *combine,
                  void *context)
{
    partial->subtrees[partial->count].first = first;
    partial->subtrees[partial->count++].length = length;
    while (partial->count > 1 && partial->subtrees[partial->count - 2].length == length &&
           partial->subtrees[partial->count - 2].first / length % 2 == 0) {
        join_last_two(partial, combine, context);
        length *= 2;
    }
}

void partial_collapse(struct partial *partial, partial_combiner *combine, void *context)
{
    while (partial->count > 1)
        join_last_two(partial, combine, context);
}
