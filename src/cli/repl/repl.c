/* Reading lines until they make a program, running that, and freeing what it leaves. */
#include "cli/repl/repl.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/bind.h"
#include "cli/deliver.h"
#include "cli/host.h"
#include "cli/repl/editor.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "io/outputs.h"
#include "run/events.h"
#include "value/loop.h"
#include "value/text.h"

struct session {
    struct calculation *c;
    const struct format *format;
    struct editor *editor; /* NULL unless standard input is a terminal */
    volatile atomic_bool *interrupted;
    char *line; /* of a pipe */
    size_t capacity;
};

/* Gives NULL at the end of the input, and for a line that was interrupted. */
static const char *read_line(struct session *s, bool continues)
{
    if (s->editor)
        return editor_read(s->editor, continues ? "... " : ">>> ");
    return getline(&s->line, &s->capacity, stdin) < 0 ? NULL : s->line;
}

/* Leaves the text NULL at the end of the input. One that is interrupted is empty. */
static bool read_program(struct session *s, struct program_text *program)
{
    struct text_builder text = {&s->c->cx};
    const char *line;
    size_t lines = 0;
    do {
        if ((line = read_line(s, lines > 0))) {
            text_add(&text, lines++ > 0 ? "\n" : "");
            size_t length = strcspn(line, "\n");
            text_add_bytes(&text, line, length - (length > 0 && line[length - 1] == '\r'));
        }
    } while (line && !text.has_failed && text.size > 0 && text.size <= SYNTAX_SIZE_MAX &&
             syntax_is_unfinished(s->c->arena->budget, text.bytes, text.size));
    struct value whole;
    bool sound = text_finish(&text, &whole);
    *program = *s->interrupted ? (struct program_text){""}
                               : (struct program_text){lines > 0 ? whole.string : NULL, text.size};
    return sound;
}

static bool is_blank(const char *text)
{
    while (*(text += strspn(text, " \t\r\n;")) == '#')
        text += strcspn(text, "\n");
    return !*text;
}

/* The outputs last for one line, so that they take no more room as the lines go by. */
static bool show(struct session *s, struct value value)
{
    struct calculation *c = s->c;
    struct arena arena = {.budget = c->arena->budget};
    struct outputs *usual = c->outputs;
    bool shown = (c->outputs = outputs_create(&arena, false, 1, c->cx.err)) &&
                 fflush(stdout) == 0 && deliver(c, s->format, value);
    c->outputs = usual;
    arena_release(&arena);
    return shown;
}

static enum status run_line(struct session *s, struct program_text program)
{
    struct calculation *c = s->c;
    const struct unit *unit = program_parse(c->machine, program);
    struct ending ending;
    c->runner.flags = 0;
    bool sound = unit && program_run(c->machine, unit, &ending) &&
                 (ending.value.kind == VALUE_UNSET || ending.is_bound ||
                  (show(s, ending.value) && program_bind(c->machine, "_", ending.value)));
    progress_pause(&c->monitor.progress);
    fflush(stdout);
    if (!sound) {
        inputs_blame(c->inputs, c->cx.err);
        fputs(*s->interrupted && s->editor ? "\n" : "", stderr);
        report_error(c->cx.err);
    } else if (c->options->warnings == WARNINGS_WARN) {
        report_events(c->runner.flags);
    }
    return !sound ? STATUS_ERROR : ending.failures > 0 ? STATUS_FALSE : STATUS_SUCCESS;
}

static bool run_lines(struct session *s, enum status *status)
{
    struct context *cx = &s->c->cx;
    struct generation generation = generation_begin(cx);
    for (struct program_text program;
         generation_collect(cx, &generation) && read_program(s, &program);
         *s->interrupted = false) {
        if (!program.text)
            return true;
        enum status own = is_blank(program.text) ? STATUS_SUCCESS : run_line(s, program);
        *status = !s->editor && own > *status ? own : *status;
    }
    return false;
}

static bool check_options(const struct options *options, struct error *err)
{
    if (options->output || options->exit_status || options->explain || options->metadata.count > 0)
        return error_set(
            err, "repl prints each result, so it cannot go with -o, -e, --explain or --meta");
    for (size_t i = 1; i < options->word_count; i++) {
        const char *path =
            strchr(options->words[i], '=') ? strchr(options->words[i], '=') + 1 : options->words[i];
        if ((*path == '-' && strchr(":#", path[1])) ||
            strncmp(path, "/dev/stdin", strlen("/dev/stdin")) == 0)
            return error_set(
                err, "repl reads its lines from standard input, so that cannot be an input too");
    }
    return true;
}

bool repl_run(struct calculation *c, enum status *status)
{
    struct error *err = c->cx.err;
    struct session s = {c};
    if (!check_options(c->options, err) || !deliver_choose_format(c->options, &s.format, err) ||
        !host_start(c, s.format) || !calculation_open_executors(c) ||
        !bind_inputs(c, c->options->words + 1, c->options->word_count - 1))
        return false;
    progress_pause(&c->monitor.progress);
    bool is_typed = isatty(STDIN_FILENO);
    if (is_typed && !(s.editor = editor_open(c->arena, c->machine, err)))
        return false;

    static atomic_bool never;
    /* Nobody watches a pipe, so there Ctrl-C ends the process as usual. */
    c->runner.interrupted = s.interrupted = is_typed ? signals_catch_interrupts() : &never;
    c->runner.revisits = true;
    c->host.round = 1;
    bool sound = run_lines(&s, status);
    c->runner.interrupted = NULL;
    free(s.line);
    return sound;
}
