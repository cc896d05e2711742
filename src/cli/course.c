/* What follows from the options and from how the program has ended. */
#include "cli/course.h"

#include <errno.h>

#include "cli/bind.h"
#include "cli/deliver.h"
#include "cli/host.h"
#include "cli/metadata.h"
#include "cli/report.h"
#include "cli/verdict.h"
#include "run/events.h"

bool course_prepare(struct calculation *c, const struct program_text *program,
                    const struct format **format)
{
    const struct options *options = c->options;
    struct error *err = c->cx.err;
    if (options->exit_status && (options->output || options->expect))
        return error_set(err, "-e prints no result, so it cannot go with %s",
                         options->expect ? "--expect" : "-o");
    c->cx.is_check = options->exit_status;
    return deliver_choose_format(options, format, err) &&
           (!options->x_column || (*format)->has_series ||
            error_set(err, "--x goes with a plot: add --to plot, or -o FILE.png")) &&
           (options->check.update || metadata_check_format(options, *format, err)) &&
           host_start(c, *format) && (c->unit = program_parse(c->machine, *program));
}

static bool conclude(struct calculation *c, const struct format *format, struct value value,
                     bool *holds)
{
    if (!c->options->exit_status)
        return deliver(c, format, value);
    return verdict_reach(&c->cx, value, c->options->check.quiet, holds) &&
           inputs_verify(c->inputs, c->cx.err);
}

/* A false assert under --expect is an error, so that its reports say what stopped the comparison.
 */
static bool conclude_without_result(struct calculation *c, const struct ending *ending, bool *holds)
{
    const struct options *options = c->options;
    const char *option = options->expect                               ? "--expect"
                         : options->output                             ? "-o"
                         : options->exit_status && ending->checks == 0 ? "-e"
                                                                       : NULL;
    *holds = ending->failures == 0;
    if (!*holds && options->expect)
        return error_set(c->cx.err, "an assert is false, so there is no result to compare");
    if (!*holds || !option)
        return inputs_verify(c->inputs, c->cx.err);
    error_set(c->cx.err, "the program has no result for %s", option);
    return error_hint(c->cx.err, "end it with an expression, outside any block");
}

bool course_run(struct calculation *c, const struct format *format, struct check *check,
                bool *holds)
{
    struct ending ending;
    if (!program_run(c->machine, c->unit, &ending) || !bind_check_used(c))
        return false;
    if (fflush(stdout) != 0)
        return error_set(c->cx.err, "standard output: cannot write: %s", strerror(errno));
    if (ending.value.kind == VALUE_UNSET)
        return conclude_without_result(c, &ending, holds);
    program_end(c->machine, ending.value);
    c->runner.explains = c->options->explain;
    return check ? check_result(check, format, ending.value)
                 : conclude(c, format, ending.value, holds);
}

bool course_finish(struct calculation *c, bool done)
{
    if (!done) {
        inputs_blame(c->inputs, c->cx.err);
        return false;
    }
    if (c->options->explain && c->monitor.stage_count == 0)
        puts("no stages: the result needs no computing");
    monitor_finish(&c->monitor);
    if (c->options->warnings == WARNINGS_WARN)
        report_events(c->runner.flags);
    return events_check(c->runner.flags, c->runner.allowed, c->cx.err);
}
