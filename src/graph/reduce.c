/* Lowering reductions and scans to the dtypes that have kernels. */
#include "graph/formula.h"

#include "scalar/scatter.h"
#include "tensor/dtypes.h"

/* The first dtype that the reducer takes among ever wider ones that hold x's values. */
static enum dtype folding_dtype(enum reducer reducer, enum dtype dtype)
{
    static const enum dtype wider[] = {DTYPE_I32, DTYPE_I64, DTYPE_U64, DTYPE_F32, DTYPE_F64};
    if (reduction_signature(reducer, dtype)->words > 0)
        return dtype;
    if (dtype_is_unsigned(dtype) && (reducer == REDUCE_SUM || reducer == REDUCE_PROD))
        return DTYPE_U64;
    for (size_t i = 0; i < sizeof wider / sizeof *wider; i++)
        if (reduction_signature(reducer, wider[i])->words > 0 &&
            dtype_promote(dtype, wider[i]) == wider[i])
            return wider[i];
    return DTYPE_C128;
}

/* What is folded: some axes, or for a core the lists or columns of a vector. */
struct fold {
    enum reducer reducer;
    uint32_t axes;
    struct node *offsets;
    const struct core *core; /* or NULL */
    struct node *picks;
};

static struct node *fold_nothing(struct graph *g, const struct fold *how, struct node *x,
                                 enum dtype dtype)
{
    struct shape shape = *x->shape;
    for (int axis = 0; axis < shape.rank; axis++)
        if (how->axes >> axis & 1)
            shape.extent[axis] = 1;
    return graph_broadcast(g, graph_number(g, dtype, how->reducer == REDUCE_PROD), &shape);
}

static struct node *fold(struct graph *g, const struct fold *how, struct node *x);

static struct node *fold_parts(struct graph *g, const struct fold *how, struct node *z)
{
    enum reducer reducer = how->reducer;
    if (reducer != REDUCE_SUM && reducer != REDUCE_DEVIATION && reducer != REDUCE_NAN_DEVIATION)
        return graph_refuse_dtype(g, "ordering", z->dtype);
    struct node *re = fold(g, how, graph_unary(g, OP_REAL, z));
    struct node *im = fold(g, how, graph_unary(g, OP_IMAG, z));
    return graph_binary(g, reducer == REDUCE_SUM ? OP_COMPLEX : OP_ADD, re, im);
}

static struct node *fold(struct graph *g, const struct fold *how, struct node *x)
{
    if (!x)
        return NULL;
    enum reducer reducer = how->reducer;
    if (dtype_is_complex(x->dtype) && reducer != REDUCE_PROD)
        return fold_parts(g, how, x);
    bool scans_reals = how->core && core_scans(how->core->kind) && !dtype_is_complex(x->dtype);
    bool is_extreme = reducer == REDUCE_MIN || reducer == REDUCE_MAX;
    enum dtype dtype = !scans_reals                             ? folding_dtype(reducer, x->dtype)
                       : is_extreme && dtype_is_float(x->dtype) ? DTYPE_F64
                                                                : x->dtype;
    struct node *wide = graph_cast(g, x, dtype), *folded;
    if (how->core)
        folded = graph_core(g, *how->core, wide, how->picks, how->offsets);
    else if (x->count > 0)
        folded = graph_fold(g, reducer, wide, how->axes);
    else
        folded = fold_nothing(g, how, x, reduction_signature(reducer, dtype)->result);
    return is_extreme ? graph_cast(g, folded, x->dtype) : folded;
}

struct node *graph_reduce(struct graph *g, enum reducer reducer, struct node *x, uint32_t axes)
{
    return fold(g, &(struct fold){reducer, .axes = axes}, x);
}

struct node *graph_reduce_lists(struct graph *g, enum reducer reducer, struct node *x,
                                struct node *offsets)
{
    struct core reduce = {CORE_REDUCE, .reducer = reducer};
    return offsets ? fold(g, &(struct fold){reducer, .offsets = offsets, .core = &reduce}, x)
                   : NULL;
}

struct node *graph_scan_lists(struct graph *g, enum reducer reducer, struct node *x,
                              struct node *offsets)
{
    struct core scan = {CORE_SCAN, .reducer = reducer};
    return offsets ? fold(g, &(struct fold){reducer, .offsets = offsets, .core = &scan}, x) : NULL;
}

struct node *graph_scan_down(struct graph *g, enum reducer reducer, struct node *x, int axis)
{
    if (!x)
        return NULL;
    struct core scan = {CORE_SCAN_DOWN, .reducer = reducer,
                        .width = shape_count_between(x->shape, axis + 1, x->shape->rank),
                        .length = x->shape->extent[axis]};
    struct node *flat = graph_reshape(g, x, &(struct shape){1, {x->count}});
    return graph_reshape(g, fold(g, &(struct fold){reducer, .core = &scan}, flat), x->shape);
}

struct node *graph_scatter(struct graph *g, struct node *x, struct node *numbers, int64_t bins)
{
    if (!x || !(numbers = graph_cast(g, numbers, DTYPE_I64)))
        return NULL;
    if (x->count == 0)
        return graph_broadcast(g, graph_reduce(g, REDUCE_SUM, x, 1), &(struct shape){1, {bins}});
    struct core scatter = {CORE_SCATTER, .reducer = REDUCE_SUM, .width = bins,
                           .length = scatter_levels(x->count)};
    return fold(g, &(struct fold){REDUCE_SUM, .core = &scatter, .picks = numbers},
                x->dtype == DTYPE_BOOL ? graph_cast(g, x, DTYPE_I64) : x);
}
