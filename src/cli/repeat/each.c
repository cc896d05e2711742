/* --each: a calculation of its own for each file, so that none leaves anything behind. */
#include "cli/repeat/repeat.h"

#include <sys/stat.h>

#include "cli/bind.h"
#include "cli/course.h"
#include "cli/parts.h"
#include "cli/repeat/outer.h"
#include "cli/signals.h"
#include "io/compression/compression.h"
#include "syntax/names.h"
#include "value/record.h"

struct each_file {
    struct field stem; /* its key; the value is unused */
    const char *word, *path;
    struct stat status; /* zeros if the file does not exist */
};

static bool has_gap(const char *pattern)
{
    return pattern && strstr(pattern, "{}");
}

/* The name without its folder and extension, and that of a compression. */
static const char *stem_of(struct arena *arena, const char *path, struct error *err)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *slash = memrchr(path, '/', length), *name = slash ? slash + 1 : path;
    length -= (size_t)(name - path);
    for (int dots = compression_by_path(path) ? 2 : 1; dots > 0; dots--) {
        const char *dot = memrchr(name, '.', length);
        length = dot && dot > name ? (size_t)(dot - name) : length;
    }
    return arena_copy(arena, name, length, err);
}

static uint64_t hash_file(const struct stat *status)
{
    return table_hash(status->st_dev, &status->st_ino, sizeof status->st_ino);
}

static bool is_same_file(const void *item, const void *key)
{
    const struct stat *a = &((const struct each_file *)item)->status, *b = key;
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* No output may take the place of another, or of an input but its own. */
static bool check_outputs(struct calculation *c, struct each_file *files, const char *pattern,
                          struct arena *scratch)
{
    struct error *err = c->cx.err;
    struct table stems = {0}, inputs = {0};
    for (struct each_file *file = files; file < files + c->unnamed_count; file++) {
        const char *stem = file->stem.key;
        const struct each_file *twin = table_find(&stems, field_hash(stem), field_matches, stem);
        if (twin && has_gap(pattern))
            return error_set(err, "%s and %s have the same stem, so both would be written to %s",
                             twin->word, file->word, parts_fill(scratch, pattern, stem, err));
        if (!table_add(&stems, scratch, field_hash(stem), file, err) ||
            (stat(file->path, &file->status) == 0 &&
             !table_add(&inputs, scratch, hash_file(&file->status), file, err)))
            return false;
    }
    for (struct each_file *file = files; file < files + c->unnamed_count; file++) {
        const char *path = parts_fill(scratch, pattern, file->stem.key, err);
        struct stat status;
        if (!path)
            return false;
        bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        if (exists && !(has_gap(pattern) && is_same_file(file, &status)) &&
            (table_find(&inputs, hash_file(&status), is_same_file, &status) ||
             inputs_include(c->inputs, path)))
            return error_set(err, "the result for %s would be written over the input %s",
                             file->word, path);
    }
    return true;
}

static struct each_file *list_files(struct calculation *c)
{
    const struct options *options = c->options;
    struct error *err = c->cx.err;
    struct arena scratch = {.budget = c->arena->budget};
    struct each_file *files = arena_alloc(c->arena, c->unnamed_count, sizeof *files, err);
    bool sound = files != NULL;
    for (size_t i = 0; sound && i < c->unnamed_count; i++) {
        struct input_request request;
        sound = input_request_parse(c->arena, files[i].word = c->unnamed[i], &request, err) &&
                (files[i].stem.key = stem_of(c->arena, files[i].path = request.path, err));
    }
    sound = sound && (!options->output || check_outputs(c, files, options->output, &scratch)) &&
            (!options->check.update || check_outputs(c, files, options->expect, &scratch));
    arena_release(&scratch);
    return sound ? files : NULL;
}

static bool run_for(struct calculation *c, const struct program_text *program,
                    const struct each_file *file, struct check *check, bool *holds)
{
    const struct format *format;
    return course_prepare(c, program, &format) && bind_from_outer(c) &&
           bind_inputs(c, (const char **)&file->word, 1) &&
           (program_look_up(c->machine, "file").kind != VALUE_UNSET ||
            program_bind(c->machine, "file", value_string(file->path))) &&
           course_run(c, format, check, holds);
}

static void run_file(struct calculation *outer, const struct program_text *program,
                     const struct each_file *file, enum status *status)
{
    struct arena arena = {.budget = outer->arena->budget};
    struct error *err = outer->cx.err;
    struct options options = *outer->options;
    struct calculation c;
    struct check check;
    bool holds = true;
    bool done = (!options.output ||
                 (options.output = parts_fill(&arena, options.output, file->stem.key, err))) &&
                (!options.expect ||
                 (options.expect = parts_fill(&arena, options.expect, file->stem.key, err))) &&
                calculation_set_up_inner(&c, &arena, &options, outer);
    if (done && c.common)
        signals_guard(c.inputs, outer->outputs);
    if (done && options.expect) {
        done = check_begin(&check, &c, false) && run_for(&c, program, file, &check, &holds);
        done = check_report(&check, course_finish(&c, done), &holds);
    } else if (done) {
        done = course_finish(&c, run_for(&c, program, file, NULL, &holds));
    }
    outer_report(outer, file->path, done, holds, status);
    signals_guard(outer->inputs, outer->outputs);
    arena_release(&arena);
}

static bool check_usage(const struct calculation *c)
{
    const struct options *options = c->options;
    const struct tree *tree = &c->unit->tree;
    struct error *err = c->cx.err;
    if (c->unnamed_count == 0)
        return error_set(err, "--each needs at least one unnamed input");
    if (!names_uses(tree, "x") && !names_uses(tree, "file") && !names_uses(tree, "inputs"))
        return error_set(err, "the program never uses x, which is each input in turn");
    if (options->expect && options->output && !has_gap(options->output))
        return error_set(err, "with --each and --expect, -o needs {} in its path");
    return !options->check.update || has_gap(options->expect) ||
           error_set(err, "with --each and --update, --expect needs {} in its path");
}

bool each_run(struct calculation *c, const struct program_text *program, enum status *status)
{
    const struct options *options = c->options;
    const struct each_file *files;
    if (!outer_prepare(c, program, !has_gap(options->output) && !options->expect) ||
        !check_usage(c) || !(files = list_files(c)))
        return false;
    for (size_t i = 0; i < c->unnamed_count; i++)
        run_file(c, program, &files[i], status);
    return outer_finish(c, *status);
}
