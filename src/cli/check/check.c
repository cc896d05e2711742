/* The steps of a comparison, up to its findings. */
#include "cli/check/check.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/sizes.h"
#include "cli/check/folders.h"
#include "cli/check/golden.h"
#include "cli/check/mirror.h"
#include "cli/check/options.h"
#include "cli/check/update.h"
#include "cli/deliver.h"
#include "cli/metadata.h"
#include "io/folder.h"
#include "show/formats.h"
#include "value/produce.h"

static bool check_diff_usage(const struct options *options, struct error *err)
{
    if (options->word_count != 1 + SIDES)
        return error_set(err, "diff takes two inputs, ACTUAL and EXPECTED, not %zu",
                         options->word_count - 1);
    if (options->output || options->expect || options->exit_status || options->binding_count > 0)
        return error_set(err,
                         "diff has no program, so it takes none of -o, -e, --arg and --expect");
    return true;
}

bool check_begin(struct check *check, struct calculation *c, bool is_diff)
{
    const struct options *options = c->options;
    const struct check_options *own = &options->check;
    struct error *err = c->cx.err;
    struct criteria criteria = {own->tolerance, own->ignore_dtype, own->no_nan, own->bits,
                                .all_figures = options->json};
    *check = (struct check){c, own, "tensq diff",
                            .matcher = {&c->cx, criteria, .selection = own->selection}};
    if (is_diff && !check_diff_usage(options, err))
        return false;
    check->title = is_diff ? options->words[1 + EXPECTED] : options->expect;
    if (!calculation_request(c, check->title, &check->golden))
        return false;
    c->golden = check->golden.path;
    check->golden.is_compared = check->golden.is_checked = true;
    if (!is_diff && format_by_path(c->golden))
        check->golden.format = NULL;
    struct input_request actual;
    if (is_diff && !calculation_request(c, options->words[1 + ACTUAL], &actual))
        return false;
    check->is_of_folders = is_diff && folder_is(actual.path) &&
                           (folder_is(c->golden) || (own->update && access(c->golden, F_OK) != 0));
    const char *outputs[] = {options->output, own->junit, own->plot};
    return check_options_agree(own, check->is_of_folders, err) &&
           golden_report_is_apart(c, own->junit) && golden_report_is_apart(c, own->plot) &&
           (!is_diff || (own->update && !check->is_of_folders) ||
            metadata_check_format(options, NULL, err)) &&
           golden_outputs_are_apart(c->golden, outputs, COUNT_OF(outputs), err) &&
           (!own->update ||
            (check->is_of_folders ? golden_folders_are_apart(actual.path, c->golden, err)
                                  : update_is_possible(check)));
}

/* Of the tensors that could be measured, the one that is furthest off. */
static const struct finding *furthest(const struct matcher *matcher)
{
    const struct finding *worst = NULL;
    for (size_t i = 0; i < matcher->count; i++) {
        const struct finding *each = matcher->findings[i];
        if (finding_has_figures(each) && each->size > 0 &&
            (!worst || finding_is_worse(each, worst)))
            worst = each;
    }
    return worst;
}

static bool draw(struct check *check)
{
    struct calculation *c = check->c;
    const struct finding *worst = furthest(&check->matcher);
    if (!worst) {
        if (!check->options->quiet)
            fputs("tensq: warning: no plot is drawn, as no elements could be paired\n", stderr);
        return true;
    }
    struct node *gaps = measure_picture(&c->graph, &worst->pair, worst->values_pass);
    if (!gaps)
        return false;
    int rank = gaps->shape->rank;
    int64_t columns = rank > 1 ? gaps->shape->extent[rank - 1] : gaps->count;
    struct shape shape = rank > 1 ? (struct shape){2, {gaps->count / columns, columns}}
                                  : (struct shape){1, {columns}};
    struct value picture;
    return value_tensor(graph_reshape(&c->graph, gaps, &shape), &picture) &&
           golden_report_is_apart(c, check->options->plot) && calculation_renew_outputs(c) &&
           deliver_uncommitted(c, output_format_by_name("png"), check->options->plot, picture) &&
           outputs_commit(c->outputs, c->cx.err);
}

