/* Contracting two factors at a time, always those with the smallest result. The choice reads only
 * shapes, so the bytes of a result depend on nothing else. */
#include "array/contraction/contract.h"

#include "graph/product.h"

enum { CANDIDATES_MAX = 16 /* the factors among which a pair is sought */ };

struct contraction {
    struct context *cx;
    struct graph *g;
    enum dtype dtype, working; /* of the result, and of the factors on the way */
    int64_t extents[LABELS_MAX];
    int64_t uses[LABELS_MAX]; /* by the factors that are left, and by the result */
};

int labels_find(const struct labels *labels, int label)
{
    for (int axis = 0; axis < labels->count; axis++)
        if (labels->at[axis] == label)
            return axis;
    return -1;
}

static bool has(const struct factor *factor, int label)
{
    return labels_find(&factor->labels, label) >= 0;
}

static void count_uses(struct contraction *c, const struct labels *labels, int change)
{
    for (int axis = 0; axis < labels->count; axis++)
        c->uses[labels->at[axis]] += change;
}

/* The factor with these axes, and an extent of 1 for a label that it lacks. */
static struct node *arrange(struct graph *g, const struct factor *factor, const struct labels *axes)
{
    if (!factor->x)
        return NULL;
    struct layout plain = layout_contiguous(factor->x->shape), view = {0};
    for (int axis = 0; axis < axes->count; axis++)
        layout_insert_axis(&view, axis, 1, 0);
    for (int from = 0; from < factor->labels.count; from++) {
        int axis = labels_find(axes, factor->labels.at[from]);
        if (axis >= 0) {
            view.shape.extent[axis] = plain.shape.extent[from];
            view.access.stride[axis] += plain.access.stride[from];
        }
    }
    return graph_view(g, factor->x, &view);
}

/* Takes the diagonals, and drops the axes with an extent of 1. */
static void simplify(struct graph *g, struct factor *factor)
{
    struct labels axes = {0};
    for (int axis = 0; axis < factor->labels.count; axis++)
        if (factor->x->shape->extent[axis] > 1 && labels_find(&axes, factor->labels.at[axis]) < 0)
            labels_add(&axes, factor->labels.at[axis]);
    *factor = (struct factor){arrange(g, factor, &axes), axes};
}

/* A total on the way, or the last one, in the dtype that it then has. */
static struct node *settle(const struct contraction *c, struct node *total, bool is_last)
{
    if (c->dtype == DTYPE_BOOL)
        total = graph_truth(c->g, total);
    if (is_last && dtype_is_integer(c->dtype))
        return graph_convert(c->g, total, c->dtype);
    return graph_cast(c->g, total, is_last ? c->dtype : c->working);
}

/* Sums over the labels that nothing else uses. */
static void sum_alone(const struct contraction *c, struct factor *factor, bool is_last)
{
    struct labels kept = {0};
    uint32_t summed = 0;
    for (int axis = 0; axis < factor->labels.count; axis++) {
        if (c->uses[factor->labels.at[axis]] > 1)
            labels_add(&kept, factor->labels.at[axis]);
        else
            summed |= UINT32_C(1) << axis;
    }
    if (summed == 0 && is_last)
        return;
    if (summed != 0)
        factor->x = graph_reduce(c->g, REDUCE_SUM, factor->x, summed);
    struct node *x = arrange(c->g, factor, &kept);
    *factor =
        (struct factor){summed ? settle(c, x, is_last) : graph_cast(c->g, x, c->working), kept};
}

static bool is_summed(const struct contraction *c, const struct factor *pair, int label)
{
    return c->uses[label] == 2 && has(&pair[0], label) && has(&pair[1], label);
}

/* The labels that outlive a pair: those of both, those of the first, then those of the second. */
static bool list_kept(const struct contraction *c, const struct factor *pair, struct labels *kept)
{
    kept->count = 0;
    for (int pass = 0; pass < 3; pass++) {
        const struct labels *own = &pair[pass == 2].labels;
        for (int axis = 0; axis < own->count; axis++) {
            if (is_summed(c, pair, own->at[axis]) ||
                has(&pair[pass != 2], own->at[axis]) != (pass == 0))
                continue;
            if (kept->count == RANK_MAX)
                return false;
            labels_add(kept, own->at[axis]);
        }
    }
    return true;
}

/* Whether the labels end as a matrix does: with each factor's own, if it has any, side by side. */
static bool ends_as_matrix(const struct factor *pair, const struct labels *labels)
{
    bool owns[2] = {false}, ends[2] = {false}, is_matrix = true;
    for (int axis = labels->count, previous = -1; axis-- > 0;) {
        int side = !has(&pair[0], labels->at[axis]);
        bool shared = has(&pair[!side], labels->at[axis]);
        is_matrix &= !shared && (side == previous || !ends[side]);
        owns[side] |= !shared;
        ends[side] |= is_matrix;
        previous = side;
    }
    return owns[0] == ends[0] && owns[1] == ends[1];
}

/* The factor with the axes of `kept`, and then all of `summed` as one. */
static struct node *as_operand(const struct contraction *c, const struct factor *factor,
                               const struct labels *kept, const struct labels *summed)
{
    struct labels own = {0};
    struct shape shape = {.rank = kept->count + 1};
    for (int axis = 0; axis < kept->count; axis++) {
        shape.extent[axis] = has(factor, kept->at[axis]) ? c->extents[kept->at[axis]] : 1;
        if (shape.extent[axis] > 1)
            labels_add(&own, kept->at[axis]);
    }
    shape.extent[kept->count] = 1;
    for (int axis = 0; axis < summed->count; axis++) {
        shape.extent[kept->count] *= c->extents[summed->at[axis]];
        labels_add(&own, summed->at[axis]);
    }
    return graph_reshape(c->g, arrange(c->g, factor, &own), &shape);
}

