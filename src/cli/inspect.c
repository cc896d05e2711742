/* Walking the inputs, and making a row of each tensor. */
#include "cli/inspect.h"

#include <unistd.h>

#include "cli/listing.h"
#include "cli/metadata.h"
#include "cli/report.h"
#include "compare/selection.h"
#include "io/folder.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/found.h"
#include "value/ragged.h"

struct inspection {
    struct calculation *c;
    struct listing listing;
    const struct selection *selection;
    bool has_failed;
    struct error failure; /* the latest, which is left for the caller to report */
};

static void note_failure(struct inspection *in)
{
    progress_pause(&in->c->monitor.progress);
    if (in->has_failed)
        report_error(&in->failure);
    inputs_blame(in->c->inputs, in->c->cx.err);
    in->failure = *in->c->cx.err;
    in->has_failed = true;
}

static bool summarise(struct inspection *in, const struct data *data, struct summary *summary)
{
    struct context *cx = &in->c->cx;
    struct value value;
    if (!value_from_data(cx, data, &value) || !convert_to_array(cx, &value))
        return false;
    struct node *x = value.kind == VALUE_TENSOR ? value.node : value.ragged->values;
    struct node *present =
        value.kind == VALUE_TENSOR ? NULL : value.ragged->levels[value.ragged->rank - 1].present;
    return (!present || (x = vector_filter(cx, x, present))) &&
           summary_compute(cx, x, in->listing.with_bins, summary);
}

static bool describe(struct inspection *in, const struct data *data, struct listing_row *row)
{
    struct context *cx = &in->c->cx;
    if (data->kind == DATA_UNUSABLE && data->is_damaged) {
        error_set(cx->err, "%s", data->reason);
        return data->hint && error_hint(cx->err, "%s", data->hint);
    }
    if (data->kind == DATA_UNUSABLE || data->kind == DATA_NULL) {
        row->problem = data->kind == DATA_NULL ? "null" : data->reason;
        return true;
    }
    static const struct shape scalar;
    row->is_text = data->kind == DATA_STRING || data->dictionary;
    row->dtype = "text";
    row->shape = &scalar;
    row->elements = data->kind == DATA_STRING ? 1 : data->source->count;
    struct value value;
    if (in->listing.with_digests &&
        !(value_from_data(cx, data, &value) && digest_compute(cx, value, &row->digest)))
        return false;
    if (data->kind == DATA_STRING)
        return true;
    const struct source *source = data->source;
    struct shape lists = {.rank = data->kind == DATA_RAGGED ? data->nesting->rank : 0};
    for (int axis = 0; axis < lists.rank; axis++)
        lists.extent[axis] = data->nesting->axes[axis].length;
    row->shape = lists.rank ? arena_copy(cx->arena, &lists, sizeof lists, cx->err) : data->shape;
    if (row->is_text)
        return row->shape != NULL;
    row->dtype = dtype_name(source->dtype);
    row->stored_type = data->stored_type;
    row->bytes = data->stored_type ? data->stored_size
                                   : source->count * (int64_t)dtype_size(source->dtype) /
                                         (data->is_packed ? 2 : 1);
    return row->shape && (!in->listing.with_stats || summarise(in, data, &row->summary));
}

static bool visit(struct inspection *in, const char *file, struct key key, const struct data *data)
{
    struct context *cx = &in->c->cx;
    struct listing *listing = &in->listing;
    if (*key.name)
        selection_apply(in->selection, &key);
    if (key.excluded)
        return true;
    if (data->kind == DATA_LIST || data->kind == DATA_RECORD) {
        for (size_t i = 0; i < data->count; i++) {
            const char *field = data->kind == DATA_RECORD ? data->items[i].key : NULL;
            struct key below = key;
            below.name = key_name_below(cx->arena, &key, field, (int64_t)i, cx->err);
            if (!below.name || !visit(in, file, below, &data->items[i]))
                return false;
        }
        return true;
    }
    if (!key.selected)
        return true;
    struct listing_row row = {file, .name = key.name};
    if (!describe(in, data, &row)) {
        note_failure(in);
        return true;
    }
    struct listing_row **rows =
        arena_grow(cx->arena, listing->rows, listing->count, sizeof(struct listing_row *), cx->err);
    if (!rows || !(rows[listing->count] = arena_copy(cx->arena, &row, sizeof row, cx->err)))
        return false;
    listing->rows = rows;
    listing->count++;
    return true;
}

