/* Errors are exact for integers, and computed in float64 for the rest. */
#include "compare/difference.h"

#include <float.h>
#include <limits.h>

#include "array/predicates.h"
#include "graph/exact.h"
#include "scalar/storage.h"

/* A number as its sign and an unsigned magnitude. */
struct signed_size {
    struct node *negative, *size;
};

static struct node *both(struct graph *g, struct node *a, struct node *b)
{
    return graph_binary(g, OP_AND, a, b);
}

static struct node *either(struct graph *g, struct node *a, struct node *b)
{
    return graph_binary(g, OP_OR, a, b);
}

static struct node *or_zero(struct graph *g, struct node *condition, struct node *x)
{
    return graph_select(g, condition, x, graph_number_like(g, x, 0));
}

static uint64_t highest_word(const struct node *x)
{
    size_t bits = CHAR_BIT * dtype_size(x->dtype);
    return bits < CHAR_BIT * sizeof(uint64_t) ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
}

/* A scalar of x's unsigned dtype, saturated. */
static struct node *word_like(struct graph *g, const struct node *x, uint64_t value)
{
    if (!x)
        return NULL;
    value = value < highest_word(x) ? value : highest_word(x);
    return graph_constant(g, x->dtype, &(struct shape){0}, &value);
}

static struct node *same_bits(struct graph *g, struct node *a, struct node *e)
{
    return graph_binary(g, OP_EQUAL, graph_unary(g, OP_BITS, a), graph_unary(g, OP_BITS, e));
}

/* No step can overflow, so none raises a warning. */
static struct node *distance(struct graph *g, struct signed_size a, struct signed_size e)
{
    struct node *high = graph_binary(g, OP_MAXIMUM, a.size, e.size);
    struct node *low = graph_binary(g, OP_MINIMUM, a.size, e.size);
    struct node *across =
        graph_binary(g, OP_ADD, high, graph_binary(g, OP_MINIMUM, low, formula_not(g, high)));
    return graph_select(g, graph_binary(g, OP_XOR, a.negative, e.negative), across,
                        graph_binary(g, OP_SUBTRACT, high, low));
}

/* Without their signs, the bits of floats count them from zero. */
static struct signed_size split_float(struct graph *g, struct node *x)
{
    struct node *bits = graph_unary(g, OP_BITS, x);
    uint64_t below_sign = !bits                        ? 0
                          : dtype_is_storage(x->dtype) ? ~storage_format_of(x->dtype).sign
                                                       : highest_word(bits) / 2;
    return (struct signed_size){graph_unary(g, OP_SIGNBIT, x),
                                both(g, bits, word_like(g, bits, below_sign))};
}

static struct node *float_steps(struct graph *g, struct node *a, struct node *e)
{
    return distance(g, split_float(g, a), split_float(g, e));
}

static struct signed_size split_integer(struct graph *g, struct node *x)
{
    struct node *negative = graph_with(g, OP_LESS, x, 0), *word = graph_cast(g, x, DTYPE_U64);
    return (struct signed_size){
        negative, graph_binary(g, OP_ADD, graph_select(g, negative, formula_not(g, word), word),
                               graph_cast(g, negative, DTYPE_U64))};
}

static struct difference of_integers(struct graph *g, struct node *a, struct node *e)
{
    struct signed_size expected = split_integer(g, e);
    struct node *steps = distance(g, split_integer(g, a), expected);
    return (struct difference){.same = graph_with(g, OP_EQUAL, steps, 0),
                               .gap = graph_cast(g, steps, DTYPE_F64),
                               .size = graph_cast(g, expected.size, DTYPE_F64),
                               .steps = steps,
                               .is_tame = true};
}

/* Sides of two dtypes can differ and yet round to one value of the unit, or overflow it. */
static struct node *mixed_steps(struct graph *g, enum dtype unit, struct node *a, struct node *e,
                                struct node *differs)
{
    struct node *least = graph_cast(g, differs, DTYPE_U64);
    if (!dtype_is_float(unit))
        return least;
    a = graph_cast(g, a, unit);
    e = graph_cast(g, e, unit);
    struct node *steps = graph_cast(g, float_steps(g, a, e), DTYPE_U64);
    steps = graph_select(g, both(g, formula_is_finite(g, a), formula_is_finite(g, e)), steps,
                         word_like(g, steps, UINT64_MAX));
    return or_zero(g, differs, graph_binary(g, OP_MAXIMUM, steps, least));
}

