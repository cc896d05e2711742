/* The table of options, and reading the command line and the environment by it. */
#include "cli/options.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/machine.h"
#include "base/sizes.h"
#include "base/spelling.h"
#include "base/threads.h"
#include "cli/check/options.h"
#include "cli/table_options.h"
#include "show/formats.h"

static bool find_format(const char *name, const struct format **format, struct error *err)
{
    if ((*format = output_format_by_name(name)))
        return true;
    struct spelling spelling = {.word = name};
    for (size_t i = 0; output_format_at(i); i++)
        spelling_offer(&spelling, output_format_at(i)->name);
    error_set(err, "unknown format '%s'", name);
    error_hint(err, "`tensq help` lists the formats");
    return spelling_hint(&spelling, err);
}

static bool set_to(struct options *options, const char *value, struct error *err)
{
    return find_format(value, &options->to, err);
}

static bool set_from(struct options *options, const char *value, struct error *err)
{
    return find_format(value, &options->from, err) &&
           (options->from->read ||
            error_set(err, "the format %s is only written, not read", value));
}

static bool add_binding(struct options *options, const char *value, struct error *err)
{
    (void)err;
    options->bindings[options->binding_count++] = value;
    return true;
}

static bool add_metadata(struct options *options, const char *value, struct error *err)
{
    size_t length = strcspn(value, "=");
    if (length == 0 || !value[length])
        return error_set(err, "--meta takes KEY=VALUE, not '%s'", value);
    struct metadata_entry *entry = &options->metadata.entries[options->metadata.count++];
    *entry =
        (struct metadata_entry){arena_copy(options->arena, value, length, err), value + length + 1};
    return entry->key != NULL;
}

/* What follows `word` at the start of `text`, or NULL. */
static const char *after(const char *text, const char *word)
{
    return strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : NULL;
}

static bool set_device(struct options *options, const char *value, struct error *err)
{
    enum { DIGITS_MAX = 6 };
    const char *rest = after(value, "gpu") ? after(value, "gpu") : after(value, "cuda");
    size_t digits = rest && *rest == ':' ? strspn(++rest, "0123456789") : 0;
    options->device = rest ? DEVICE_GPU : strcmp(value, "auto") == 0 ? DEVICE_AUTO : DEVICE_CPU;
    options->gpu = digits > 0 ? (int)strtol(rest, NULL, 10) : 0;
    if (rest ? !rest[digits] && digits <= DIGITS_MAX && (digits > 0 || !strchr(value, ':'))
             : options->device == DEVICE_AUTO || strcmp(value, "cpu") == 0)
        return true;
    return error_set(err, "unknown device '%s': it must be cpu, gpu, gpu:N or auto", value);
}

static bool set_threads(struct options *options, const char *value, struct error *err)
{
    char *end;
    long threads = strtol(value, &end, 10);
    if (*end || threads < 1 || threads > THREADS_MAX)
        return error_set(err, "the number of threads must be from 1 to %d, not '%s'", THREADS_MAX,
                         value);
    options->threads = (int)threads;
    return true;
}

static bool set_warnings(struct options *options, const char *value, struct error *err)
{
    static const char *const names[] = {"error", "warn", "ignore"};
    for (options->warnings = 0; options->warnings < COUNT_OF(names); options->warnings++)
        if (strcmp(value, names[options->warnings]) == 0)
            return true;
    return error_set(err, "--warnings takes error, warn or ignore, not '%s'", value);
}

static bool set_isa(struct options *options, const char *value, struct error *err)
{
    for (options->isa = 0; options->isa < ISA_COUNT; options->isa++)
        if (strcmp(value, isa_name(options->isa)) == 0)
            return true;
    return error_set(err, "the instruction set must be baseline, avx2 or avx512, not '%s'", value);
}

