/* What every command that computes begins with. */
#include "cli/calculation.h"

#include "cli/report.h"
#include "cli/signals.h"
#include "run/events.h"
#include "value/found.h"

static bool set_up(struct calculation *c, struct arena *arena, const struct options *options,
                   struct error *err)
{
    struct arena *collected = arena_create_collected(arena, err);
    *c = (struct calculation){
        .options = options, .arena = arena, .graph = {.arena = collected, .err = err}};
    if (!collected)
        return false;
    collected->heap->scribbles = options->collects_often;
    c->runner =
        (struct runner){&c->graph, .threads = options->threads, .observer = &c->monitor.observer,
                        .allowed = options->warnings == WARNINGS_ERROR ? 0 : EVENTS_ALLOWABLE};
    c->cx = (struct context){&c->graph, &c->runner, collected, .err = err};
    monitor_init(&c->monitor, options, &c->runner);
    return (c->inputs = inputs_create(arena, options->threads, err)) &&
           calculation_renew_outputs(c);
}

bool calculation_set_up(struct calculation *c, struct arena *arena, const struct options *options,
                        struct error *err)
{
    if (!set_up(c, arena, options, err) || !(c->runner.pool = thread_pool_create(arena, err)))
        return false;
    monitor_show_progress(&c->monitor);
    return true;
}

bool calculation_set_up_inner(struct calculation *c, struct arena *arena,
                              const struct options *options, struct calculation *outer)
{
    if (!set_up(c, arena, options, outer->cx.err))
        return false;
    c->outer = outer;
    c->common = outer->common;
    c->runner = outer->runner;
    c->runner.graph = &c->graph;
    c->runner.observer = &c->monitor.observer;
    c->runner.revisits = outer->named_count > 0;
    return true;
}

bool calculation_open_executors(struct calculation *c)
{
    if (!executors_open(&c->executors, c->arena, c->options, &c->runner, c->cx.err))
        return false;
    if (c->options->device == DEVICE_GPU)
        monitor_mark(&c->monitor, "opening the GPU");
    return true;
}

bool calculation_renew_outputs(struct calculation *c)
{
    struct outputs *outputs =
        outputs_create(c->arena, c->options->fsync, c->options->threads, c->cx.err);
    if (!outputs)
        return false;
    if (c->outputs)
        outputs_abandon(c->outputs);
    signals_guard(c->inputs, c->outputs = outputs);
    return true;
}

bool calculation_request(struct calculation *c, const char *text, struct input_request *request)
{
    const struct options *options = c->options;
    if (!input_request_parse(c->arena, text, request, c->cx.err))
        return false;
    request->format = options->from;
    request->table = options->table;
    request->allows_overflow = options->warnings != WARNINGS_ERROR;
    request->is_checked = options->exit_status || options->expect;
    return true;
}

bool calculation_open(struct calculation *c, struct inputs *inputs,
                      const struct input_request *request, struct data *data)
{
    if (!inputs_open(inputs, request, data, c->cx.err))
        return false;
    if (data->note) {
        progress_pause(&c->monitor.progress);
        report_note(data->note);
    }
    return !data->has_overflowed ||
           run_raise(&c->runner, FLAGS_OF_BAD_CAST(dtype_real(request->dtype)), c->cx.err);
}

bool calculation_read(struct calculation *c, struct inputs *inputs,
                      const struct input_request *request, struct value *value)
{
    struct data *data = arena_alloc(c->arena, 1, sizeof *data, c->cx.err);
    return data && calculation_open(c, inputs, request, data) &&
           value_from_data(&c->cx, data, value);
}