/* For finite sides, one of which may hold integers. */
static struct difference of_reals(struct graph *g, const struct operand_pair *pair,
                                  struct node *actual, struct node *expected)
{
    struct node *e = graph_cast(g, expected, DTYPE_F64);
    struct node *error = graph_difference(g, actual, expected);
    struct node *equal = graph_may_round(actual) || graph_may_round(expected)
                             ? graph_with(g, OP_EQUAL, error, 0)
                             : graph_binary(g, OP_EQUAL, graph_cast(g, actual, DTYPE_F64), e);
    struct node *steps = actual->dtype == expected->dtype && actual->dtype == pair->unit
                             ? graph_cast(g, float_steps(g, actual, expected), DTYPE_U64)
                             : mixed_steps(g, pair->unit, actual, expected, formula_not(g, equal));
    return (struct difference){.same = equal,
                               .gap = graph_unary(g, OP_ABS, error),
                               .size = graph_unary(g, OP_ABS, e),
                               .steps = steps,
                               .is_tame = true};
}

/* Sides of two dtypes have the same bits if they do as float64. */
static struct node *same_and_bits(struct graph *g, struct node *same, struct node *a,
                                  struct node *e)
{
    if (a->dtype == e->dtype)
        return same_bits(g, a, e);
    return both(g, same, same_bits(g, graph_cast(g, a, DTYPE_F64), graph_cast(g, e, DTYPE_F64)));
}

static struct difference of_any_reals(struct graph *g, const struct operand_pair *pair,
                                      struct node *a, struct node *e)
{
    struct difference d = of_reals(g, pair, a, e);
    struct node *a_nan = formula_is_nan(g, a), *e_nan = formula_is_nan(g, e);
    struct node *same = either(g, d.same, both(g, a_nan, e_nan));
    if (pair->bits)
        same = same_and_bits(g, same, a, e);
    if (pair->no_nan)
        same = both(g, same, formula_not(g, a_nan));
    struct node *e_finite = formula_is_finite(g, graph_cast(g, e, DTYPE_F64));
    struct node *finite = both(g, formula_is_finite(g, graph_cast(g, a, DTYPE_F64)), e_finite);
    struct node *wild = formula_not(g, either(g, same, finite));
    return (struct difference){.same = same,
                               .wild = wild,
                               .nan = both(g, wild, either(g, a_nan, e_nan)),
                               .gap = or_zero(g, finite, d.gap),
                               .size = or_zero(g, e_finite, d.size),
                               .steps = or_zero(g, finite, d.steps)};
}

static bool of_part(struct graph *g, const struct operand_pair *pair, enum assumption assumption,
                    enum op part, struct difference *d)
{
    struct node *a = graph_unary(g, part, pair->sides[ACTUAL]);
    struct node *e = graph_unary(g, part, pair->sides[EXPECTED]);
    if (!a || !e)
        return false;
    if (!dtype_is_float(a->dtype) && !dtype_is_float(e->dtype)) {
        *d = of_integers(g, a, e);
    } else if (assumption == ASSUME_FINITE) {
        *d = of_reals(g, pair, a, e);
        d->same = pair->bits ? same_and_bits(g, d->same, a, e) : d->same;
    } else {
        *d = of_any_reals(g, pair, a, e);
    }
    return true;
}