/* Gives each entry its text. */
static bool show_metadata(struct inspection *in, const struct metadata *metadata,
                          struct listing_row *row)
{
    struct context *cx = &in->c->cx;
    if (!metadata || (metadata->count == 0 && !metadata->problem))
        return true;
    struct metadata shown = *metadata;
    if (!(shown.entries = arena_alloc(cx->arena, shown.count, sizeof *shown.entries, cx->err)))
        return false;
    for (size_t i = 0; i < shown.count; i++) {
        struct metadata_entry *entry = &shown.entries[i];
        *entry = metadata->entries[i];
        if (!(entry->text = metadata_text(cx->arena, entry, LISTING_ELEMENTS_MAX, cx->err)))
            return false;
    }
    return (row->metadata = arena_copy(cx->arena, &shown, sizeof shown, cx->err)) != NULL;
}

static bool inspect_file(struct inspection *in, const struct input_request *request, struct key key)
{
    struct calculation *c = in->c;
    struct listing *listing = &in->listing;
    size_t before = listing->count;
    struct data *data = arena_alloc(c->cx.arena, 1, sizeof *data, c->cx.err);
    if (!data)
        return false;
    bool is_open = calculation_open(c, c->inputs, request, data);
    key.name = data->is_selection || !request->member ? "" : request->member;
    if (!is_open || !visit(in, request->path, key, data))
        note_failure(in);
    if (listing->count > before && !listing->with_stats &&
        !show_metadata(in, data->metadata, listing->rows[before]))
        note_failure(in);
    progress_pause(&c->monitor.progress);
    for (size_t i = before; c->options->json && !c->options->explain && i < listing->count; i++)
        if (!listing_print_json(listing, listing->rows[i], c->cx.err))
            return false;
    return true;
}

static bool inspect_word(struct inspection *in, const char *word)
{
    struct context *cx = &in->c->cx;
    struct input_request request;
    struct folder folder;
    if (!calculation_request(in->c, word, &request))
        return false;
    if (!folder_is(request.path))
        return inspect_file(in, &request, selection_root(in->selection));
    if (!folder_list(cx->arena, request.path, &folder, cx->err))
        return false;
    if (folder.count == 0)
        return error_set(cx->err, "%s: the folder holds no files", request.path);
    for (size_t i = 0; i < folder.count; i++) {
        request.path = folder.files[i].path;
        struct key key = selection_root(in->selection);
        key.name = folder.files[i].name;
        selection_apply(in->selection, &key);
        if (key.excluded)
            continue;
        if (!folder_file_check(&folder.files[i], cx->err))
            note_failure(in);
        else if (!inspect_file(in, &request, key))
            return false;
    }
    return true;
}

bool inspect_files(struct calculation *c, bool with_stats)
{
    const struct options *options = c->options;
    bool is_shown = !options->json && isatty(STDOUT_FILENO);
    struct inspection in = {c,
                            {.with_stats = with_stats,
                             .with_bins = with_stats && is_shown,
                             .with_digests = options->digest,
                             .with_totals = is_shown},
                            &options->check.selection};
    if (options->output || options->to || options->exit_status || options->expect ||
        options->binding_count > 0)
        return error_set(c->cx.err,
                         "%s has no program, so it takes none of -o, --to, -e, --arg and --expect",
                         options->words[0]);
    if (!metadata_check_format(options, NULL, c->cx.err))
        return false;
    if (options->word_count == 1 && isatty(STDIN_FILENO))
        return error_set(c->cx.err, "%s needs a file, or a pipe", options->words[0]);
    if ((with_stats || options->digest) && !calculation_open_executors(c))
        return false;
    c->runner.explains = options->explain;
    if (options->word_count == 1 && !inspect_word(&in, "-"))
        note_failure(&in);
    for (size_t i = 1; i < options->word_count; i++)
        if (!inspect_word(&in, options->words[i]))
            note_failure(&in);
    if (!in.has_failed &&
        !(selection_check(in.selection, c->cx.err) && inputs_verify(c->inputs, c->cx.err)))
        note_failure(&in);
    if (!options->json && !options->explain)
        listing_print_text(&in.listing);
    fflush(stdout);
    *c->cx.err = in.failure;
    return !in.has_failed;
}
