/* Every file is read whole and copied to a temporary before any golden is replaced. */
#include "cli/check/mirror.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/check/folders.h"
#include "cli/report.h"
#include "io/output.h"
#include "io/shards.h"

enum { STEP_SIZE = 1 << 20, FOLDER_MODE = 0777 };

struct mirror {
    struct check *check;
    const char **made; /* the folders that are new, in order */
    size_t made_count;
};

/* Against itself a file fails only if it cannot be read, or has a NaN under --no-nan. */
static bool compare_with_itself(struct matcher *matcher, struct key key, struct value value,
                                const char *path)
{
    size_t first = matcher->count;
    if (!match_values(matcher, key, &value, &value))
        return false;
    for (size_t i = first; i < matcher->count; i++) {
        const struct finding *each = matcher->findings[i];
        if (each->outcome != OUTCOME_EQUAL)
            return error_set(matcher->cx->err, "no golden is updated, because %s would fail: %s",
                             *each->name ? each->name : path,
                             each->problem ? each->problem : "it has a NaN, under --no-nan");
    }
    return true;
}

static bool prove(struct check *check, const struct input_request *actual,
                  const struct folder_file *file)
{
    struct calculation *c = check->c;
    struct error *err = c->cx.err;
    struct matcher *matcher = &check->matcher, whole = {&c->cx, matcher->criteria};
    struct input_request request = *actual;
    struct inputs *inputs = inputs_create(c->arena, c->options->threads, err);
    struct value value;
    size_t before = matcher->count;
    request.path = file->path;
    if (!inputs || !folder_file_check(file, err) ||
        !calculation_read(c, inputs, &request, &value) ||
        !compare_with_itself(matcher, folders_key(matcher, file->name), value, file->path))
        return false;
    if (inputs_reach_beyond(inputs, file->path) && !shards_names_index(file->path))
        return error_set(err, "%s: --update copies single files, and this has its data in others",
                         file->path) ||
               error_hint(err, "copy it by hand, or leave it out with --exclude");
    if (matcher->selection.count > 0 &&
        !match_values(&whole, selection_root(&whole.selection), &value, &value))
        return false;
    if (matcher->selection.count > 0 && whole.count != matcher->count - before)
        return error_set(err,
                         "%s: --update copies whole files, and only a part of this is selected",
                         file->path);
    return inputs_verify(inputs, err);
}

/* Those that the file at the path lies in. */
static bool make_folders(struct mirror *m, const char *path)
{
    struct context *cx = &m->check->c->cx;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        struct stat status;
        const char *folder = arena_copy(cx->arena, path, (size_t)(slash - path), cx->err);
        if (!folder ||
            !(m->made = arena_grow(cx->arena, m->made, m->made_count, sizeof folder, cx->err)))
            return false;
        if (stat(folder, &status) == 0)
            continue;
        if (errno != ENOENT || mkdir(folder, FOLDER_MODE) != 0)
            return error_set(cx->err, "%s: cannot make the folder: %s", folder, strerror(errno));
        m->made[m->made_count++] = folder;
    }
    return true;
}

static bool copy_bytes(int fd, const char *path, struct output *output, struct error *err)
{
    for (size_t got = STEP_SIZE; got == STEP_SIZE; output_advance(output, got)) {
        char *room = output_room(output, STEP_SIZE, err);
        if (!room || !file_read(fd, path, FILE_IN_ORDER, room, STEP_SIZE, &got, err))
            return false;
    }
    return output_close(output, err);
}

static bool copy_file(struct mirror *m, const struct folder_file *file)
{
    struct calculation *c = m->check->c;
    struct error *err = c->cx.err;
    const char *path = arena_print(c->arena, err, "%s/%s", c->golden, file->name);
    struct output *output;
    struct stat status;
    if (path && stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_set(err, "%s: --update replaces only files", path);
    if (!path || !make_folders(m, path) || !outputs_open(c->outputs, path, &output, err))
        return false;
    output->compression = NULL; /* its bytes are compressed already */
    int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set(err, "%s: cannot open: %s", file->path, strerror(errno));
    bool copied = copy_bytes(fd, file->path, output, err);
    close(fd);
    return copied;
}

static void tell(const struct check *check, const char *before, const char *name, const char *after)
{
    if (check->options->quiet)
        return;
    fprintf(stderr, "tensq: %s", before);
    report_text(stderr, check->golden.path);
    fputc('/', stderr);
    report_text(stderr, name);
    fprintf(stderr, "%s\n", after);
}

/* What is left of the failures are goldens that have no actual. */
static void keep_what_passes(struct check *check)
{
    struct matcher *matcher = &check->matcher;
    size_t kept = 0;
    for (size_t i = 0; i < matcher->count; i++) {
        if (matcher->findings[i]->outcome == OUTCOME_EQUAL)
            matcher->findings[kept++] = matcher->findings[i];
        else
            tell(check, "kept the golden ", matcher->findings[i]->name, ", which the actual lacks");
    }
    matcher->count = kept;
}

static void forget_findings_of(struct matcher *matcher, const struct folder_file *const *files,
                               size_t count)
{
    size_t kept = 0, file = 0;
    for (size_t i = 0; i < matcher->count; i++) {
        const char *name = matcher->findings[i]->file;
        while (file < count && strcmp(files[file]->name, name) < 0)
            file++;
        if (file == count || strcmp(files[file]->name, name) != 0)
            matcher->findings[kept++] = matcher->findings[i];
    }
    matcher->count = kept;
}

bool mirror_update(struct check *check, const struct input_request *actual,
                   const struct folder_file *const *files, size_t count)
{
    struct calculation *c = check->c;
    struct mirror m = {check};
    struct matcher old = check->matcher;
    old.findings =
        arena_copy(c->cx.arena, old.findings, old.count * sizeof(struct finding *), c->cx.err);
    bool done = old.findings && calculation_renew_outputs(c);
    if (done)
        forget_findings_of(&check->matcher, files, count);
    for (size_t i = 0; done && i < count; i++)
        done = prove(check, actual, files[i]) && copy_file(&m, files[i]);
    if (!done || !inputs_verify(c->inputs, c->cx.err) || !outputs_commit(c->outputs, c->cx.err)) {
        outputs_abandon(c->outputs);
        while (m.made_count > 0)
            rmdir(m.made[--m.made_count]);
        check->matcher = old.findings ? old : check->matcher;
        return false;
    }
    check->updated = count > 0;
    for (size_t i = 0; i < count; i++)
        tell(check, "updated the golden ", files[i]->name, "");
    keep_what_passes(check);
    return true;
}
