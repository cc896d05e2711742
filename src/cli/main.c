/* The command: options, then the program from text to exit status. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sizes.h"
#include "cli/bind.h"
#include "cli/deliver.h"
#include "cli/devices.h"
#include "cli/help.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/status.h"
#include "cli/verdict.h"
#include "lang/evaluate.h"

/* Reads one byte more than a program may have, so that the parser can refuse it. */
static bool read_program(struct arena *arena, const char *path, struct program_text *program,
                         struct error *err)
{
    char *text = budget_alloc(arena->budget, SYNTAX_SIZE_MAX + 2, err);
    if (!text || !arena_adopt(arena, text, err))
        return false;
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(err, "%s: cannot open: %s", path, strerror(errno));
    size_t length = 0;
    bool read = file_read(fd, path, FILE_IN_ORDER, text, SYNTAX_SIZE_MAX + 1, &length, err);
    close(fd);
    text[length] = '\0';
    *program = (struct program_text){text, length, path};
    return read;
}

/* Takes the program from its file, or from the front of the words. */
static bool take_program(struct arena *arena, struct options *options, struct program_text *program,
                         struct error *err)
{
    static const char *const reserved[] = {"diff", "info", "stats"};
    if (options->program_file)
        return read_program(arena, options->program_file, program, err);
    if (options->word_count == 0) {
        error_set(err, "no program is given");
        return error_hint(err, "try tensq 'sum(x)' data.npy, or tensq --help");
    }
    const char *text = *options->words++;
    options->word_count--;
    *program = (struct program_text){.text = text, .length = strlen(text)};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(text, reserved[i]) == 0)
            return error_set(err, "the command '%s' is not supported in this version", text);
    return true;
}

static bool set_up(struct calculation *c, struct arena *arena, const struct options *options,
                   struct error *err)
{
    *c = (struct calculation){
        .options = options, .graph = {.arena = arena, .err = err}, .scope.cx = &c->cx};
    c->runner =
        (struct runner){&c->graph, .threads = options->threads, .observer = &c->monitor.observer};
    c->cx = (struct context){&c->graph, &c->runner, arena, .err = err};
    if (!(c->inputs = inputs_create(arena, options->threads, err)) ||
        !(c->outputs = outputs_create(arena, options->fsync, err)))
        return false;
    signals_guard(c->outputs);
    monitor_init(&c->monitor, options, &c->runner);
    return true;
}

static bool open_executors(struct calculation *c)
{
    if (!executors_open(&c->executors, c->cx.arena, c->options, &c->runner, c->cx.err))
        return false;
    if (c->options->device == DEVICE_GPU)
        monitor_mark(&c->monitor, "opening the GPU");
    return true;
}

static bool calculate(struct calculation *c, const struct program_text *program, bool *holds)
{
    const struct options *options = c->options;
    struct error *err = c->cx.err;
    const struct format *format;
    struct value value;
    if (options->exit_status && options->output)
        return error_set(err, "-e prints no result, so it cannot go with -o");
    if (!deliver_choose_format(options, &format, err) ||
        !syntax_parse(c->cx.arena, program->text, program->length, &c->tree, err) ||
        !open_executors(c) || !bind_inputs(c, options->words, options->word_count))
        return false;
    monitor_mark(&c->monitor, "opening the inputs");
    if (!evaluate(&c->scope, &c->tree, &value) || !bind_check_used(c))
        return false;
    c->runner.explains = options->explain;
    if (options->exit_status ? !(verdict_reach(&c->cx, value, holds) &&
                                 (options->explain || inputs_verify(c->inputs, err)))
                             : !deliver(c, format, value))
        return false;
    if (options->explain && c->monitor.stage_count == 0)
        puts("no stages: the result needs no computing");
    monitor_finish(&c->monitor);
    return report_warnings(c->runner.flags, options->warnings, err);
}

static bool is_file_name(const char *word)
{
    return format_by_path(word) && access(word, F_OK) == 0;
}

static bool is_command(const struct options *options, const char *name)
{
    return !options->program_file && options->word_count > 0 &&
           strcmp(options->words[0], name) == 0;
}

static bool run_command(struct arena *arena, int count, char **arguments,
                        struct program_text *program, bool *holds, struct error *err)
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
        return puts("tensq " TENSQ_VERSION) >= 0;
    if (is_command(&options, "devices"))
        return devices_print(&options, err);
    if (options.json) {
        error_set(err, "--json goes with `tensq devices`");
        return error_hint(err, "to write a result as JSON, use --to json");
    }
    struct calculation calculation;
    if (!take_program(arena, &options, program, err) || !set_up(&calculation, arena, &options, err))
        return false;
    bool done = calculate(&calculation, program, holds);
    progress_stop(&calculation.monitor.progress);
    if (!done && !program->file && is_file_name(program->text))
        error_hint(err, "the program comes first: to show this file, write tensq x %s",
                   program->text);
    if (!done)
        outputs_abandon(calculation.outputs);
    signals_guard(NULL);
    return done;
}

/* A file that took the number of a closed standard stream would be read as input, or have messages
 * written into it. The stand-in is opened the wrong way round, so that using it still fails. */
static bool hold_closed_streams(struct error *err)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
            return error_set(err, "/dev/null: cannot open: %s", strerror(errno));
    return true;
}

int main(int argc, char **argv)
{
    struct budget budget = {0};
    struct arena arena = {.budget = &budget};
    struct program_text program = {0};
    struct error err = {0};
    bool holds = true;
    signals_install();
    bool done = hold_closed_streams(&err) &&
                run_command(&arena, argc - 1, argv + 1, &program, &holds, &err);
    if (done && (fflush(stdout) != 0 || ferror(stdout)))
        done = error_set(&err, "standard output: cannot write: %s", strerror(errno));
    if (!done)
        report_error(&err, &program);
    arena_release(&arena);
    return !done ? STATUS_ERROR : holds ? STATUS_SUCCESS : STATUS_FALSE;
}
