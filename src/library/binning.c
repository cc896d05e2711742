/* A counting sort deals the weights out to a list for each bin, and those lists are summed. */
#include "library/binning.h"

#include "array/vector.h"
#include "graph/order.h"

/* Takes the weights in order. */
struct dealer {
    struct sink sink;
    const void *numbers; /* uint16 if `are_narrow`, and otherwise int64 */
    bool are_narrow;
    size_t element_size;
    int64_t bins;
    int64_t *next; /* place in each list */
    char *lists;
};

static inline void deal_as(struct dealer dealer, int64_t first, const char *weights, size_t size,
                           size_t element)
{
    for (const char *end = weights + size; weights < end; weights += element, first++) {
        int64_t bin = dealer.are_narrow ? ((const uint16_t *)dealer.numbers)[first]
                                        : ((const int64_t *)dealer.numbers)[first];
        if (bin >= 0 && bin < dealer.bins)
            memcpy(dealer.lists + (size_t)dealer.next[bin]++ * element, weights, element);
    }
}

/* With a constant size the copy is one instruction. */
static bool deal(struct sink *sink, int64_t first, const void *bytes, size_t size,
                 struct error *err)
{
    (void)err;
    const struct dealer *dealer = (const struct dealer *)sink;
    if (dealer->element_size == sizeof(float))
        deal_as(*dealer, first, bytes, size, sizeof(float));
    else if (dealer->element_size == sizeof(double))
        deal_as(*dealer, first, bytes, size, sizeof(double));
    else
        deal_as(*dealer, first, bytes, size, dealer->element_size);
    return true;
}

/* A file that changes between the passes would give other counts, so these are of the numbers that
 * are held. */
struct node *binning_sum(struct context *cx, struct node *weights, struct node *numbers,
                         int64_t bins)
{
    struct graph *g = cx->graph;
    bool are_narrow = bins <= UINT16_MAX;
    numbers = graph_cast(g, numbers, are_narrow ? DTYPE_U16 : DTYPE_I64);
    const void *held = weights ? vector_force(cx, numbers) : NULL;
    struct node *offsets =
        held ? offsets_of_lengths(cx, graph_count(g, numbers, vector_iota(g, 0), bins)) : NULL;
    if (!offsets)
        return NULL;
    size_t size = dtype_size(weights->dtype);
    struct dealer dealer = {
        {.name = "bins", .ordered = true, .write = deal},
        held,
        are_narrow,
        size,
        bins,
        arena_copy(cx->arena, offsets_array(offsets), (size_t)bins * sizeof(int64_t), cx->err),
        arena_alloc(cx->arena, (size_t)offsets_end(offsets), size, cx->err)};
    if (!dealer.next || !dealer.lists || !vector_pour(cx, weights, &dealer.sink))
        return NULL;
    return graph_reduce_lists(
        g, REDUCE_SUM, vector_in_memory(g, weights->dtype, offsets_end(offsets), dealer.lists),
        offsets);
}