bool difference_build(struct graph *g, const struct operand_pair *pair, enum assumption assumption,
                      struct difference *d)
{
    struct difference im;
    if (!of_part(g, pair, assumption, OP_REAL, d))
        return false;
    if (dtype_is_complex(pair->sides[ACTUAL]->dtype) ||
        dtype_is_complex(pair->sides[EXPECTED]->dtype)) {
        if (!of_part(g, pair, assumption, OP_IMAG, &im))
            return false;
        *d = (struct difference){both(g, d->same, im.same),
                                 either(g, d->wild, im.wild),
                                 either(g, d->nan, im.nan),
                                 graph_binary(g, OP_HYPOT, d->gap, im.gap),
                                 graph_binary(g, OP_HYPOT, d->size, im.size),
                                 graph_binary(g, OP_MAXIMUM, d->steps, im.steps),
                                 d->is_tame};
    }
    return d->same && (d->is_tame || (d->wild && d->nan)) && d->gap && d->size && d->steps;
}

static struct node *limit_for(struct graph *g, struct node *size, double rtol, double atol)
{
    if (rtol == 0)
        return graph_number_like(g, size, atol);
    struct node *share = graph_with(g, OP_MULTIPLY, size, rtol);
    return atol == 0 ? share : graph_with(g, OP_ADD, share, atol);
}

static struct node *within_steps(struct graph *g, struct node *steps, uint64_t most)
{
    return graph_binary(g, OP_LESS_EQUAL, steps, word_like(g, steps, most));
}

struct node *difference_passes(struct graph *g, const struct difference *d,
                               const struct tolerance *tolerance)
{
    struct node *near = d->same;
    /* A gap that overflowed must not pass a limit that did. */
    if (tolerance->rtol > 0 || tolerance->atol > 0)
        near = graph_binary(g, OP_LESS_EQUAL, d->gap,
                            graph_with(g, OP_MINIMUM,
                                       limit_for(g, d->size, tolerance->rtol, tolerance->atol),
                                       DBL_MAX));
    if (tolerance->ulp > 0)
        near = either(g, near, within_steps(g, d->steps, tolerance->ulp));
    return near == d->same || d->is_tame ? near : both(g, near, formula_not(g, d->wild));
}

/* Far enough below a bound that the screen's few roundings, in float32 too, cannot pass it. */
static double safely_below(double bound)
{
    return bound < FLT_MIN ? 0 : fmin(bound, FLT_MAX) * (1 - 8 * FLT_EPSILON);
}

static struct node *screen_part(struct graph *g, const struct operand_pair *pair, enum op part)
{
    const struct tolerance *t = &pair->tolerance;
    struct node *a = graph_unary(g, part, pair->sides[ACTUAL]);
    struct node *e = graph_unary(g, part, pair->sides[EXPECTED]);
    struct node *pass = graph_binary(g, OP_EQUAL, a, e);
    if (!pass || !dtype_is_float(a->dtype))
        return pass;
    bool has_limit = t->rtol > 0 || t->atol > 0;
    if ((!has_limit && t->ulp == 0) || t->given & BOUND_REL_L2)
        return pair->no_nan ? both(g, pass, same_bits(g, a, e)) : same_bits(g, a, e);
    if (t->ulp > 0)
        pass = either(g, pass,
                      both(g, within_steps(g, float_steps(g, a, e), t->ulp),
                           both(g, formula_is_finite(g, a), formula_is_finite(g, e))));
    if (!has_limit)
        return pass;
    /* Each part within half the limit puts a complex number within all of it. */
    double share = dtype_is_complex(pair->sides[ACTUAL]->dtype) ? 0.5 : 1;
    a = graph_widen(g, a);
    e = graph_widen(g, e);
    struct node *limit = limit_for(g, graph_unary(g, OP_ABS, e), safely_below(t->rtol * share),
                                   safely_below(t->atol * share));
    struct node *gap = graph_unary(g, OP_ABS, graph_binary(g, OP_SUBTRACT, a, e));
    struct node *near = graph_binary(g, OP_LESS, gap, limit);
    return share < 1 ? either(g, near, graph_binary(g, OP_EQUAL, a, e)) : either(g, near, pass);
}

struct node *difference_screen(struct graph *g, const struct operand_pair *pair)
{
    struct node *re = screen_part(g, pair, OP_REAL);
    return dtype_is_complex(pair->sides[ACTUAL]->dtype) ? both(g, re, screen_part(g, pair, OP_IMAG))
                                                        : re;
}
