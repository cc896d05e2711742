/* Before the first run, after each, and after the last. */
#include "cli/repeat/outer.h"

#include "cli/bind.h"
#include "cli/course.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "io/output.h"

static bool open_common(struct calculation *c, const struct format *format)
{
    struct error *err = c->cx.err;
    const char *path = c->options->output ? c->options->output : "-";
    bool goes_on =
        !format->binary || format == format_by_name("raw") || format == format_by_name("npy");
    if (!goes_on || (format->binary && c->options->output)) {
        error_set(err, "%s: one file of the format %s is no place for many results",
                  c->options->output ? path : "standard output", format->name);
        return c->options->each && error_hint(err, "put {} in the path, as in -o 'out/{}.npy'");
    }
    return (c->common = arena_alloc(c->arena, 1, sizeof *c->common, err)) &&
           outputs_open(c->outputs, path, &c->common->output, err);
}

bool outer_prepare(struct calculation *c, const struct program_text *program, bool has_common)
{
    const struct format *format;
    return course_prepare(c, program, &format) && calculation_open_executors(c) &&
           bind_open_named(c, c->options->words, c->options->word_count) &&
           (!has_common || open_common(c, format));
}

void outer_report(struct calculation *c, const char *subject, bool done, bool holds,
                  enum status *status)
{
    struct error *err = c->cx.err;
    enum status own = !done ? STATUS_ERROR : holds ? STATUS_SUCCESS : STATUS_FALSE;
    *status = own > *status ? own : *status;
    fflush(stdout);
    if (!done) {
        size_t length = strlen(subject);
        struct error named = *err;
        if (strncmp(err->message, subject, length) != 0 || !strchr(":,#", err->message[length]))
            snprintf(named.message, sizeof named.message, "%.400s: %.600s", subject, err->message);
        report_error(&named);
    } else if (!holds && !c->options->check.quiet) {
        fputs("tensq: the check fails for ", stderr);
        report_text(stderr, subject);
        fputc('\n', stderr);
    }
}

bool outer_finish(struct calculation *c, enum status status)
{
    struct error *err = c->cx.err;
    signals_guard(c->inputs, c->outputs);
    monitor_finish(&c->monitor);
    return inputs_verify(c->inputs, err) &&
           (!c->common || status == STATUS_ERROR ||
            (output_close(c->common->output, err) && outputs_commit(c->outputs, err)));
}