/* For tests: plans that must give the same bytes as the usual one. */
static bool set_test_plan(struct options *options, const char *value, struct error *err)
{
    enum { TINY_BUFFER = 128, TINY_ROW = 64, TINY_TEMPORARY = 256 };
    bool unfused = strstr(value, "unfused"), tiny = strstr(value, "tiny");
    options->collects_often = tiny;
    options->plan.fuse = !unfused;
    if (tiny)
        options->plan =
            (struct plan_options){!unfused, TINY_BUFFER, TINY_ROW, TINY_TEMPORARY, .spills = true};
    options->plan.is_apart = strstr(value, "apart");
    return unfused || tiny || options->plan.is_apart ||
           error_set(err, "it must name unfused, tiny or apart, not '%s'", value);
}

static const struct option table[] = {
    {"--output", "-o", "PATH",
     "Write there, in the format of its extension. With {} in PATH, write one file for each record "
     "field or list item.",
     FIELD(output)},
    {"--to", NULL, "FORMAT",
     "The output format. The default is table on a terminal, and otherwise json.", .set = set_to},
    {"--from", NULL, "FORMAT", "The format of the inputs, where their names do not tell.",
     .set = set_from},
    {"--file", "-f", "FILE", "Read the program from FILE.", FIELD(program_file)},
    {"--arg", NULL, "NAME=JSON", "Bind a value. A number behaves like a literal.",
     .set = add_binding},
    {"--exit-status", "-e", NULL,
     "Print no result; exit 1 unless every element is true, and say where it is false.",
     FIELD(exit_status)},
    {"--expect", NULL, "GOLDEN",
     "Compare the result with GOLDEN instead of printing it. -o is still written.", FIELD(expect)},
    {"--each", NULL, NULL,
     "Run the program for each unnamed input, as x, with its path in `file`. {} in -o and --expect "
     "stands for the input's stem.",
     FIELD(each)},
    {"--stream", NULL, NULL,
     "Run the program for each JSON value or table row of standard input, as it arrives.",
     FIELD(stream)},
    {"--x", NULL, "NAME", "Plot the other columns of a table against this one.", FIELD(x_column)},
    {"--digest", NULL, NULL, "Make info give a SHA-256 of each tensor, the same in every format.",
     FIELD(digest)},
    {"--device", NULL, "DEVICE",
     "cpu (the default), gpu, gpu:N, or auto to pick by estimated cost. All give the same bytes.",
     .set = set_device},
    {"--threads", NULL, "N", "The default is the CPUs that this process may use.",
     .set = set_threads},
    {"--warnings", NULL, "error|warn|ignore",
     "What integer overflow, integer division by zero and a cast that cannot hold its value do. "
     "The default is error.",
     .set = set_warnings},
    {"--meta", NULL, "KEY=VALUE", "Set a key of the output's metadata.", .set = add_metadata},
    {"--no-meta", NULL, NULL, "Do not carry an input's metadata over to the output.",
     FIELD(no_meta)},
    {"--strict-json", NULL, NULL, "Write NaN and the infinities as strings.", FIELD(strict_json)},
    {"--json", NULL, NULL, "Make diff, --expect, info, stats and devices report in JSON.",
     FIELD(json)},
    {"--explain", NULL, NULL, "Print the fused plan and stop.", FIELD(explain)},
    {"--time", NULL, NULL, "Print each stage's time and throughput on standard error.",
     FIELD(time)},
    {"--fsync", NULL, NULL, "Flush output files, and their folders, to disk.", FIELD(fsync)},
    {"--help", "-h", NULL, "Print the help.", FIELD(help)},
    {"--version", NULL, NULL, "Print the version.", FIELD(version)},
};

const struct option *option_at(size_t index)
{
    if (index < COUNT_OF(table))
        return &table[index];
    index -= COUNT_OF(table);
    return index < TABLE_OPTION_COUNT ? &table_option_rows[index]
                                      : check_option_at(index - TABLE_OPTION_COUNT);
}

static const struct option *find_option(const char *word, size_t length)
{
    const struct option *each;
    for (size_t i = 0; (each = option_at(i)); i++)
        if ((strlen(each->name) == length && strncmp(word, each->name, length) == 0) ||
            (each->short_name && strcmp(word, each->short_name) == 0))
            break;
    return each;
}

