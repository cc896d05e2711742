/* Merging figures, and judging them. */
#include "compare/figures.h"

static struct squares add_squares(struct squares a, struct squares b)
{
    if (a.sum == 0 || b.sum == 0)
        return a.sum == 0 ? b : a;
    int exponent = a.exponent > b.exponent ? a.exponent : b.exponent;
    return (struct squares){ldexp(a.sum, 2 * (a.exponent - exponent)) +
                                ldexp(b.sum, 2 * (b.exponent - exponent)),
                            exponent};
}

void figures_merge(struct figures *figures, const struct figures *later)
{
    for (int i = 0; i < COUNT_COUNT; i++)
        figures->counts[i] += later->counts[i];
    for (enum worst which = 0; which < WORST_COUNT; which++)
        if (later->worst[which].error > figures->worst[which].error ||
            later->worst[which].steps > figures->worst[which].steps)
            figures->worst[which] = later->worst[which];
    figures->gaps = add_squares(figures->gaps, later->gaps);
    figures->sizes = add_squares(figures->sizes, later->sizes);
    if (later->peak > figures->peak || isnan(later->peak))
        figures->peak = later->peak;
}

double figures_rel_l2(const struct figures *figures)
{
    if (figures->gaps.sum == 0 || isinf(figures->gaps.sum))
        return figures->gaps.sum;
    double ratio = ldexp(sqrt(figures->gaps.sum) / sqrt(figures->sizes.sum),
                         figures->gaps.exponent - figures->sizes.exponent);
    /* A difference too small to be a float64 is still one. */
    return ratio > 0 ? ratio : nextafter(0, 1);
}

bool figures_pass(const struct figures *figures, const struct tolerance *tolerance, int64_t size)
{
    return figures->counts[COUNT_WILD] == 0 &&
           (!tolerance_judges_elements(tolerance) ||
            tolerance_allows(tolerance, figures->counts[COUNT_MISMATCHES], size)) &&
           (!(tolerance->given & BOUND_REL_L2) || figures_rel_l2(figures) <= tolerance->rel_l2);
}

bool figures_pass_zeros(const struct figures *figures, const struct tolerance *tolerance,
                        int64_t size)
{
    return figures->peak > 0 && isfinite(figures->peak) &&
           (!tolerance_judges_elements(tolerance) ||
            tolerance_allows(tolerance, figures->counts[COUNT_NOT_ZERO], size)) &&
           (!(tolerance->given & BOUND_REL_L2) || tolerance->rel_l2 >= 1);
}
