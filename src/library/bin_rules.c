/* Each rule is a program that gives the width of a bin. So it is computed as any other, and is the
 * same with every C library. */
#include "library/bin_rules.h"

#include "library/call/arguments.h"
#include "tensor/dtypes.h"
#include "value/number.h"
#include "value/record.h"

#define SQUARE_ROOT "span / sqrt(f64(n))"
#define STURGES "span / (log2(f64(n)) + 1)"
#define FREEDMAN_DIACONIS "2 * diff(percentile(x, [25, 75]))[0] * n ** (-1 / 3)"

static const char rule_names[] = "auto fd sturges sqrt rice scott doane stone";

static const char *const widths[] = {
    "minimum(maximum(" FREEDMAN_DIACONIS ", " SQUARE_ROOT " / 2), " STURGES ")",
    FREEDMAN_DIACONIS,
    STURGES,
    SQUARE_ROOT,
    "span / (2 * n ** (1 / 3))",
    "(24 * sqrt(pi) / n) ** (1 / 3) * std(x)",

    "skew = mean(((x - mean(x)) / std(x)) ** 3); usual = sqrt(6 * (n - 2) / ((n + 1.0) * (n + 3)));"
    "where(n > 2, span / (1 + log2(f64(n)) + log2(1 + abs(f64(skew)) / usual)), 0)",

    "counts = arange(1, maximum(100, i64(sqrt(n))) + 1);"
    "shares = [sum((histogram(x, k, [low, high])[0] / n) ** 2) for k in counts];"
    "span / counts[argmin((2 - (n + 1) * array(shares)) / (span / counts))]"};

/* The names that the programs see. */
enum { X, LOW, HIGH, COUNT, SPAN, WIDTH, NAMES };

/* Gives a name the program's value, and `number`, unless it is NULL, the same. */
static bool define(struct context *cx, struct field *names, int name, const char *program,
                   double *number)
{
    struct value value;
    if (!cx->evaluate(cx, program, names, NAMES, &value))
        return false;
    names[name].value = value;
    if (!number)
        return true;
    if (value.kind == VALUE_TENSOR && !number_force(cx, value.node, &value))
        return false;
    *number = number_real(value);
    return true;
}

bool bin_rules_count(struct call *call, struct node *x, const double *range, bool is_given,
                     int64_t *bins)
{
    struct graph *g = call->g;
    struct context *cx = call->cx;
    double margin = range[0] == range[1] ? 0.5 : 0, count, span, width;
    struct field names[NAMES] = {{.key = "x"},
                                 {"low", value_real(range[0] - margin)},
                                 {"high", value_real(range[1] + margin)},
                                 {.key = "n"},
                                 {.key = "span"},
                                 {.key = "width"}};
    int rule;
    *bins = 1;
    if (!argument_choice(call, 1, rule_names, &rule) ||
        !value_tensor(graph_widen(g, graph_cast(g, vector_flat(g, x), dtype_inexact(x->dtype))),
                      &names[X].value) ||
        (is_given && !define(cx, names, X, "x[low <= x <= high]", NULL)) ||
        !define(cx, names, COUNT, "len(x)", &count))
        return false;
    if (count == 0)
        return true;
    if (!define(cx, names, SPAN, "max(x) - min(x)", &span))
        return false;
    if (span == 0)
        return true;
    if (!define(cx, names, WIDTH, widths[rule], &width))
        return false;
    if (width > 0 && width < 1 && x->dtype < DTYPE_F16)
        width = 1;
    double wanted = ceil((is_given ? range[1] - range[0] + 2 * margin : span) / width);
    if (width > 0 && wanted > 1)
        *bins = wanted < 0x1p63 ? (int64_t)wanted : INT64_MAX;
    return true;
}
