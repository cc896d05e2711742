/* Choosing formats and paths, and filling the outputs. */
#include "cli/deliver.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/check/golden.h"
#include "cli/report.h"
#include "lang/convert.h"
#include "lang/pieces.h"
#include "lang/produce.h"
#include "lang/ragged/build.h"
#include "lang/record.h"

enum {
    FILES_AT_ONCE = 256, /* binary files that are filled by one plan */
    DEFAULT_COLUMNS = 80
};

/* What is written: one value to one path, or with {} the parts of a list or record. */
struct delivery {
    struct calculation *c;
    const struct format *format;
    const char *path;
    struct value value;
    bool in_parts;
    int64_t count;
};

static bool is_in_place(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool deliver_choose_format(const struct options *options, const struct format **format,
                           struct error *err)
{
    const char *path = options->output ? options->output : "-";
    if ((*format = options->to ? options->to : format_by_path(path)))
        return true;
    if (!is_in_place(path)) {
        error_set(err, "%s: the extension names no format", path);
        return error_hint(err,
                          "end it in .npy, .npz, .safetensors, .json or .csv, or add --to FORMAT");
    }
    *format = format_by_name(strcmp(path, "-") == 0 && isatty(STDOUT_FILENO) ? "table" : "json");
    return true;
}

/* A key comes from a file, so whatever could lead out of the folder is written as %XX. */
static const char *escape_key(struct context *cx, const char *key)
{
    char *escaped = arena_alloc(cx->arena, strlen(key) + 1, strlen("%XX"), cx->err), *to = escaped;
    bool only_dots = key[strspn(key, ".")] == '\0';
    if (escaped && !*key)
        *to = '%';
    for (; escaped && *key; key++) {
        unsigned char byte = (unsigned char)*key;
        if (only_dots || byte < ' ' || strchr("/%\x7f", byte))
            to += sprintf(to, "%%%02X", byte);
        else
            *to++ = *key;
    }
    return escaped;
}

static const char *fill_pattern(struct context *cx, const char *pattern, const char *label)
{
    size_t size = strlen(pattern) + 1;
    for (const char *at = pattern; (at = strstr(at, "{}")); at++)
        size += strlen(label);
    char *path = arena_alloc(cx->arena, size, 1, cx->err), *to = path;
    while (path && *pattern) {
        bool gap = strncmp(pattern, "{}", 2) == 0;
        to = gap ? stpcpy(to, label) : mempcpy(to, pattern, 1);
        pattern += gap ? 2 : 1;
    }
    return path;
}

static bool take_part(const struct delivery *d, int64_t index, struct value *value,
                      const char **path)
{
    struct context *cx = &d->c->cx;
    char number[sizeof "-9223372036854775808"];
    const char *label = number;
    *value = d->value;
    *path = d->path;
    if (!d->in_parts)
        return true;
    if (d->value.kind == VALUE_RECORD) {
        *value = d->value.record->fields[index].value;
        label = escape_key(cx, d->value.record->fields[index].key);
    } else if (list_item(cx, d->value.list, index, value)) {
        snprintf(number, sizeof number, "%0*" PRId64, snprintf(NULL, 0, "%" PRId64, d->count - 1),
                 index);
    } else {
        return false;
    }
    return label && (*path = fill_pattern(cx, d->path, label));
}

/* The checks that must pass before the last output is flushed. */
static bool settle(struct calculation *c)
{
    progress_pause(&c->monitor.progress);
    return inputs_verify(c->inputs, c->cx.err) &&
           (c->options->warnings != WARNINGS_ERROR ||
            report_warnings(c->runner.flags, WARNINGS_ERROR, c->cx.err));
}

static struct node *single_tensor(const struct delivery *d, struct value value, const char *path)
{
    struct context *cx = &d->c->cx;
    struct node *node = convert_to_tensor(cx, value);
    if (node || (value.kind != VALUE_LIST && value.kind != VALUE_RECORD))
        return node;
    error_set(cx->err, "%s: the format %s holds one tensor: %s", path, d->format->name,
              cx->err->message);
    error_hint(
        cx->err,
        "to write one file for each item or field, put {} in the path, as in -o 'part-{}.npy'%s",
        value.kind == VALUE_LIST && ragged_is_needed(value.list)
            ? "; dense(x, fill=0) pads unequal items, and fill_none(x, value) replaces nulls"
            : "");
    return NULL;
}

static bool open_output(const struct delivery *d, const char *path, struct output **output)
{
    struct error *err = d->c->cx.err;
    if (!golden_is_spared(d->c->golden, path, d->c->cx.err) ||
        !outputs_open(d->c->outputs, path, output, err))
        return false;
    if (d->format->binary && output_is_terminal(*output)) {
        error_set(err, "the binary format %s is refused on a terminal", d->format->name);
        return error_hint(err, "write it to a file with -o PATH, or pipe it on");
    }
    return true;
}

static bool begin_tensor(const struct delivery *d, int64_t index, struct root *root,
                         struct output **output)
{
    struct context *cx = &d->c->cx;
    struct value value;
    const char *path;
    if (!take_part(d, index, &value, &path) || !(root->node = single_tensor(d, value, path)))
        return false;
    if (cx->runner->explains) {
        struct sink model = {.name = path, .ordered = is_in_place(path)};
        return (root->sink = arena_copy(cx->arena, &model, sizeof model, cx->err)) != NULL;
    }
    return open_output(d, path, output) &&
           d->format->begin(*output, root->node->dtype, root->node->shape, &root->sink, cx->err);
}

/* An ordered sink needs a plan of its own; the other roots share one. */
static bool run_batch(struct context *cx, struct root *roots, int count, bool may_stream)
{
    enum run_mode mode = may_stream ? RUN_LAST : RUN_AGAIN;
    size_t unordered = 0;
    for (int i = 0; i < count; i++) {
        if (count == 1 || !roots[i].sink->ordered) {
            roots[unordered++] = roots[i];
            continue;
        }
        mode = RUN_AGAIN;
        if (!run_roots(cx->runner, &roots[i], 1, mode, cx->err))
            return false;
    }
    return run_roots(cx->runner, roots, unordered, mode, cx->err);
}

/* Consecutive rows of a pipe stream if their files are filled one after another. */
static bool follows_pipe(const struct delivery *d)
{
    if (!d->in_parts || d->value.kind != VALUE_LIST || d->value.list->items)
        return false;
    const struct pieces *pieces = &d->value.list->pieces;
    return pieces->axis == 0 && !pieces->bounds && pieces->base->kind == NODE_SOURCE &&
           pieces->base->source->sequential;
}

static bool write_tensors(const struct delivery *d)
{
    struct context *cx = &d->c->cx;
    bool in_turn = follows_pipe(d);
    int64_t batch = in_turn ? 1 : FILES_AT_ONCE;
    for (int64_t first = 0; first < d->count; first += batch) {
        struct root roots[FILES_AT_ONCE];
        struct output *outputs[FILES_AT_ONCE] = {0};
        int count = (int)size_min(batch, d->count - first);
        for (int i = 0; i < count; i++)
            if (!begin_tensor(d, first + i, &roots[i], &outputs[i]))
                return false;
        if (!run_batch(cx, roots, count, in_turn || count == d->count) ||
            (first + count == d->count && !cx->runner->explains && !settle(d->c)))
            return false;
        for (int i = 0; i < count; i++)
            if (outputs[i] && !output_close(outputs[i], cx->err))
                return false;
    }
    return true;
}

static int terminal_columns(void)
{
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                           : DEFAULT_COLUMNS;
}

/* What does not make one tensor, such as a histogram, is left for the writer to judge. */
static struct value as_drawn(const struct delivery *d, struct value value)
{
    if (d->format->draws && (value.kind == VALUE_LIST || value.kind == VALUE_RECORD))
        value_tensor(convert_to_tensor(&d->c->cx, value), &value);
    return value;
}

static struct value stacked(struct context *cx, struct value value)
{
    if (value.kind == VALUE_LIST)
        value_tensor(convert_to_tensor(cx, value), &value);
    return value;
}

/* Stacks the lists in a record or list. One that makes no tensor is left for the writer to refuse.
 */
static bool stack_parts(struct context *cx, struct value *value)
{
    struct value whole = *value;
    if (whole.kind == VALUE_RECORD) {
        struct record *record = record_create(cx, whole.record->count, value);
        for (size_t i = 0; record && i < whole.record->count; i++) {
            const struct field *field = &whole.record->fields[i];
            if (!record_add(cx, record, field->key, stacked(cx, field->value)))
                return false;
        }
        return record != NULL;
    }
    if (whole.kind != VALUE_LIST || whole.list->is_plain || !whole.list->items)
        return true;
    struct list *list = list_create(cx, (size_t)whole.list->count, value);
    for (int64_t i = 0; list && i < whole.list->count; i++)
        if (!list_append(cx, list, stacked(cx, whole.list->items[i])))
            return false;
    return list != NULL;
}

static bool write_results(const struct delivery *d)
{
    struct context *cx = &d->c->cx;
    struct value_producer producer;
    struct writing writing = {cx->arena, &producer.producer, d->c->options->strict_json,
                              terminal_columns(), d->c->options->threads};
    if (!produce_prepare(&producer, cx, d->value))
        return false;
    for (int64_t i = 0; i < d->count && !cx->runner->explains; i++) {
        struct value value;
        struct result result;
        struct output *output;
        const char *path;
        if (!take_part(d, i, &value, &path) || (d->format->bundles && !stack_parts(cx, &value)) ||
            !produce_result(&producer, as_drawn(d, value), &result) ||
            !open_output(d, path, &output) ||
            !d->format->write(output, &result, &writing, cx->err) ||
            (i + 1 == d->count && !settle(d->c)) || !output_close(output, cx->err))
            return false;
    }
    return true;
}

static bool write_all(const struct delivery *d)
{
    return d->format->begin ? write_tensors(d) : write_results(d);
}

bool deliver_uncommitted(struct calculation *c, const struct format *format, const char *path,
                         struct value value)
{
    return write_all(&(struct delivery){c, format, path, value, false, 1});
}

/* A table shows only the edges of a list, and the other formats here take it as one tensor. */
static bool writes_each_item(const struct delivery *d)
{
    return d->in_parts ||
           !(d->format->begin || d->format->draws || strcmp(d->format->name, "table") == 0);
}

bool deliver(struct calculation *c, const struct format *format, struct value value)
{
    struct error *err = c->cx.err;
    const char *path = c->options->output ? c->options->output : "-";
    struct delivery d = {c, format, path, value, strstr(path, "{}") != NULL, 1};
    if (d.in_parts && value.kind != VALUE_LIST && value.kind != VALUE_RECORD) {
        error_set(err, "%s: {} in a path needs a list or a record, and the result is %s", path,
                  value_kind_name(value));
        return error_hint(err, "unstack(x) and chunk(x, n) make a list of a tensor");
    }
    if (d.in_parts)
        d.count = value.kind == VALUE_LIST ? value.list->count : (int64_t)value.record->count;
    if (!graph_spend(&c->graph, (size_t)d.count) ||
        (writes_each_item(&d) && !pieces_prepare(&c->cx, &d.value)) || !write_all(&d))
        return false;
    return c->runner.explains || ((d.count > 0 || settle(c)) && outputs_commit(c->outputs, err));
}
