/* Writing a golden, and proving it before it replaces the old one. */
#include "cli/check/update.h"

#include <sys/stat.h>

#include "cli/deliver.h"
#include "cli/metadata.h"
#include "cli/report.h"
#include "compare/untyped.h"
#include "io/shards.h"
#include "show/formats.h"
#include "value/list.h"
#include "value/record.h"

static const struct format *format_of(const struct check *check)
{
    const struct options *options = check->c->options;
    const struct format *format = format_by_path(check->golden.path);
    if (options->to && !options->output)
        return options->to;
    return format || !check->golden.has_dtype ? format : output_format_by_name("raw");
}

bool update_is_possible(const struct check *check)
{
    struct error *err = check->c->cx.err;
    const char *path = check->golden.path;
    const struct format *format = format_of(check);
    struct stat status;
    if (check->golden.member)
        return error_set(err, "--update writes the whole golden, not the member '%s' of %s",
                         check->golden.member, path);
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) ||
        shards_names_index(path))
        return error_set(
            err, "%s: --update writes one result to one file, not to a folder, a pipe or shards",
            path);
    if (format && format->read && (format->write || format->begin))
        return metadata_check_format(check->c->options, format, err);
    error_set(err, "%s: --update finds no format in which a golden reads back", path);
    return error_hint(err, "end the path in .npy, .npz, .safetensors, .json or .csv");
}

/* Goes by the first tensor. */
static bool states_dtype(struct value value)
{
    if (value.kind == VALUE_RECORD && value.record->count > 0)
        return states_dtype(value.record->fields[0].value);
    if (value.kind == VALUE_LIST && value.list->items && value.list->count > 0)
        return states_dtype(value.list->items[0]);
    return value.kind == VALUE_TENSOR && value.node->dtype != DTYPE_BOOL && !untyped_is(value.node);
}

static bool refuse(const struct check *check, const char *name, const char *why)
{
    struct error *err = check->c->cx.err, cause = {0};
    error_set(&cause, "%s%s%s", name, *name ? ": " : "", why);
    error_set(err, "%s is not written, because it would not read back equal: %s",
              check->golden.path, cause.message);
    return error_hint(err, ".npy keeps any dense tensor, .npz a record or list of them, and .json "
                           "ragged ones");
}

static bool read_back(struct check *check, const struct format *format, struct value actual)
{
    struct calculation *c = check->c;
    struct matcher *matcher = &check->matcher;
    struct input_request request = check->golden;
    struct inputs *inputs = inputs_create(c->arena, c->options->threads, c->cx.err);
    struct value written;
    request.path = outputs_temporary(c->outputs);
    /* Later runs will know the format by the name, not by --to. */
    request.format =
        format_by_path(check->golden.path) ? format_by_path(check->golden.path) : format;
    struct matcher exact = {matcher->cx, .criteria = matcher->criteria};
    exact.criteria.tolerance = (struct tolerance){0};
    if (!inputs || !request.path)
        return inputs && error_set(c->cx.err, "%s: --update writes only files", check->golden.path);
    if (!calculation_read(c, inputs, &request, &written) ||
        !match_values(&exact, selection_root(&exact.selection), &actual, &written))
        return refuse(check, "", c->cx.err->message);
    for (size_t i = 0; i < exact.count; i++) {
        const struct finding *each = exact.findings[i];
        if (each->outcome != OUTCOME_EQUAL)
            return refuse(check, each->name,
                          each->problem       ? each->problem
                          : each->values_pass ? "the dtype would change"
                          : each->pair.no_nan && each->figures.counts[COUNT_NAN] > 0
                              ? "it has a NaN, which fails under --no-nan"
                              : "the values would change");
    }
    *matcher = exact;
    return exact.count > 0 || refuse(check, "", "there is nothing to compare");
}

bool update_golden(struct check *check, struct value actual, const struct value *old)
{
    struct calculation *c = check->c;
    const struct format *format = format_of(check);
    if (format == output_format_by_name("json") && old && !check->golden.has_dtype &&
        states_dtype(*old))
        format = output_format_by_name("typed-json");
    c->golden = NULL;
    bool written =
        calculation_renew_outputs(c) && deliver_uncommitted(c, format, check->golden.path, actual);
    c->golden = check->golden.path;
    if (!written || !read_back(check, format, actual) || !outputs_commit(c->outputs, c->cx.err))
        return false;
    check->updated = true;
    if (!check->options->quiet) {
        fprintf(stderr, "tensq: %s the golden ", old ? "updated" : "wrote");
        report_text(stderr, check->golden.path);
        fputc('\n', stderr);
    }
    return true;
}