static bool refuse_option(const char *word, struct error *err)
{
    struct spelling spelling = {.word = word};
    for (size_t i = 0; option_at(i); i++)
        spelling_offer(&spelling, option_at(i)->name);
    error_set(err, "unknown option '%s'", word);
    error_hint(err,
               "`tensq --help` lists the options; put -- before a program that looks like one");
    return spelling_hint(&spelling, err);
}

/* Moves `*at` past the option's value if that is the next argument. */
static bool read_option(struct options *options, const struct option *option, char ***at,
                        char **end, struct error *err)
{
    const char *value = strchr(**at, '=');
    void *field = (char *)options + option->field;
    if (option->is_for_checks)
        options->check.last_given = option->name;
    if (!option->value && value)
        return error_set(err, "%s takes no value", option->name);
    if (!option->value)
        return option->set ? option->set(options, NULL, err) : (*(bool *)field = true);
    if (!value && *at + 1 == end)
        return error_set(err, "%s needs a value: %s", **at, option->value);
    value = value ? value + 1 : *++*at;
    if (option->set)
        return option->set(options, value, err);
    if (!*value)
        return error_set(err, "the %s of %s is empty", option->value, option->name);
    if (*(const char **)field)
        return error_set(err, "%s is given twice", option->name);
    *(const char **)field = value;
    return true;
}

static bool read_variable(struct options *options, const char *name,
                          bool (*set)(struct options *, const char *, struct error *),
                          struct error *err)
{
    const char *value = getenv(name);
    return !value || !*value || set(options, value, err) ||
           error_set(err, "$%s: %s", name, err->message);
}

bool options_parse(struct arena *arena, int count, char **arguments, struct options *options,
                   struct error *err)
{
    *options = (struct options){.isa = ISA_AVX512, .plan = plan_default_options()};
    options->words = arena_alloc(arena, (size_t)count, sizeof *options->words, err);
    options->bindings = arena_alloc(arena, (size_t)count, sizeof *options->bindings, err);
    options->metadata.entries =
        arena_alloc(arena, (size_t)count, sizeof *options->metadata.entries, err);
    options->arena = arena;
    if (!options->words || !options->bindings || !options->metadata.entries)
        return false;
    bool ended = false, has_device = false;
    for (char **at = arguments, **end = arguments + count; at < end; at++) {
        const struct option *option = ended ? NULL : find_option(*at, strcspn(*at, "="));
        has_device |= option && option->set == set_device;
        if (option && !read_option(options, option, &at, end, err))
            return false;
        if (option)
            continue;
        if (!ended && strcmp(*at, "--") == 0)
            ended = true;
        else if (!ended && strncmp(*at, "--", 2) == 0)
            return refuse_option(*at, err);
        else
            options->words[options->word_count++] = *at;
    }
    if ((!has_device && !read_variable(options, "TENSQ_DEVICE", set_device, err)) ||
        (!options->threads && !read_variable(options, "TENSQ_THREADS", set_threads, err)))
        return false;
    options->threads = options->threads ? options->threads : machine_threads();
    return read_variable(options, "TENSQ_ISA", set_isa, err) &&
           read_variable(options, "TENSQ_TEST_PLAN", set_test_plan, err);
}

bool options_memory(size_t *limit, struct error *err)
{
    static const char units[] = "KMGT";
    const char *value = getenv("TENSQ_MEMORY");
    if (!value || !*value) {
        *limit = machine_memory();
        return true;
    }
    char *end;
    double bytes = strtod(value, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit)
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
    const char *rest = end + (unit != NULL);
    if (!(bytes >= 1 && bytes < 0x1p63) ||
        (*rest && strcmp(rest, "B") != 0 && strcmp(rest, "iB") != 0))
        return error_set(err, "$TENSQ_MEMORY must be a size such as 512M or 4G, not '%s'", value);
    *limit = (size_t)bytes;
    return true;
}
