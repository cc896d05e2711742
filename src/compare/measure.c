/* Most checks pass, so a cheap screen comes first. Only if it fails does one fused pass gather all
 * the figures. A pipe cannot be read twice, so it goes through that pass a slab at a time. */
#include "compare/measure.h"

#include "array/vector.h"
#include "base/sizes.h"
#include "compare/harvest.h"
#include "compare/scratch.h"
#include "tensor/floats.h"

enum {
    /* A power of two, so that each slab is a subtree of the whole sums. */
    SLAB_ELEMENTS = 1 << 18,
    SLAB_LEVELS = 64,
    /* A sum of squares beyond 2^±SAFE_EXPONENT is taken again, of scaled values. */
    SAFE_EXPONENT = 800,
    SCALE_EXPONENT = 600
};

static struct node *count_false(struct graph *g, struct node *truths)
{
    return harvest_fold(g, REDUCE_SUM, graph_unary(g, OP_INVERT, truths));
}

/* The float that is so many steps above zero. */
static double float_at(enum dtype unit, uint64_t steps)
{
    uint64_t highest =
        dtype_is_storage(unit) ? storage_format_of(unit).highest : float_encode(unit, INFINITY);
    return steps > highest ? INFINITY : float_decode(unit, steps);
}

/* The largest magnitude in place of which a zero passes. */
static double zero_limit(const struct operand_pair *pair)
{
    const struct tolerance *t = &pair->tolerance;
    if (t->rtol >= 1 || !tolerance_judges_elements(t))
        return INFINITY;
    return fmax(t->atol / (1 - t->rtol), t->ulp > 0 ? float_at(pair->unit, t->ulp) : 0);
}

/* Unless mismatches are allowed, it matters only whether there is one, and the peak tells that. */
static void want_zero_figures(struct graph *g, const struct operand_pair *pair,
                              struct harvest *harvest, struct figures *figures)
{
    double limit = zero_limit(pair);
    struct node *e = graph_widen(g, pair->sides[EXPECTED]);
    if (!e || (limit == 0 && pair->tolerance.mismatch == 0))
        return;
    struct node *size =
        graph_unary(g, OP_ABS, e->dtype < DTYPE_F32 ? graph_cast(g, e, DTYPE_F64) : e);
    struct node *peak = harvest_fold(g, REDUCE_MAX, size);
    harvest_add(harvest, graph_cast(g, peak, DTYPE_F64), &figures->peak);
    harvest_add(harvest,
                count_false(g, graph_with(g, OP_LESS_EQUAL,
                                          pair->tolerance.mismatch > 0 ? size : peak, limit)),
                &figures->counts[COUNT_NOT_ZERO]);
}

static bool screen(struct context *cx, const struct operand_pair *pair, struct figures *figures,
                   bool *passes)
{
    struct harvest harvest = {0};
    *passes = true;
    harvest_add(&harvest, harvest_fold(cx->graph, REDUCE_MIN, difference_screen(cx->graph, pair)),
                passes);
    want_zero_figures(cx->graph, pair, &harvest, figures);
    return harvest_reap(cx, &harvest, RUN_AGAIN);
}

static struct node *sum_of_squares(struct graph *g, struct node *x)
{
    return harvest_fold(g, REDUCE_SUM, graph_binary(g, OP_MULTIPLY, x, x));
}

/* Sums again what may have overflowed or underflowed. */
static void want_rescaled(struct graph *g, struct node *x, struct harvest *harvest,
                          struct squares *squares)
{
    if (squares->sum >= ldexp(1, -SAFE_EXPONENT) && squares->sum <= ldexp(1, SAFE_EXPONENT))
        return;
    squares->exponent = squares->sum > 1 ? SCALE_EXPONENT : -SCALE_EXPONENT;
    harvest_add(harvest,
                sum_of_squares(g, graph_with(g, OP_MULTIPLY, x, ldexp(1, -squares->exponent))),
                &squares->sum);
}

