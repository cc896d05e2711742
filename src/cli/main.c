/* The command: options, then the program from text to exit status. */
#include <errno.h>
#include <unistd.h>

#include "cli/bind.h"
#include "cli/course.h"
#include "cli/devices.h"
#include "cli/help.h"
#include "cli/inspect.h"
#include "cli/process.h"
#include "cli/repeat/repeat.h"
#include "cli/repl/repl.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/status.h"
#include "lang/program.h"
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

static bool calculate(struct calculation *c, const struct program_text *program,
                      struct check *check, bool *holds)
{
    const struct format *format;
    if (!course_prepare(c, program, &format) || !calculation_open_executors(c) ||
        !bind_inputs(c, c->options->words, c->options->word_count))
        return false;
    monitor_mark(&c->monitor, "opening the inputs");
    progress_pause(&c->monitor.progress);
    return course_run(c, format, check, holds);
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

static bool check_usage(const struct options *options, struct error *err)
{
    bool is_diff = is_command(options, "diff"), is_info = is_command(options, "info");
    bool inspects = is_info || is_command(options, "stats");
    bool compares = is_diff || (options->expect && !inspects);
    const char *repeater = options->each ? "--each" : options->stream ? "--stream" : NULL;
    if (repeater && (is_diff || inspects || is_command(options, "repl")))
        return error_set(err, "%s runs a program, so it cannot go with %s", repeater,
                         options->words[0]);
    if (repeater && (options->explain || options->check.junit || options->check.plot ||
                     (options->each && options->stream)))
        return error_set(err, "%s cannot go with %s", repeater,
                         options->explain       ? "--explain"
                         : options->check.junit ? "--junit"
                         : options->check.plot  ? "--plot"
                                                : "--stream");
    if (options->digest && !is_info)
        return error_set(err, "--digest goes with `tensq info`");
    if (options->x_column && (is_diff || inspects))
        return error_set(err, "--x goes with a plot, not with %s", options->words[0]);
    if (options->explain && (is_diff || options->expect || options->exit_status))
        return error_set(err, "--explain computes nothing, so %s would have nothing to check",
                         is_diff           ? "diff"
                         : options->expect ? "--expect"
                                           : "-e") ||
               error_hint(err, "to see a program's plan, run it without the check");
    if (compares)
        return true;
    if (options->check.last_given)
        return error_set(err, "%s goes with `tensq diff` or --expect", options->check.last_given);
    if (!inspects && options->check.selection.count > 0)
        return error_set(err, "--only and --exclude go with diff, --expect, info and stats");
    if (options->check.quiet && !options->exit_status)
        return error_set(err, "--quiet goes with `tensq diff`, --expect or -e");
    if (!options->json || inspects)
        return true;
    error_set(err, "--json goes with diff, --expect, info, stats and devices");
    return error_hint(err, "to write a result as JSON, use --to json");
}

static bool run_calculation(struct calculation *c, struct options *options, bool *holds,
                            enum status *status)
{
    bool is_diff = is_command(options, "diff"), is_stats = is_command(options, "stats");
    struct program_text program;
    struct check check;
    if (!check_usage(options, c->cx.err))
        return false;
    if (is_stats || is_command(options, "info"))
        return course_finish(c, inspect_files(c, is_stats));
    if (options->each || options->stream)
        return take_program(c->cx.arena, options, &program, c->cx.err) &&
               (options->each ? each_run : stream_run)(c, &program, status);
    if (is_diff || options->expect) {
        signals_report_to(check_report_crash, &check);
        bool done = check_begin(&check, c, is_diff) &&
                    (is_diff ? check_files(&check) : run_program(c, options, &check, holds));
        signals_report_to(NULL, NULL);
        return check_report(&check, course_finish(c, done), holds);
    }
    if (is_command(options, "repl"))
        return repl_run(c, status);
    return course_finish(c, run_program(c, options, NULL, holds));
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
    enum status status = STATUS_SUCCESS; /* of the runs that have been reported already */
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
