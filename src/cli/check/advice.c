/* Each suggested bound is rounded up to two digits, and is enough when added to the command. */
#include "cli/check/advice.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { CHOICES_MAX = 6, CHOICE_SIZE = 48 };

struct choices {
    char texts[CHOICES_MAX][CHOICE_SIZE];
    int count;
};

static void offer_bound(struct choices *choices, const char *flag, double least)
{
    char number[sizeof "-1.2e-308"];
    double bound = least;
    for (int percent = 0; isfinite(bound) && (percent == 0 || bound < least); percent++) {
        snprintf(number, sizeof number, "%.2g", least * (1 + percent / 100.0));
        bound = strtod(number, NULL);
    }
    if (isfinite(bound))
        snprintf(choices->texts[choices->count++], CHOICE_SIZE, "%s %s", flag, number);
}

static void offer_count(struct choices *choices, const char *flag, uint64_t count)
{
    snprintf(choices->texts[choices->count++], CHOICE_SIZE, "%s %" PRIu64, flag, count);
}

static struct choices choices_for_elements(const struct finding *finding)
{
    const struct figures *figures = &finding->figures;
    unsigned given = finding->pair.tolerance.given;
    uint64_t steps = figures->worst[WORST_STEPS].steps;
    struct choices choices = {0};
    if (figures->counts[COUNT_NOT_CLOSE] == 0 && !(given & (BOUND_RTOL | BOUND_ATOL)))
        snprintf(choices.texts[choices.count++], CHOICE_SIZE, "--close");
    offer_bound(&choices, "--atol", figures->worst[WORST_GAP].error);
    /* The test multiplies where this figure divided, and both round. */
    offer_bound(&choices, "--rtol", figures->worst[WORST_RELATIVE].error * (1 + 2 * DBL_EPSILON));
    if (dtype_is_float(finding->pair.unit) && steps < UINT64_MAX)
        offer_count(&choices, "--ulp", steps);
    if (given == 0)
        offer_bound(&choices, "--rel-l2", figures_rel_l2(figures));
    offer_count(&choices, "--max-mismatch", (uint64_t)figures->counts[COUNT_MISMATCHES]);
    return choices;
}

static void print_choices(FILE *stream, const struct choices *choices, const char **joint)
{
    fprintf(stream, "%s%s", *joint, choices->count > 1 ? "any of " : "");
    for (int i = 0; i < choices->count; i++)
        fprintf(stream, "%s%s", i > 0 ? ", " : "", choices->texts[i]);
    *joint = " and ";
}

void advice_print(FILE *stream, const struct finding *finding)
{
    const struct figures *figures = &finding->figures;
    const struct tolerance *tolerance = &finding->pair.tolerance;
    bool l2_fails = tolerance->given & BOUND_REL_L2 && figures_rel_l2(figures) > tolerance->rel_l2;
    struct choices l2 = {0};
    if (l2_fails)
        offer_bound(&l2, "--rel-l2", figures_rel_l2(figures));
    if (figures->counts[COUNT_WILD] > 0 || (l2_fails && l2.count == 0)) {
        fputs(figures->counts[COUNT_WILD] > 0 ? "no tolerance passes a NaN or infinity that fails"
                                              : "no --rel-l2 passes this",
              stream);
        return;
    }
    const char *joint = " with ";
    fputs("would pass", stream);
    if (finding->pair.bits && !finding->values_pass)
        fputs(" without --bits", stream);
    if (finding->dtypes_clash)
        print_choices(stream, &(struct choices){{"--ignore-dtype"}, 1}, &joint);
    if (l2_fails)
        print_choices(stream, &l2, &joint);
    if (tolerance_judges_elements(tolerance) && figures->worst[WORST_GAP].error > 0 &&
        !tolerance_allows(tolerance, figures->counts[COUNT_MISMATCHES], finding->size)) {
        struct choices choices = choices_for_elements(finding);
        print_choices(stream, &choices, &joint);
    }
    if (finding->has_own_tolerance && !finding->values_pass)
        fputs(", set in its --tol", stream);
}
