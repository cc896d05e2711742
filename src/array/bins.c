/* Sums stream, unless the bins would take more memory than their values. */
#include "array/bins.h"

#include "base/sizes.h"
#include "graph/order.h"
#include "scalar/scatter.h"

enum { SMALL_BINS_SIZE = 16 << 20 };

struct node *bins_offsets(struct context *cx, struct node *numbers, int64_t bins)
{
    return offsets_of_lengths(cx, graph_count(cx->graph, numbers, vector_iota(cx->graph, 0), bins));
}

struct node *bins_partition(struct graph *g, struct node *x, struct node *numbers,
                            struct node *offsets)
{
    return offsets ? graph_core(g, (struct core){CORE_PARTITION, .width = offsets->count - 1}, x,
                                graph_cast(g, numbers, DTYPE_I64), offsets)
                   : NULL;
}

struct node *bins_sum(struct context *cx, struct node *x, struct node *numbers, int64_t bins)
{
    struct graph *g = cx->graph;
    if (!(x = vector_flat(g, x)) || !(numbers = vector_flat(g, numbers)))
        return NULL;
    size_t each = scatter_bin_size(dtype_is_float(x->dtype) ? DTYPE_F64 : DTYPE_I64,
                                   scatter_levels(x->count));
    if (bins <= size_max(node_size(x), SMALL_BINS_SIZE) / (int64_t)each)
        return graph_scatter(g, x, numbers, bins);
    struct node *offsets = bins_offsets(cx, numbers, bins);
    return graph_reduce_lists(g, REDUCE_SUM, bins_partition(g, x, numbers, offsets), offsets);
}
