/* The wording and layout of the failure report. */
#include "cli/check/text.h"

#include <inttypes.h>

#include "cli/check/advice.h"
#include "cli/report.h"
#include "cli/spell.h"
#include "tensor/dtypes.h"

/* The tensors after these get only their headlines. */
enum { DETAILED_MAX = 10, PERCENT = 100 };

void text_print_headline(FILE *stream, const struct finding *finding)
{
    if (finding->problem) {
        fputs(finding->outcome == OUTCOME_ERROR ? "error: " : "", stream);
        report_text(stream, finding->problem);
        return;
    }
    const struct tolerance *tolerance = &finding->pair.tolerance;
    int64_t count = finding->figures.counts[COUNT_MISMATCHES];
    if (finding->dtypes_clash)
        fprintf(stream, "the dtype is %s, expected %s; ", dtype_name(finding->dtypes[ACTUAL]),
                dtype_name(finding->dtypes[EXPECTED]));
    if (count > 0)
        fprintf(stream, "%" PRId64 " of %" PRId64 " elements (%.3g%%) %s", count, finding->size,
                PERCENT * (double)count / (double)finding->size,
                tolerance->given & BOUNDS_ON_ELEMENTS ? "out of tolerance" : "not equal");
    else
        fputs("every element passes", stream);
    double rel_l2 = figures_rel_l2(&finding->figures);
    if (tolerance->given & BOUND_REL_L2 && rel_l2 > tolerance->rel_l2)
        fprintf(stream, "; the relative L2 error %g is above %g", rel_l2, tolerance->rel_l2);
}

static void print_spot(FILE *stream, const struct finding *finding, enum worst which,
                       const char *label, const char *error)
{
    const struct spot *spot = &finding->figures.worst[which];
    struct position where = finding_position(finding, which);
    struct element_text values[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        values[side] = spell_element(finding->pair.sides[side]->dtype, spot->values[side]);
    fprintf(stream, "  %-14s %-11s %s%s%s%s, expected %s\n", label, error, where.rank ? "at " : "",
            where.rank ? position_text(&where).text : "", where.rank ? ": " : "",
            values[ACTUAL].text, values[EXPECTED].text);
}

static void print_errors(FILE *stream, const struct finding *finding)
{
    const struct spot *worst = finding->figures.worst;
    bool integral = finding_is_integral(finding);
    char error[NUMERAL_ROOM];
    if (integral)
        snprintf(error, sizeof error, "%" PRIu64, worst[WORST_STEPS].steps);
    else
        snprintf(error, sizeof error, "%g", worst[WORST_GAP].error);
    print_spot(stream, finding, integral ? WORST_STEPS : WORST_GAP, "max absolute", error);
    snprintf(error, sizeof error, "%g", worst[WORST_RELATIVE].error);
    print_spot(stream, finding, WORST_RELATIVE, "max relative", error);
    snprintf(error, sizeof error, "%" PRIu64, worst[WORST_STEPS].steps);
    if (dtype_is_float(finding->pair.unit))
        print_spot(stream, finding, WORST_STEPS, "max ULP",
                   worst[WORST_STEPS].steps == UINT64_MAX ? "overflow" : error);
    fprintf(stream, "  %-14s %g\n", "relative L2", figures_rel_l2(&finding->figures));
}

void text_print_details(FILE *stream, const struct finding *finding)
{
    if (!finding_has_figures(finding))
        return;
    const struct figures *figures = &finding->figures;
    const struct spot *worst = figures->worst;
    char text[NUMERAL_ROOM];
    if (figures->counts[COUNT_WILD] > 0) {
        fprintf(stream, "  %-14s %" PRId64 " with a NaN, %" PRId64 " with an infinity\n",
                "not finite", figures->counts[COUNT_NAN],
                figures->counts[COUNT_WILD] - figures->counts[COUNT_NAN]);
        print_spot(stream, finding, WORST_MISMATCH, "first of them", "");
    } else if (figures->counts[COUNT_MISMATCHES] > 0 &&
               (worst[WORST_MISMATCH].error < worst[WORST_GAP].error ||
                worst[WORST_GAP].error == 0)) {
        snprintf(text, sizeof text, "%g", worst[WORST_MISMATCH].error);
        print_spot(stream, finding, WORST_MISMATCH, "worst failure", text);
    }
    if (worst[WORST_GAP].error > 0)
        print_errors(stream, finding);
    fputs("  ", stream);
    advice_print(stream, finding);
    fputc('\n', stream);
}

void text_print_report(struct finding *const *findings, size_t count)
{
    size_t failed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct finding *each = findings[i];
        /* The error of a lone tensor is the run's, which goes to standard error. */
        if (each->outcome == OUTCOME_EQUAL || (each->outcome == OUTCOME_ERROR && count == 1))
            continue;
        report_text(stdout, each->name);
        fputs(*each->name ? ": " : "", stdout);
        text_print_headline(stdout, each);
        putchar('\n');
        if (failed++ < DETAILED_MAX)
            text_print_details(stdout, each);
    }
    if (failed > 0 && count > 1)
        printf("%zu of %zu tensors failed%s\n", failed, count,
               failed > DETAILED_MAX ? "; --json has the figures of all" : "");
}
