/* Reading JSON: the document, arrays and scalars. Objects are in object.c. */

#include "base/sizes.h"
#include "base/utf8.h"
#include "io/input.h"
#include "io/json/json.h"
#include "io/json/reader.h"
#include "io/json/run.h"
#include "io/request.h"

enum {
    /* After this many bytes of an array, the rest is tried as a run, in stretches up to this many
     * times what has been read. That bounds what is wasted when the run stops early. */
    RUN_AFTER = 128 << 10,
    RUN_GROWTH = 8,
    RUN_SHARE = 32 /* and up to this fraction of the budget, for what a run needs meanwhile */
};

/* The items of an array, or the top-level values. */
struct sequence {
    struct column *items;
    bool top_level;
    int64_t count;
    const char *tried; /* where the last run stopped, or the start */
};

static bool is_ragged(const struct column *column)
{
    while (column->kind == COLUMN_LISTS && !column_is_uneven(column))
        column = column->items;
    return column_is_uneven(column);
}

static bool read_runs(struct json_reader *reader, struct sequence *sequence, const char **at,
                      struct error *err)
{
    struct json_run run;
    int64_t longest =
        size_max(RUN_AFTER, (int64_t)(budget_left(reader->columns.arena->budget) / RUN_SHARE));
    if (sequence->items->is_skipped)
        return true;
    do {
        run = (struct json_run){
            .items = sequence->items,
            .top_level = sequence->top_level,
            .threads = reader->threads,
            .at = *at,
            .limit = *at + size_min(size_min((*at - sequence->tried) * RUN_GROWTH, longest),
                                    reader->limit - *at),
        };
        if (run.items->kind == COLUMN_RECORDS ? !json_run_scan_records(&run, err)
            : is_ragged(run.items)            ? !json_run_scan_ragged(&run, &reader->text, err)
                                              : !json_run_scan_dense(&run, &reader->text, err))
            return false;
        *at = run.at;
        sequence->count += run.count;
    } while (run.reached_limit && run.count > 0);
    sequence->tried = *at;
    return true;
}

/* Reads one item, and with it any run that follows. */
static bool read_items(struct json_reader *reader, struct sequence *sequence, const char **at,
                       struct error *err)
{
    sequence->count++;
    if (!json_read_value(reader, sequence->items, at, err) ||
        (*at - sequence->tried >= RUN_AFTER && !read_runs(reader, sequence, at, err)))
        return false;
    *at = json_skip_blanks(*at);
    return true;
}

/* array = "[" [value {"," value}] "]" */
static bool read_array(struct json_reader *reader, struct column *column, const char **at,
                       struct error *err)
{
    const char *start = *at;
    if (!column_expect(&reader->columns, column, COLUMN_LISTS, start, err))
        return false;
    struct sequence sequence = {
        .items = column->kind == COLUMN_LISTS ? column->items : &reader->dropped,
        .tried = start,
    };
    *at = json_skip_blanks(start + 1);
    for (bool more = **at != ']'; more;) {
        if (!read_items(reader, &sequence, at, err))
            return false;
        more = **at == ',';
        if (more)
            *at = json_skip_blanks(*at + 1);
        else if (**at != ']')
            return json_expected(&reader->text, *at, "',' or ']'", err);
    }
    ++*at;
    return column_add_list(column, sequence.count, err);
}

static bool fail_no_value(struct json_reader *reader, const char *at, struct error *err)
{
    json_expected(&reader->text, at, "a value", err);
    if (!*err->hint && (decimal_is_digit(*at) || *at == '-' || *at == '+' || *at == '.'))
        error_hint(err,
                   "JSON writes numbers as 7, -0.5, 1.0 or 1e-3: no '+', leading zero or bare '.'");
    return false;
}

