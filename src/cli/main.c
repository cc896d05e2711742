/* The command: options, then the program from text to exit status. */
#include <errno.h>
#include <unistd.h>

#include "cli/bind.h"
#include "cli/check/check.h"
#include "cli/deliver.h"
#include "cli/devices.h"
#include "cli/help.h"
#include "cli/host.h"
#include "cli/inspect.h"
#include "cli/metadata.h"
#include "cli/process.h"
#include "cli/repl/repl.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/status.h"
#include "cli/verdict.h"
#include "lang/program.h"
#include "run/events.h"
#include "show/formats.h"

/* Takes the program from its file, or from the front of the words. */
static bool take_program(struct arena *arena, struct options *options, struct program_text *program,
                         struct error *err)
{
    if (options->program_file)
        return program_read(arena, options->program_file, program, err);
    if (options->word_count == 0) {
        error_set(err, "no program is given");
        return error_hint(err, "try tensq 'sum(x)' data.npy, or tensq --help");
    }
    const char *text = *options->words++;
    options->word_count--;
    *program = (struct program_text){.text = text, .length = strlen(text)};
    return true;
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

/* `check` is NULL without --expect. */
static bool calculate(struct calculation *c, const struct program_text *program,
                      struct check *check, bool *holds)
{
    const struct options *options = c->options;
    struct error *err = c->cx.err;
    const struct format *format;
    struct ending ending;
    if (options->exit_status && (options->output || check))
        return error_set(err, "-e prints no result, so it cannot go with %s",
                         check ? "--expect" : "-o");
    c->cx.is_check = options->exit_status;
    if (!deliver_choose_format(options, &format, err) ||
        (!options->check.update && !metadata_check_format(options, format, err)) ||
        !host_start(c, format) || !(c->unit = program_parse(c->machine, *program)) ||
        !calculation_open_executors(c) || !bind_inputs(c, options->words, options->word_count))
        return false;
    monitor_mark(&c->monitor, "opening the inputs");
    progress_pause(&c->monitor.progress);

    if (!program_run(c->machine, c->unit, &ending) || !bind_check_used(c))
        return false;
    if (fflush(stdout) != 0)
        return error_set(err, "standard output: cannot write: %s", strerror(errno));
    if (ending.value.kind == VALUE_UNSET)
        return conclude_without_result(c, &ending, holds);
    program_end(c->machine, ending.value);
    c->runner.explains = options->explain;
    return check ? check_result(check, format, ending.value)
                 : conclude(c, format, ending.value, holds);
}

static bool is_file_name(const char *word)
{
    return output_format_by_path(word) && access(word, F_OK) == 0;
}

static bool is_command(const struct options *options, const char *name)
{
    return !options->program_file && options->word_count > 0 &&
           strcmp(options->words[0], name) == 0;
}

static bool run_program(struct calculation *c, struct options *options, struct check *check,
                        bool *holds)
{
    struct program_text program = {0};
    if (take_program(c->cx.arena, options, &program, c->cx.err) &&
        calculate(c, &program, check, holds))
        return true;
    return program.text && !program.file && is_file_name(program.text) &&
           error_hint(c->cx.err, "the program comes first: to show this file, write tensq x %s",
                      program.text);
}

static bool finish(struct calculation *c, bool done)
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

static bool run_calculation(struct calculation *c, struct options *options, bool *holds,
                            enum status *status)
{
    bool is_diff = is_command(options, "diff"), is_stats = is_command(options, "stats");
    bool inspects = is_stats || is_command(options, "info");
    struct check check;
    if (options->explain && (is_diff || options->expect || options->exit_status))
        return error_set(c->cx.err, "--explain computes nothing, so %s would have nothing to check",
                         is_diff           ? "diff"
                         : options->expect ? "--expect"
                                           : "-e") ||
               error_hint(c->cx.err, "to see a program's plan, run it without the check");
    if (is_diff || (options->expect && !inspects)) {
        signals_report_to(check_report_crash, &check);
        bool done = check_begin(&check, c, is_diff) &&
                    (is_diff ? check_files(&check) : run_program(c, options, &check, holds));
        signals_report_to(NULL, NULL);
        return check_report(&check, finish(c, done), holds);
    }
    if (options->check.last_given)
        return error_set(c->cx.err, "%s goes with `tensq diff` or --expect",
                         options->check.last_given);
    if (options->check.quiet && !options->exit_status)
        return error_set(c->cx.err, "--quiet goes with `tensq diff`, --expect or -e");
    if (inspects)
        return finish(c, inspect_files(c, is_stats));
    if (options->json) {
        error_set(c->cx.err, "--json goes with diff, --expect, info, stats and devices");
        return error_hint(c->cx.err, "to write a result as JSON, use --to json");
    }
    if (is_command(options, "repl"))
        return repl_run(c, status);
    return finish(c, run_program(c, options, NULL, holds));
}

static bool run_command(struct arena *arena, int count, char **arguments, bool *holds,
                        enum status *status, struct error *err)
{
    struct options options;
    if (!options_memory(&arena->budget->limit, err) ||
        !options_parse(arena, count, arguments, &options, err))
        return false;
    bool asks_help = is_command(&options, "help");
    if (asks_help && options.word_count > 2)
        return error_set(err, "help takes one name");
    if (options.help || asks_help)
        return help_print(asks_help && options.word_count > 1 ? options.words[1] : NULL, err);
    if (options.version)
        return help_print_version();
    if (is_command(&options, "devices"))
        return devices_print(&options, err);
    struct calculation calculation;
    bool done = calculation_set_up(&calculation, arena, &options, err) &&
                run_calculation(&calculation, &options, holds, status);
    progress_stop(&calculation.monitor.progress);
    if (!done && calculation.outputs)
        outputs_abandon(calculation.outputs);
    signals_guard(NULL, NULL);
    return done;
}

static int run(int argc, char **argv)
{
    struct spares spares = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct budget budget = {.spares = &spares};
    struct arena arena = {.budget = &budget};
    enum status status = STATUS_SUCCESS; /* of the lines that the prompt has reported itself */
    struct error err = {0};
    bool holds = true;
    signals_install();
    bool done =
        process_prepare(&err) && run_command(&arena, argc - 1, argv + 1, &holds, &status, &err);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = error_set(&err, "standard output: cannot write: %s", strerror(errno));
    if (!done)
        report_error(&err);
    arena_release(&arena);
    budget_trim(&budget, 0);
    return !done ? STATUS_ERROR : holds ? (int)status : STATUS_FALSE;
}

int main(int argc, char **argv)
{
    return process_call_with_stack(run, argc, argv);
}
