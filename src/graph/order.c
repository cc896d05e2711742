/* Lowering sorts, selections and searches to their cores. */
#include "graph/order.h"

#include "tensor/dtypes.h"

struct node *graph_ordered(struct graph *g, struct node *x)
{
    return x && dtype_is_complex(x->dtype) ? graph_refuse_dtype(g, "ordering", x->dtype) : x;
}

struct node *graph_sort_lists(struct graph *g, enum core_kind kind, struct node *x,
                              struct node *offsets, bool descending)
{
    return graph_core(g, (struct core){kind, .descending = descending}, graph_ordered(g, x), NULL,
                      offsets);
}

struct node *graph_top_of_lists(struct graph *g, struct node *x, struct node *offsets, int64_t k,
                                bool largest)
{
    return graph_core(g, (struct core){CORE_TOP, .descending = largest, .width = k},
                      graph_ordered(g, x), NULL, offsets);
}

struct node *graph_select_from_lists(struct graph *g, struct node *x, struct node *offsets,
                                     struct node *ranks)
{
    return ranks ? graph_core(g, (struct core){CORE_SELECT, .width = ranks->count},
                              graph_ordered(g, x), ranks, offsets)
                 : NULL;
}

struct node *graph_search(struct graph *g, struct node *sorted, struct node *x,
                          enum search_answer answer)
{
    if (!graph_ordered(g, sorted) || !x)
        return NULL;
    if (sorted->count == 0)
        return graph_broadcast(
            g, graph_number(g, answer == SEARCH_FOUND ? DTYPE_BOOL : DTYPE_I64, 0), x->shape);
    struct core search = {CORE_SEARCH, .answer = answer};
    return graph_reshape(g, graph_core(g, search, sorted, x, NULL), x->shape);
}

/* The edges take the widest dtype of the kind that they and x promote to. */
struct node *graph_count(struct graph *g, struct node *x, struct node *edges, int64_t bins)
{
    if (!graph_ordered(g, x) || !graph_ordered(g, edges))
        return NULL;
    if (x->count == 0)
        return graph_broadcast(g, graph_integer(g, 0), &(struct shape){1, {bins}});
    enum dtype dtype = edges->count > 0 ? dtype_promote(x->dtype, edges->dtype) : DTYPE_I64;
    dtype = dtype_is_float(dtype) ? DTYPE_F64 : dtype == DTYPE_U64 ? dtype : DTYPE_I64;
    return graph_core(g, (struct core){CORE_COUNT, .width = bins}, graph_cast(g, edges, dtype), x,
                      NULL);
}
