/* Text goes through the C library's stream, and tensors through the JSON writer. */
#include "cli/host.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/deliver.h"
#include "cli/report.h"
#include "cli/spell.h"
#include "cli/verdict.h"
#include "io/descriptors.h"
#include "io/output.h"
#include "io/outputs.h"
#include "show/formats.h"
#include "value/hold.h"
#include "value/iterator.h"
#include "value/number.h"
#include "value/produce.h"

static bool flush(FILE *stream, struct error *err)
{
    return fflush(stream) == 0 || error_set(err, "standard %s: cannot write: %s",
                                            stream == stdout ? "output" : "error", strerror(errno));
}

/* A string may come from a file, and so must not drive a terminal. */
static bool write_string(struct context *cx, FILE *stream, const char *text, bool is_terminal)
{
    const char *rest = text;
    for (size_t length; is_terminal && *rest; rest += length + (rest[length] != '\0')) {
        const char *part = arena_copy(cx->arena, rest, length = strcspn(rest, "\n\t"), cx->err);
        if (!part)
            return false;
        report_text(stream, part);
        fwrite(rest + length, 1, rest[length] != '\0', stream);
    }
    fputs(rest, stream);
    return !strchr(text, '\n') || flush(stream, cx->err);
}

static bool write_json(struct calculation *c, struct arena *arena, struct value value)
{
    struct context *cx = &c->cx;
    struct value_producer producer;
    struct result result;
    struct output *output;
    struct outputs *outputs = outputs_create(arena, false, 1, cx->err);
    struct writing writing = {arena, &producer.producer, c->options->strict_json,
                              .threads = c->options->threads, .is_inline = true};
    return outputs && produce_prepare(&producer, cx, value, false) &&
           produce_result(&producer, value, &result) &&
           outputs_open(outputs, c->prints_aside ? "/dev/stderr" : "-", &output, cx->err) &&
           format_by_name("json")->write(output, &result, &writing, cx->err) &&
           output_close(output, cx->err);
}

static bool write_value(struct host *host, struct value value)
{
    struct calculation *c = calculation_of(host);
    FILE *stream = c->prints_aside ? stderr : stdout;
    progress_pause(&c->monitor.progress);
    if (value.kind == VALUE_STRING)
        return write_string(&c->cx, stream, value.string, c->prints_to_terminal);
    if (value.kind == VALUE_INTEGER || (value.kind == VALUE_REAL && isfinite(value.number.re)))
        return write_string(&c->cx, stream,
                            value.kind == VALUE_INTEGER
                                ? integer_text(value.integer).text
                                : spell_element(DTYPE_F64, &value.number.re).text,
                            false);

    /* The program goes on, and may need what this reads. */
    struct arena arena = {.budget = c->arena->budget};
    bool revisits = c->runner.revisits;
    c->runner.revisits = true;
    bool written = (value.kind != VALUE_ITERATOR || iterator_drain(&c->cx, value, &value)) &&
                   flush(stream, c->cx.err) && write_json(c, &arena, value);
    c->runner.revisits = revisits;
    arena_release(&arena);
    progress_pause(&c->monitor.progress);
    return written;
}

static bool check(struct host *host, struct value truth, bool *holds)
{
    struct calculation *c = calculation_of(host);
    bool revisits = c->runner.revisits;
    c->runner.revisits = true;
    bool sound = verdict_reach(&c->cx, truth, c->options->check.quiet, holds);
    c->runner.revisits = revisits;
    return sound;
}

static void report_failure(struct host *host, const struct error *failure)
{
    struct calculation *c = calculation_of(host);
    progress_pause(&c->monitor.progress);
    if (!c->options->check.quiet)
        report_false_assert(failure);
}

bool host_start(struct calculation *c, const struct format *format)
{
    const char *path = c->options->output ? c->options->output : "-";
    bool has_stdout = strcmp(path, "-") == 0 || descriptors_named_by(path) == STDOUT_FILENO;
    c->prints_aside = (has_stdout && format->binary) || c->options->json;
    c->prints_to_terminal = isatty(c->prints_aside ? STDERR_FILENO : STDOUT_FILENO);
    c->host = (struct host){NULL, write_value, check, report_failure};
    return (c->machine = machine_create(&c->cx, &c->host)) != NULL;
}