/* The errors that make a comparison void. */
static bool validate(struct check *check)
{
    const struct matcher *matcher = &check->matcher;
    struct error *err = check->c->cx.err;
    for (size_t i = 0; i < matcher->count; i++) {
        const struct finding *each = matcher->findings[i];
        if (each->outcome != OUTCOME_ERROR)
            continue;
        check->error_is_listed = true;
        error_set(err, "%s%s%s", strstr(each->problem, each->name) ? "" : each->name,
                  strstr(each->problem, each->name) ? "" : ": ", each->problem);
        return error_hint(err, "%s",
                          *each->hint || !*each->name ? each->hint
                                                      : "--exclude GLOB leaves a key out");
    }
    if (!selection_check(&matcher->selection, err))
        return false;
    if (matcher->count == 0)
        return error_set(err, "there is nothing to compare: %s",
                         selection_has(&matcher->selection, PATTERN_EXCLUDE)
                             ? "no tensor is left after --exclude"
                             : "neither side holds a tensor");
    return true;
}

static bool conclude(struct check *check)
{
    struct calculation *c = check->c;
    return validate(check) && inputs_verify(c->inputs, c->cx.err) &&
           (!check->options->plot || draw(check));
}

/* Only reading it tells whether -o names one of its shards. */
static bool read_golden(struct check *check, struct value *expected)
{
    struct calculation *c = check->c;
    const char *output = c->options->output;
    bool was_input = !output || inputs_include(c->inputs, output);
    return calculation_read(c, c->inputs, &check->golden, expected) &&
           (was_input || !inputs_include(c->inputs, output) ||
            golden_is_spared(output, output, c->cx.err));
}

/* `format` is that of -o, or NULL. */
static bool compare(struct check *check, struct value actual, const struct format *format)
{
    struct calculation *c = check->c;
    struct value expected = {0};
    bool is_missing =
        strcmp(c->golden, "-") != 0 && access(c->golden, F_OK) != 0 && errno == ENOENT;
    if (is_missing && !check->options->update) {
        error_set(c->cx.err, "%s: the golden does not exist", c->golden);
        return error_hint(c->cx.err, "--update writes it");
    }
    if (!is_missing && !(read_golden(check, &expected) &&
                         match_values(&check->matcher, selection_root(&check->matcher.selection),
                                      &actual, &expected)))
        return false;
    if ((format && !deliver(c, format, actual)) || (!is_missing && !conclude(check)))
        return false;
    return !check->options->update || (!is_missing && match_all_equal(&check->matcher)) ||
           update_golden(check, actual, is_missing ? NULL : &expected);
}

bool check_result(struct check *check, const struct format *format, struct value value)
{
    struct calculation *c = check->c;
    if (!produce_early(&c->cx, value))
        return false;
    /* One pipe may be behind several of the result's tensors. */
    c->runner.revisits = true;
    return compare(check, value, c->options->output ? format : NULL);
}

bool check_files(struct check *check)
{
    struct calculation *c = check->c;
    struct input_request request;
    struct value actual;
    if (!calculation_request(c, c->options->words[1 + ACTUAL], &request) ||
        !calculation_open_executors(c))
        return false;
    request.is_compared = request.is_checked = true;
    c->runner.revisits = check->options->update || check->options->plot;
    struct failed_files failed;
    if (check->is_of_folders)
        return folders_compare(check, &request, &failed) && conclude(check) &&
               (!check->options->update ||
                mirror_update(check, &request, failed.files, failed.count));
    if (!calculation_read(c, c->inputs, &request, &actual))
        return false;
    c->metadata = actual.origin->metadata;
    return compare(check, actual, NULL);
}
