/* Lowering sums of products to the core, which takes only real numbers. */
#include "graph/product.h"

#include "scalar/product.h"

/* With so few results and so many terms, the work is shared out along the terms. */
enum { FEW_RESULTS = 128 * 128, FEW_EXACT_RESULTS = 64, MANY_TERMS = 64 * PRODUCT_CHAIN };

static int last_axis(const struct node *x)
{
    return x->shape->rank - 1;
}

/* A constant is stored as one element, which the core broadcasts. */
static struct node *compact(struct graph *g, struct node *x)
{
    if (x->kind != NODE_CONSTANT)
        return x;
    struct shape ones = *x->shape;
    for (int axis = 0; axis < ones.rank; axis++)
        ones.extent[axis] = 1;
    return graph_constant(g, x->dtype, &ones, x->constant);
}

static struct shape result_shape(const struct node *a, const struct node *b)
{
    struct shape shape;
    shape_broadcast(a->shape, b->shape, &shape);
    shape.rank--;
    return shape;
}

static struct node *in_chains(struct graph *g, struct node *a, struct node *b, int chain,
                              enum dtype dtype)
{
    if (!a || !b)
        return NULL;
    struct shape shape = result_shape(a, b);
    struct terms terms = {a->shape->extent[last_axis(a)], chain};
    return graph_product(g, compact(g, a), compact(g, b), terms, &shape, dtype);
}

/* The terms that fill chains, with those as a new first axis; or the rest. */
static struct node *cut_chains(struct graph *g, struct node *x, bool full)
{
    struct layout layout = layout_contiguous(x->shape);
    int64_t terms = x->shape->extent[last_axis(x)], rest = terms % PRODUCT_CHAIN;
    layout_slice(&layout, last_axis(x), full ? 0 : terms - rest, full ? PRODUCT_CHAIN : rest, 1);
    if (full)
        layout_insert_axis(&layout, 0, terms / PRODUCT_CHAIN, PRODUCT_CHAIN);
    return graph_view(g, x, &layout);
}

/* One product has every chain as a result of its own, and a second adds those in order. */
static struct node *chain_by_chain(struct graph *g, struct node *a, struct node *b,
                                   enum dtype dtype)
{
    struct node *chains =
        in_chains(g, cut_chains(g, a, true), cut_chains(g, b, true), PRODUCT_CHAIN, a->dtype);
    if (chains && a->shape->extent[last_axis(a)] % PRODUCT_CHAIN != 0) {
        struct shape one = *chains->shape;
        one.extent[0] = 1;
        struct node *rest =
            in_chains(g, cut_chains(g, a, false), cut_chains(g, b, false), PRODUCT_CHAIN, a->dtype);
        chains = graph_concat(g, (struct node *[]){chains, graph_reshape(g, rest, &one)}, 2, 0);
    }
    if (!chains)
        return NULL;
    struct layout turned = layout_contiguous(chains->shape);
    layout_insert_axis(&turned, turned.shape.rank, turned.shape.extent[0], turned.access.stride[0]);
    layout_remove_axis(&turned, 0);
    return in_chains(g, graph_view(g, chains, &turned),
                     graph_broadcast(g, graph_number_like(g, a, 1), &turned.shape), 1, dtype);
}

static struct node *of_reals(struct graph *g, struct node *a, struct node *b, enum dtype dtype)
{
    if (!a || !b)
        return NULL;
    struct shape shape = result_shape(a, b);
    int64_t bytes;
    bool is_exact = dtype_is_integer(dtype);
    if (!shape_bytes(&shape, dtype, &bytes) || a->shape->extent[last_axis(a)] < MANY_TERMS ||
        shape_count(&shape) > (is_exact ? FEW_EXACT_RESULTS : FEW_RESULTS))
        return in_chains(g, a, b, PRODUCT_CHAIN, dtype);
    if (!is_exact)
        return chain_by_chain(g, a, b, dtype);
    /* A sum of integers is exact too, and overflows by the same rule. */
    struct node *terms = graph_binary(g, OP_MULTIPLY, a, b);
    return graph_reshape(g, graph_reduce(g, REDUCE_SUM, terms, UINT32_C(1) << last_axis(a)),
                         &shape);
}

struct node *graph_sum_products(struct graph *g, struct node *a, struct node *b, enum dtype dtype)
{
    if (!dtype_is_complex(dtype))
        return of_reals(g, a, b, dtype);
    struct node *a_re = graph_unary(g, OP_REAL, a), *a_im = graph_unary(g, OP_IMAG, a);
    struct node *b_re = graph_unary(g, OP_REAL, b), *b_im = graph_unary(g, OP_IMAG, b);
    struct node *re = of_reals(g, a_re, b_re, DTYPE_F64), *im = of_reals(g, a_re, b_im, DTYPE_F64);
    re = graph_binary(g, OP_SUBTRACT, re, of_reals(g, a_im, b_im, DTYPE_F64));
    im = graph_binary(g, OP_ADD, im, of_reals(g, a_im, b_re, DTYPE_F64));
    return graph_cast(g, graph_binary(g, OP_COMPLEX, re, im), dtype);
}