/* An element that can be read costs far less that way than through a plan. */
static bool want_values(struct context *cx, const struct operand_pair *pair,
                        struct harvest *harvest, struct spot *spot)
{
    struct layout element = {.access.offset = spot->number};
    for (enum side side = 0; side < SIDES; side++) {
        struct node *x = pair->sides[side];
        if (!x->source || x->source->sequential)
            harvest_add(harvest, graph_view(cx->graph, x, &element), spot->values[side]);
        else if (!source_read(x->source, spot->number, 1, spot->values[side], cx->err))
            return false;
    }
    return true;
}

/* `in_place` for the wild elements, and x for the others. */
static struct node *unless_wild(struct graph *g, const struct difference *d, struct node *x,
                                double in_place)
{
    return d->is_tame ? x : graph_select(g, d->wild, graph_number_like(g, x, in_place), x);
}

static void want_worst(struct graph *g, const struct difference *d, struct node *passes,
                       struct harvest *harvest, struct spot worst[WORST_COUNT])
{
    struct node *errors[WORST_COUNT] = {
        [WORST_GAP] = d->gap,
        [WORST_RELATIVE] = graph_select(g, graph_with(g, OP_EQUAL, d->gap, 0), d->gap,
                                        graph_binary(g, OP_DIVIDE, d->gap, d->size)),
        [WORST_STEPS] = d->steps,
        [WORST_MISMATCH] = unless_wild(
            g, d, graph_select(g, passes, graph_number(g, DTYPE_F64, -1), d->gap), INFINITY)};
    for (enum worst which = 0; which < WORST_COUNT; which++) {
        struct spot *spot = &worst[which];
        harvest_add(harvest, harvest_fold(g, REDUCE_ARGMAX, errors[which]), &spot->number);
        harvest_add(harvest, harvest_fold(g, REDUCE_MAX, errors[which]),
                    which == WORST_STEPS ? (void *)&spot->steps : &spot->error);
    }
}

/* The one pass over all the elements. */
static bool survey(struct context *cx, const struct operand_pair *pair, enum assumption assumption,
                   struct difference *d, struct figures *figures)
{
    struct graph *g = cx->graph;
    if (!difference_build(g, pair, assumption, d))
        return false;
    struct tolerance close =
        tolerance_for_dtype((struct tolerance){.given = BOUND_CLOSE}, pair->unit);
    struct node *passes = difference_passes(g, d, &pair->tolerance);
    struct harvest harvest = {0};
    harvest_add(&harvest, count_false(g, passes), &figures->counts[COUNT_MISMATCHES]);
    if (!d->is_tame) {
        harvest_add(&harvest, harvest_fold(g, REDUCE_SUM, d->wild), &figures->counts[COUNT_WILD]);
        harvest_add(&harvest, harvest_fold(g, REDUCE_SUM, d->nan), &figures->counts[COUNT_NAN]);
    }
    harvest_add(&harvest, count_false(g, difference_passes(g, d, &close)),
                &figures->counts[COUNT_NOT_CLOSE]);
    want_worst(g, d, passes, &harvest, figures->worst);
    harvest_add(&harvest, sum_of_squares(g, d->gap), &figures->gaps.sum);
    harvest_add(&harvest, sum_of_squares(g, d->size), &figures->sizes.sum);
    want_zero_figures(g, pair, &harvest, figures);
    return harvest_reap(cx, &harvest, RUN_AGAIN);
}

static bool gather(struct context *cx, const struct operand_pair *pair, struct figures *figures)
{
    struct difference d;
    /* Most tensors are finite throughout, and are quicker without masks. */
    if (!survey(cx, pair, ASSUME_FINITE, &d, figures) ||
        (!isfinite(figures->worst[WORST_GAP].error) &&
         !survey(cx, pair, ASSUME_NOTHING, &d, figures)))
        return false;
    struct harvest again = {0};
    bool has_gaps = figures->worst[WORST_GAP].error > 0;
    for (enum worst which = 0; which < WORST_COUNT; which++)
        if ((has_gaps || figures->counts[COUNT_MISMATCHES] > 0) &&
            !want_values(cx, pair, &again, &figures->worst[which]))
            return false;
    if (has_gaps)
        want_rescaled(cx->graph, d.gap, &again, &figures->gaps);
    if (dtype_real(pair->sides[EXPECTED]->dtype) == DTYPE_F64)
        want_rescaled(cx->graph, d.size, &again, &figures->sizes);
    return harvest_reap(cx, &again, RUN_AGAIN);
}

