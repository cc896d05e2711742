/* Reductions over the finite values, fused into one pass. */
#include "compare/summary.h"

#include "array/predicates.h"
#include "array/vector.h"
#include "compare/harvest.h"
#include "compare/scratch.h"
#include "graph/order.h"

/* Sums of finite values that overflow are taken again, this many powers of two lower. */
enum { SCALE_EXPONENT = 600 };

struct sums {
    int64_t finite, nan, zeros;
    double sum, deviation;
};

static struct node *count_true(struct graph *g, struct node *truths)
{
    return harvest_fold(g, REDUCE_SUM, truths);
}

/* `finite` is NULL if all are. */
static struct node *unless_finite(struct graph *g, struct node *x, struct node *finite,
                                  double other)
{
    return finite ? graph_select(g, finite, x, graph_number_like(g, x, other)) : x;
}

static void add_sums(struct graph *g, struct node *x, struct node *finite, struct harvest *harvest,
                     struct sums *sums)
{
    struct node *terms = graph_widen(g, unless_finite(g, x, finite, 0));
    if (terms && terms->dtype < DTYPE_F32)
        terms = graph_cast(g, terms, DTYPE_F64);
    harvest_add(harvest, harvest_fold(g, REDUCE_SUM, terms), &sums->sum);
    harvest_add(harvest,
                harvest_fold(g, finite ? REDUCE_NAN_DEVIATION : REDUCE_DEVIATION,
                             unless_finite(g, x, finite, NAN)),
                &sums->deviation);
}

static bool add_up(struct context *cx, struct node *x, struct node *finite, enum run_mode mode,
                   struct summary *summary, struct sums *sums)
{
    struct graph *g = cx->graph;
    struct harvest harvest = {0};
    *sums = (struct sums){.finite = x->count};
    harvest_add(&harvest, harvest_fold(g, REDUCE_MIN, unless_finite(g, x, finite, INFINITY)),
                summary->min);
    harvest_add(&harvest, harvest_fold(g, REDUCE_MAX, unless_finite(g, x, finite, -INFINITY)),
                summary->max);
    harvest_add(&harvest, count_true(g, graph_with(g, OP_EQUAL, x, 0)), &sums->zeros);
    if (finite) {
        harvest_add(&harvest, count_true(g, finite), &sums->finite);
        harvest_add(&harvest, count_true(g, formula_is_nan(g, x)), &sums->nan);
    }
    add_sums(g, x, finite, &harvest, sums);
    return harvest_reap(cx, &harvest, mode);
}

/* The edges are weighted means of the ends, because the distance between those may overflow. What
 * is not finite falls outside them. */
static bool count_bins(struct context *cx, struct node *x, struct summary *summary)
{
    struct graph *g = cx->graph;
    struct shape scalar = {0};
    struct node *low = graph_cast(g, graph_constant(g, x->dtype, &scalar, summary->min), DTYPE_F64);
    struct node *high =
        graph_cast(g, graph_constant(g, x->dtype, &scalar, summary->max), DTYPE_F64);
    struct node *share = graph_with(
        g, OP_DIVIDE, graph_cast(g, vector_iota(g, SUMMARY_BINS + 1), DTYPE_F64), SUMMARY_BINS);
    struct node *rest = graph_binary(g, OP_SUBTRACT, graph_number(g, DTYPE_F64, 1), share);
    struct node *edges = graph_binary(g, OP_ADD, graph_binary(g, OP_MULTIPLY, low, rest),
                                      graph_binary(g, OP_MULTIPLY, high, share));
    struct node *counts = graph_count(g, x, edges, SUMMARY_BINS);
    const int64_t *bins = counts ? vector_force(cx, counts) : NULL;
    if (bins)
        memcpy(summary->bins, bins, sizeof summary->bins);
    return bins != NULL;
}

/* As abs, but NaN wins over an infinity in the other part. */
static struct node *magnitude(struct graph *g, struct node *z)
{
    struct node *size = graph_unary(g, OP_ABS, graph_cast(g, z, DTYPE_C128));
    return unless_finite(g, size, graph_binary(g, OP_EQUAL, z, z), NAN);
}

static bool summarise(struct context *cx, struct node *x, bool with_bins, struct summary *summary)
{
    struct graph *g = cx->graph;
    /* Only the sums of float64 can overflow, and need another pass. */
    bool streams = source_is_own_pipe(x->source) && !with_bins && dtype_real(x->dtype) != DTYPE_F64;
    if (!(x = dtype_is_complex(x->dtype)   ? magnitude(g, x)
              : dtype_is_storage(x->dtype) ? graph_widen(g, x)
                                           : x))
        return false;
    struct node *finite = NULL;
    struct sums sums;
    summary->dtype = x->dtype;
    if (dtype_is_float(x->dtype) && !(finite = formula_is_finite(g, x)))
        return false;
    /* Most tensors are finite throughout, and are quicker without a mask. */
    if (!add_up(cx, x, streams ? finite : NULL, streams ? RUN_LAST : RUN_AGAIN, summary, &sums) ||
        (!streams && !isfinite(sums.sum) && !add_up(cx, x, finite, RUN_AGAIN, summary, &sums)))
        return false;
    int exponent = isfinite(sums.sum) && isfinite(sums.deviation) ? 0 : SCALE_EXPONENT;
    if (exponent > 0 && sums.finite > 0) {
        struct harvest harvest = {0};
        add_sums(g, graph_with(g, OP_MULTIPLY, x, ldexp(1, -exponent)), finite, &harvest, &sums);
        if (!harvest_reap(cx, &harvest, RUN_AGAIN))
            return false;
    }
    summary->finite = sums.finite;
    summary->nan = sums.nan;
    summary->inf = x->count - sums.finite - sums.nan;
    summary->zeros = sums.zeros;
    summary->mean = ldexp(sums.sum / (double)sums.finite, exponent);
    summary->std = ldexp(sqrt(sums.deviation / (double)sums.finite), exponent);
    return !with_bins || sums.finite == 0 || cx->runner->explains || count_bins(cx, x, summary);
}

bool summary_compute(struct context *cx, struct node *x, bool with_bins, struct summary *summary)
{
    *summary = (struct summary){.dtype = DTYPE_F64};
    if (x->count == 0)
        return true;
    struct scratch scratch;
    bool done = scratch_open(&scratch, cx, &x, 1) && summarise(cx, x, with_bins, summary);
    scratch_close(&scratch);
    return done;
}
