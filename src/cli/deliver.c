/* Choosing the format, and filling the outputs. */
#include "cli/deliver.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/check/golden.h"
#include "cli/metadata.h"
#include "cli/parts.h"
#include "cli/report.h"
#include "cli/stacking.h"
#include "io/compression/compression.h"
#include "io/descriptors.h"
#include "io/output.h"
#include "run/events.h"
#include "show/formats.h"
#include "value/hold.h"
#include "value/pieces.h"
#include "value/produce.h"
#include "value/tables.h"
#include "value/text.h"
#include "value/text_tensor.h"

enum {
    FILES_AT_ONCE = 256, /* binary files that are filled by one plan */
    DEFAULT_COLUMNS = 80
};

struct delivery {
    struct calculation *c;
    const struct format *format;
    struct parts parts;
};

static bool is_in_place(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || descriptors_named_by(path) != DESCRIPTOR_NONE ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_ordered(const char *path)
{
    return compression_by_path(path) || is_in_place(path);
}

bool deliver_choose_format(const struct options *options, const struct format **format,
                           struct error *err)
{
    const char *path = options->output ? options->output : "-";
    if ((*format = options->to ? options->to : output_format_by_path(path)))
        return (*format)->write || (*format)->begin ||
               error_set(err, "the format %s is only read, not written", (*format)->name) ||
               error_hint(err, "safetensors, .npz, .pt and HDF5 hold several tensors");
    if (!is_in_place(path)) {
        error_set(err, "%s: the extension names no format", path);
        return error_hint(err,
                          "end it in .npy, .npz, .safetensors, .json or .csv, or add --to FORMAT");
    }
    bool is_shown =
        strcmp(path, "-") == 0 && !options->each && !options->stream && isatty(STDOUT_FILENO);
    *format = output_format_by_name(is_shown ? "table" : "json");
    return true;
}

/* The checks that must pass before the last output is flushed. */
static bool settle(struct calculation *c)
{
    progress_pause(&c->monitor.progress);
    return inputs_verify(c->inputs, c->cx.err) &&
           (!c->outer || c->common || inputs_verify(c->outer->inputs, c->cx.err)) &&
           events_check(c->runner.flags, c->runner.allowed, c->cx.err);
}

static bool open_output(const struct delivery *d, const char *path, struct output **output)
{
    struct error *err = d->c->cx.err;
    if (d->c->common)
        *output = d->c->common->output;
    else if (!golden_is_spared(d->c->golden, path, d->c->cx.err) ||
             !outputs_open(d->c->outputs, path, output, err))
        return false;
    if (d->format->binary && output_is_terminal(*output)) {
        error_set(err, "the binary format %s is refused on a terminal", d->format->name);
        return error_hint(err, "write it to a file with -o PATH, or pipe it on");
    }
    return true;
}

static bool close_output(const struct delivery *d, struct output *output)
{
    return (d->c->common ? output_flush : output_close)(output, d->c->cx.err);
}

static bool begin_tensor(const struct delivery *d, int64_t index, struct root *root,
                         struct output **output)
{
    struct context *cx = &d->c->cx;
    struct value value;
    const char *path;
    struct text_tensor text;
    if (!parts_take(cx, &d->parts, index, &value, &path))
        return false;
    bool is_text = d->format->begin_text && (value.kind == VALUE_TEXT || text_tensor_suits(value));
    if (is_text ? !text_tensor_from(cx, value, &text) ||
                      !(root->node = stacking_to_tensor(cx, d->format, text.codes, path)) ||
                      !(root->node = text_tensor_characters(cx, text.dictionary, root->node))
                : !(root->node = stacking_to_tensor(cx, d->format, value, path)))
        return false;
    if (cx->runner->explains) {
        struct sink model = {.name = path, .ordered = is_ordered(path)};
        return (root->sink = arena_copy(cx->arena, &model, sizeof model, cx->err)) != NULL;
    }
    return open_output(d, path, output) &&
           (is_text ? d->format->begin_text : d->format->begin)(
               *output, root->node->dtype, root->node->shape, &root->sink, cx->err);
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
    if (!d->parts.is_split || d->parts.value.kind != VALUE_LIST || d->parts.value.list->items)
        return false;
    const struct pieces *pieces = &d->parts.value.list->pieces;
    return pieces->axis == 0 && !pieces->bounds && pieces->base->kind == NODE_SOURCE &&
           pieces->base->source->sequential;
}

static bool write_tensors(const struct delivery *d)
{
    struct context *cx = &d->c->cx;
    bool in_turn = follows_pipe(d);
    int64_t batch = in_turn ? 1 : FILES_AT_ONCE;
    for (int64_t first = 0; first < d->parts.count; first += batch) {
        struct root roots[FILES_AT_ONCE] = {0};
        struct output *outputs[FILES_AT_ONCE] = {0};
        int count = (int)size_min(batch, d->parts.count - first);
        for (int i = 0; i < count; i++)
            if (!begin_tensor(d, first + i, &roots[i], &outputs[i]))
                return false;
        if (!run_batch(cx, roots, count, in_turn || count == d->parts.count) ||
            (first + count == d->parts.count && !cx->runner->explains && !settle(d->c)))
            return false;
        for (int i = 0; i < count; i++)
            if (outputs[i] && !close_output(d, outputs[i]))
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

/* Results that share an output make one table, under the names of the first. */
static bool continue_table(const struct delivery *d, struct value value, bool *omits_names)
{
    struct common_output *common = d->c->common;
    struct text_builder text = {&d->c->cx};
    struct value names;
    if (!common || !d->format->has_rows || (value.kind == VALUE_LIST && value.list->count == 0))
        return true;
    for (size_t i = 0; value.kind == VALUE_RECORD && i < value.record->count; i++) {
        text_add(&text, i > 0 ? ", " : "");
        text_add_value(&text, value_string(value.record->fields[i].key), true);
    }
    if (!text_finish(&text, &names))
        return false;
    if (!(*omits_names = common->header != NULL))
        return (common->header = arena_copy(d->c->outer->arena, names.string, strlen(names.string),
                                            d->c->cx.err)) != NULL;
    return strcmp(common->header, names.string) == 0 ||
           error_set(d->c->cx.err, "the result has the columns [%s], and those before it [%s]",
                     names.string, common->header);
}

static bool write_results(const struct delivery *d)
{
    struct context *cx = &d->c->cx;
    struct value_producer producer;
    struct writing writing = {cx->arena,
                              &producer.producer,
                              d->c->options->strict_json,
                              d->format->read ? 0 : terminal_columns(),
                              .threads = d->c->options->threads,
                              .x_column = d->c->options->x_column,
                              .spell = metadata_whole_text,
                              .drops_metadata = d->c->options->no_meta};
    bool at_once = (d->format->bundles || d->format->keeps_lists) && !d->parts.is_split &&
                   !is_ordered(d->parts.path);
    if (!metadata_for_output(d->c, d->format, &writing.metadata) ||
        !produce_prepare(&producer, cx, d->parts.value, at_once))
        return false;
    for (int64_t i = 0; i < d->parts.count && !cx->runner->explains; i++) {
        struct value value;
        struct result result;
        struct output *output;
        const char *path;
        if (!parts_take(cx, &d->parts, i, &value, &path) ||
            (d->format->has_rows && !table_of_rows(cx, &value)) ||
            !continue_table(d, value, &writing.omits_names) ||
            !stacking_apply(cx, d->format, &value) || !produce_result(&producer, value, &result) ||
            !open_output(d, path, &output) ||
            !d->format->write(output, &result, &writing, cx->err) ||
            (i + 1 == d->parts.count && !settle(d->c)) || !close_output(d, output))
            return false;
    }
    return true;
}

/* What several runs need is computed only once if it is held. */
static bool write_all(const struct delivery *d)
{
    value_hold(&d->c->cx, d->parts.value, 1);
    bool written = d->format->begin ? write_tensors(d) : write_results(d);
    value_hold(&d->c->cx, d->parts.value, -1);
    return written;
}

bool deliver_uncommitted(struct calculation *c, const struct format *format, const char *path,
                         struct value value)
{
    return write_all(&(struct delivery){c, format, parts_whole(path, value)});
}

/* A table shows only the edges of a list, and the other formats here take it as one tensor. */
static bool writes_each_item(const struct delivery *d)
{
    return d->parts.is_split ||
           !(d->format->begin || d->format->stacks || strcmp(d->format->name, "table") == 0);
}

/* What has not left yet of a result that fails is taken back. */
static bool write_common(struct delivery *d)
{
    struct common_output *common = d->c->common;
    const char *header = common->header;
    if ((!writes_each_item(d) || pieces_prepare(&d->c->cx, &d->parts.value)) && write_all(d))
        return true;
    common->output->pending.size = 0;
    common->header = header;
    return false;
}

bool deliver(struct calculation *c, const struct format *format, struct value value)
{
    struct error *err = c->cx.err;
    const char *path = c->options->output ? c->options->output : "-";
    struct delivery d = {c, .format = format};
    if (c->outer)
        d.parts = parts_whole(path, value);
    else if (!parts_find(path, value, &d.parts, err))
        return false;
    if (c->common)
        return write_common(&d);
    if (!graph_spend(&c->graph, (size_t)d.parts.count) ||
        (writes_each_item(&d) && !pieces_prepare(&c->cx, &d.parts.value)) || !write_all(&d))
        return false;
    return c->runner.explains ||
           ((d.parts.count > 0 || settle(c)) && outputs_commit(c->outputs, err));
}