static bool gather_slab(struct context *cx, struct operand_pair pair, int64_t first,
                        struct figures *figures)
{
    struct scratch scratch;
    int64_t count = size_min(SLAB_ELEMENTS, pair.sides[ACTUAL]->count - first);
    bool done = scratch_open(&scratch, cx, pair.sides, SIDES);
    for (enum side side = 0; done && side < SIDES; side++) {
        struct node *x = pair.sides[side];
        void *elements = arena_alloc(cx->arena, (size_t)count, dtype_size(x->dtype), cx->err);
        done = elements && source_read(x->source, first, count, elements, cx->err) &&
               (pair.sides[side] = vector_in_memory(cx->graph, x->dtype, count, elements));
    }
    *figures = (struct figures){0};
    done = done && gather(cx, &pair, figures);
    scratch_close(&scratch);
    for (enum worst which = 0; which < WORST_COUNT; which++)
        figures->worst[which].number += first;
    return done;
}

/* Slabs merge as the adjacent-pair tree does, so the sums have the bits that a file would give. */
static bool gather_slabs(struct context *cx, const struct operand_pair *pair,
                         struct figures *figures)
{
    struct figures stack[SLAB_LEVELS];
    int64_t slabs = (pair->sides[ACTUAL]->count - 1) / SLAB_ELEMENTS + 1;
    int depth = 0;
    for (int64_t slab = 0; slab < slabs; slab++) {
        if (!gather_slab(cx, *pair, slab * SLAB_ELEMENTS, &stack[depth++]))
            return false;
        for (int64_t done = slab + 1; depth > 1 && (done % 2 == 0 || slab + 1 == slabs);
             done /= 2) {
            depth--;
            figures_merge(&stack[depth - 1], &stack[depth]);
        }
    }
    *figures = stack[0];
    return true;
}

static bool has_pipe(const struct operand_pair *pair)
{
    const struct source *a = pair->sides[ACTUAL]->source, *e = pair->sides[EXPECTED]->source;
    return a && e && (source_is_own_pipe(a) || source_is_own_pipe(e)) && !a->shared_readers &&
           !e->shared_readers;
}

static bool measure_whole(struct context *cx, const struct operand_pair *pair, bool all_figures,
                          struct figures *figures)
{
    bool passes = false;
    if (!all_figures && pair->sides[ACTUAL]->dtype == pair->sides[EXPECTED]->dtype &&
        !screen(cx, pair, figures, &passes))
        return false;
    return passes || gather(cx, pair, figures);
}

bool measure(struct context *cx, const struct operand_pair *pair, bool all_figures,
             struct figures *figures)
{
    *figures = (struct figures){0};
    if (pair->sides[ACTUAL]->count == 0)
        return true;
    if (has_pipe(pair) && !cx->runner->revisits)
        return gather_slabs(cx, pair, figures);
    struct operand_pair copy = *pair;
    struct scratch scratch;
    bool done = scratch_open(&scratch, cx, copy.sides, SIDES) &&
                measure_whole(cx, &copy, all_figures, figures);
    scratch_close(&scratch);
    return done;
}

struct node *measure_picture(struct graph *g, const struct operand_pair *pair, bool all)
{
    struct difference d;
    if (!difference_build(g, pair, ASSUME_NOTHING, &d))
        return NULL;
    struct node *shown = all ? d.gap
                             : graph_select(g, difference_passes(g, &d, &pair->tolerance),
                                            graph_number(g, DTYPE_F64, 0), d.gap);
    return unless_wild(g, &d, shown, NAN);
}
