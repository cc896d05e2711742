/* Which reports a comparison gives, and in what order. */
#include <stdlib.h>

#include "cli/check/json.h"
#include "cli/check/junit.h"
#include "cli/check/text.h"
#include "cli/report.h"

static int worst_first(const void *a, const void *b)
{
    const struct finding *x = *(struct finding *const *)a, *y = *(struct finding *const *)b;
    return finding_is_worse(x, y) ? -1 : finding_is_worse(y, x) ? 1 : strcmp(x->name, y->name);
}

static void warn_of_zeros(const struct matcher *matcher)
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < matcher->count; i++)
        if (matcher->findings[i]->zeros_pass && count++ == 0)
            first = matcher->findings[i]->name;
    if (!first)
        return;
    fputs("tensq: warning: the tolerance is so wide that a result of all zeros would pass", stderr);
    fputs(*first ? " for " : "", stderr);
    report_text(stderr, first);
    if (count > 1)
        fprintf(stderr, " and %zu more", count - 1);
    fputc('\n', stderr);
}

bool check_report(struct check *check, bool done, bool *holds)
{
    const struct options *options = check->c->options;
    struct matcher *matcher = &check->matcher;
    struct error *err = check->c->cx.err, failure = *err;
    progress_pause(&check->c->monitor.progress);
    *holds = match_all_equal(matcher);
    if (!options->check.quiet && options->warnings != WARNINGS_IGNORE)
        warn_of_zeros(matcher);
    bool reported = !options->check.junit ||
                    junit_write(check, done || check->error_is_listed ? NULL : &failure);
    if (done && !reported)
        failure = *err;
    if (options->json) {
        reported &= json_print_report(check, done && reported ? NULL : &failure, err);
    } else if (!options->check.quiet && !*holds) {
        if (!options->check.in_file_order)
            qsort(matcher->findings, matcher->count, sizeof(struct finding *), worst_first);
        text_print_report(matcher->findings, matcher->count);
    }
    fflush(stdout);
    if (!done)
        *err = failure;
    return done && reported;
}

void check_report_crash(void *context, const struct error *cause)
{
    struct check *check = context;
    check->matcher.count -= check->matcher.is_measuring;
    *check->c->cx.err = *cause;
    check_report(check, false, &(bool){0});
}