/* value = array | object | scalar | string | "null" */
bool json_read_value(struct json_reader *reader, struct column *column, const char **at,
                     struct error *err)
{
    const char *start = *at, *end;
    if (*start == '[' || *start == '{') {
        if (reader->depth == JSON_DEPTH_MAX)
            return json_error(err, &reader->text, start,
                              "the JSON is nested deeper than the limit of %d", JSON_DEPTH_MAX);
        reader->depth++;
        bool ok = *start == '[' ? read_array(reader, column, at, err)
                                : json_read_object(reader, column, at, err);
        reader->depth--;
        return ok;
    }
    if ((end = column_try_scalar(column, start))) {
        *at = end;
        return true;
    }
    struct json_scalar scalar;
    if (!(*start == '"' && column->kind == COLUMN_STRINGS) &&
        ((end = json_scalar_scan(start, &scalar)) ||
         (*start == '"' && column->type.stated &&
          (end = json_scalar_scan_quoted(start, &scalar))))) {
        *at = end;
        return column_add_scalar(&reader->columns, column, &scalar, start, err);
    }
    if (*start == '"')
        return json_check_string(&reader->text, at, reader->columns.arena->budget, err) &&
               column_add_string(&reader->columns, column, start, err);
    if (!(end = json_scan_null(start)))
        return fail_no_value(reader, start, err);
    *at = end;
    return column_add_missing(column, 1, err);
}

/* document = value {value} */
static bool read_values(struct json_reader *reader, struct json_type type, bool always_stack,
                        struct data *data, struct error *err)
{
    const char *at = json_skip_blanks(reader->text.start);
    if (at == reader->text.end)
        return error_set(err, "%s: the input is empty, or holds only blanks", reader->text.name);
    struct column *stack = column_create(&reader->columns, NULL, type, err);
    if (!stack || !column_expect(&reader->columns, stack, COLUMN_LISTS, at, err))
        return false;
    struct sequence sequence = {stack->items, true, 0, at};
    while (at < reader->text.end) {
        if (sequence.count > 0 && *at == ',') {
            json_expected(&reader->text, at, "another value or the end of the text", err);
            return error_hint(err, "values with commas between them go inside [ and ]");
        }
        if (!read_items(reader, &sequence, &at, err))
            return false;
    }
    bool is_stacked = always_stack || sequence.count > 1;
    if (reader->columns.are_mixed && reader->columns.have_typed)
        return json_read_mixed(reader, type, json_skip_blanks(reader->text.start),
                               is_stacked ? sequence.count : -1, data, err);
    return column_add_list(stack, sequence.count, err) &&
           column_finish(&reader->columns, is_stacked ? stack : stack->items, data, err);
}

static bool read_document(struct input *input, bool always_stack, struct data *data,
                          struct error *err)
{
    const struct input_request *request = &input->request;
    if (!input_load_text(input, err))
        return false;
    struct budget *budget = input->arena->budget;
    struct arena scratch = {.budget = budget};
    const char *start = input->text + utf8_mark_size(input->text);
    const char *end = input->text + input->size;
    struct json_reader reader = {
        .text = {.name = input->name,
                 .start = start,
                 .end = end,
                 .counted = start,
                 .lines = request->lines_before},
        .columns = {.text = &reader.text,
                    .arena = input->arena,
                    .scratch = &scratch,
                    .pager = input->pager,
                    .request = request,
                    .skips = true},
        .outlines = {.text = &reader.text,
                     .arena = input->arena,
                     .scratch = &scratch,
                     .spans.budget = budget,
                     .draft.budget = budget},
        .dropped.kind = COLUMN_UNUSABLE,
        .threads = input->threads,
        .limit = end,
    };
    struct json_type type = {request->has_dtype ? request->dtype : DTYPE_BOOL, request->has_dtype,
                             request_saturates(request)};
    bool ok = read_values(&reader, type, always_stack, data, err);
    input->has_overflowed = reader.columns.has_overflowed;
    columns_release(&reader.columns);
    buffer_free(&reader.outlines.spans);
    buffer_free(&reader.outlines.draft);
    arena_release(&scratch);
    input_unload(input);
    return ok;
}

bool json_read(struct input *input, struct data *data, struct error *err)
{
    return read_document(input, false, data, err);
}

bool json_read_lines(struct input *input, struct data *data, struct error *err)
{
    return read_document(input, true, data, err);
}

bool json_recognise(const char *text, size_t size)
{
    const char *at = json_skip_blanks(text + utf8_mark_size(text)), *end = at;
    struct json_scalar scalar;
    if (*at == '[' || *at == '{')
        return true;
    if (*at == '"' || json_scan_null(at) || json_scalar_scan(at, &scalar))
        end = json_skip_value(at);
    return json_skip_blanks(end) == text + size;
}