/* `last` is the result's labels if no other factor is left, and otherwise NULL. */
static struct factor multiply(const struct contraction *c, const struct factor *pair,
                              const struct labels *last)
{
    struct graph *g = c->g;
    struct labels summed = {0}, kept;
    for (int axis = 0; axis < pair->labels.count; axis++)
        if (is_summed(c, pair, pair->labels.at[axis]))
            labels_add(&summed, pair->labels.at[axis]);
    if (!list_kept(c, pair, &kept) || (summed.count > 0 && kept.count > PRODUCT_RANK_MAX)) {
        error_write_message(g->err,
                            "a product has more than %d axes longer than 1, which is the limit",
                            PRODUCT_RANK_MAX);
        return (struct factor){0};
    }
    if (last && (summed.count == 0 || ends_as_matrix(pair, last)))
        kept = *last;
    struct node *total;
    if (summed.count == 0) {
        total =
            graph_binary(g, OP_MULTIPLY, arrange(g, &pair[0], &kept), arrange(g, &pair[1], &kept));
        /* Even a sum of one term starts from zero, which shows in the sign of a zero. */
        total = dtype_is_integer(c->working) ? total : graph_with(g, OP_ADD, total, 0);
    } else {
        struct node *a = as_operand(c, &pair[0], &kept, &summed);
        total = graph_sum_products(g, a, as_operand(c, &pair[1], &kept, &summed),
                                   last && dtype_is_half(c->dtype) ? c->dtype : c->working);
    }
    return (struct factor){settle(c, total, last != NULL), kept};
}

/* The elements of a pair's result. One that sums nothing comes after all that do. */
static double price(const struct contraction *c, const struct factor *pair)
{
    struct labels kept;
    if (!list_kept(c, pair, &kept))
        return INFINITY;
    double elements = 1;
    bool shares = kept.count < pair[0].labels.count + pair[1].labels.count;
    for (int axis = 0; axis < kept.count; axis++)
        elements *= (double)c->extents[kept.at[axis]];
    return shares ? elements : elements * 0x1p64;
}

/* Brings the cheapest pair to the front, and keeps the order otherwise. */
static void choose_pair(const struct contraction *c, struct factor *factors, size_t count)
{
    size_t best[2] = {0, 1};
    double lowest = INFINITY;
    for (size_t j = 1; j < count && j < CANDIDATES_MAX; j++) {
        for (size_t i = 0; i < j; i++) {
            double own = price(c, (struct factor[]){factors[i], factors[j]});
            if (own < lowest) {
                lowest = own;
                best[0] = i;
                best[1] = j;
            }
        }
    }
    for (size_t place = 0; place < 2; place++) {
        struct factor chosen = factors[best[place]];
        memmove(&factors[place + 1], &factors[place], (best[place] - place) * sizeof chosen);
        factors[place] = chosen;
    }
}

static enum dtype working_dtype(enum dtype dtype)
{
    if (dtype < DTYPE_F16)
        return dtype == DTYPE_U64 ? DTYPE_U64 : DTYPE_I64;
    return dtype_is_half(dtype) ? DTYPE_F32 : dtype;
}

/* Returns false if some label has no points. */
static bool measure(struct contraction *c, const struct factor *factors, size_t count)
{
    bool has_points = true;
    for (int label = 0; label < LABELS_MAX; label++)
        c->extents[label] = 1;
    for (const struct factor *factor = factors; factor < factors + count; factor++) {
        for (int axis = 0; axis < factor->labels.count; axis++)
            if (factor->x->shape->extent[axis] != 1)
                c->extents[factor->labels.at[axis]] = factor->x->shape->extent[axis];
        has_points &= factor->x->count > 0;
    }
    return has_points;
}

struct node *contract(struct context *cx, struct factor *factors, size_t count,
                      const struct labels *result)
{
    enum dtype dtype = factors->x->dtype;
    struct contraction c = {cx, cx->graph, dtype, .working = working_dtype(dtype)};
    bool has_points = measure(&c, factors, count);
    struct shape shape = {.rank = result->count};
    struct labels last = {0};
    for (int axis = 0; axis < result->count; axis++)
        if ((shape.extent[axis] = c.extents[result->at[axis]]) > 1)
            labels_add(&last, result->at[axis]);
    if (!has_points)
        return graph_constant(c.g, dtype, &shape, (char[DTYPE_MAX_SIZE]){0});
    count_uses(&c, &last, 1);
    for (size_t i = 0; i < count; i++) {
        simplify(c.g, &factors[i]);
        count_uses(&c, &factors[i].labels, 1);
    }
    for (size_t i = 0; i < count; i++)
        sum_alone(&c, &factors[i], count == 1);
    for (; count > 1; count--, factors++) {
        choose_pair(&c, factors, count);
        struct factor product = multiply(&c, factors, count == 2 ? &last : NULL);
        if (!product.x)
            return NULL;
        count_uses(&c, &factors[0].labels, -1);
        count_uses(&c, &factors[1].labels, -1);
        count_uses(&c, &product.labels, 1);
        factors[1] = product;
    }
    return arrange(c.g, factors, result);
}
