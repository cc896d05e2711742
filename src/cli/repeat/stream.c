/* --stream. Making a calculation costs as much as many small lines, so one serves until it has
 * grown, and only its names are unbound between them. */
#include "cli/repeat/repeat.h"

#include <inttypes.h>

#include "cli/bind.h"
#include "cli/course.h"
#include "cli/repeat/outer.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "io/feed.h"
#include "run/events.h"
#include "syntax/names.h"
#include "value/loop.h"

enum { GROWTH_MAX = 1 << 20, SUBJECT_SIZE = 400 };

struct streaming {
    struct calculation *outer;
    const struct program_text *program;
    const char *name;
    struct feed *feed;
    enum status *status;
    bool has_ended;
    unsigned warned; /* the events that have had their warning */
};

static bool run_line(struct streaming *s, struct calculation *c, const struct format *format,
                     int64_t *line, bool *holds)
{
    struct data *data = arena_alloc(c->arena, 1, sizeof *data, c->cx.err);
    if (!data || !feed_take(s->feed, c->inputs, c->arena, data, line, c->cx.err))
        return false;
    if ((s->has_ended = *line == 0))
        return true;
    c->runner.flags = 0;
    c->graph.operations = 0;
    if (!bind_from_outer(c) || !bind_x(c, data) || !course_run(c, format, NULL, holds))
        return false;
    program_end(c->machine, (struct value){VALUE_NONE});
    if (c->options->warnings == WARNINGS_WARN)
        report_events(c->runner.flags & ~s->warned);
    s->warned |= c->runner.flags;
    return events_check(c->runner.flags, c->runner.allowed, c->cx.err);
}

static bool run_lines(struct streaming *s, struct arena *arena)
{
    struct calculation c;
    const struct format *format;
    if (!calculation_set_up_inner(&c, arena, s->outer->options, s->outer) ||
        !course_prepare(&c, s->program, &format)) {
        /* The error's place lies in the arena, so it cannot wait. */
        outer_report(s->outer, s->name, false, false, s->status);
        return s->has_ended = true;
    }
    c.host.round = LOOP_LAZY_ROUNDS + 1;
    size_t left = budget_left(arena->budget);
    do {
        int64_t line = 0;
        bool holds = true, done = run_line(s, &c, format, &line, &holds);
        if (done && holds)
            continue;
        char subject[SUBJECT_SIZE];
        snprintf(subject, sizeof subject, line > 0 ? "%s: line %" PRId64 : "%s", s->name, line);
        outer_report(s->outer, subject, done, holds, s->status);
        s->has_ended |= !done;
    } while (!s->has_ended && budget_left(arena->budget) + GROWTH_MAX > left);
    return inputs_verify(s->outer->inputs, c.cx.err);
}

static bool check_usage(const struct options *options, struct error *err)
{
    if (!options->output && !options->expect)
        return true;
    error_set(err, "--stream prints each result at once, so it cannot go with %s",
              options->output ? "-o" : "--expect");
    return error_hint(err, "pipe its output on, or send it to a file with >");
}

bool stream_run(struct calculation *c, const struct program_text *program, enum status *status)
{
    struct error *err = c->cx.err;
    struct input_request request;
    if (!check_usage(c->options, err) || !outer_prepare(c, program, true))
        return false;
    if (c->unnamed_count > 1)
        return error_set(err, "--stream reads one input, and %s is a second", c->unnamed[1]) ||
               error_hint(err, "give any others names, as in w=weights.npy");
    if (!names_uses(&c->unit->tree, "x"))
        return error_set(err, "the program never uses x, which is each value or row in turn");
    if (!bind_request_x(c, c->unnamed_count > 0 ? c->unnamed[0] : "-", &request))
        return false;
    struct streaming s = {c, program, input_name_of(request.path),
                          feed_open(c->arena, &request, err), status};
    bool sound = s.feed != NULL;
    while (sound && !s.has_ended) {
        struct arena arena = {.budget = c->arena->budget};
        sound = run_lines(&s, &arena);
        signals_guard(c->inputs, c->outputs);
        arena_release(&arena);
    }
    return sound && outer_finish(c, *status);
}
