/* Reading a table: the steps in order, the names of the columns, and the data tree. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/spelling.h"
#include "base/table.h"
#include "base/utf8.h"
#include "io/request.h"
#include "io/table/body.h"
#include "io/table/dialect.h"
#include "io/table/entry.h"
#include "io/table/names.h"
#include "io/table/skipped.h"
#include "io/table/table.h"
#include "tensor/dtypes.h"

/* A series that is an error to use as numbers, and the cell that makes it so. */
struct table_refusal {
    const struct sighting *cell;
    const struct table_series *series;
    struct data *data;
};

static const struct sighting *find_fault(const struct table_series *series)
{
    return series->refused.at                               ? &series->refused
           : series->rung == RUNG_OVERSIZED                 ? &series->oversized
           : series->rung >= RUNG_F64 && series->changed.at ? &series->changed
                                                            : NULL;
}

static void explain(struct table_body *body, const struct table_refusal *refusal, struct error *why)
{
    struct sheet *sheet = body->sheet;
    struct sheet_cell cell;
    sheet_read_cell(sheet, refusal->cell->at, &cell);
    char subject[SHEET_EXCERPT_SIZE + sizeof "the column ''"] = "the table";
    const char *key = refusal->data->key;
    if (key)
        snprintf(subject, sizeof subject, "the column '%s'",
                 sheet_excerpt(key, key + strlen(key)).text);
    struct sheet_excerpt found = sheet_excerpt(cell.start, cell.end);
    int64_t column = refusal->cell->column;
    if (refusal->cell == &refusal->series->oversized) {
        sheet_error(why, sheet, cell.start, column,
                    "%s holds integers that, with %s, fit neither int64 nor uint64", subject,
                    found.text);
        error_hint(why, "add :f64 to the input to read them as floats");
    } else if (refusal->cell == &refusal->series->changed) {
        sheet_error(why, sheet, cell.start, column,
                    "%s holds floats and the integer %s, whose digits float64 would change",
                    subject, found.text);
        error_hint(why, "add :f64 to the input to round it");
    } else if (entry_kind(&cell, sheet->point) != ENTRY_TEXT) {
        sheet_error(why, sheet, cell.start, column, "%s holds %s, which is not a value of %s",
                    subject, *found.text ? found.text : "an empty cell",
                    dtype_name(refusal->series->dtype));
        error_hint(why, "%s", request_hint_at_range(refusal->series->dtype));
    } else {
        const char *hint = entry_hint(sheet, &cell);
        sheet_error(why, sheet, cell.start, column, "%s holds the text '%s', not a number", subject,
                    found.text);
        error_hint(
            why, "%s",
            hint  ? hint
            : key ? "pick the other columns by name; --skip N passes over lines above the names, "
                    "and --header over a row of units below them"
                  : "add --header if the first row holds names, --skip N to pass over a title, "
                    "or --sep CHAR for another separator");
    }
}

static int compare_places(const void *a, const void *b)
{
    const char *first = ((const struct table_refusal *)a)->cell->at;
    const char *second = ((const struct table_refusal *)b)->cell->at;
    return (first > second) - (first < second);
}

static bool refuse_all(struct table_body *body, struct table_refusal *refusals, size_t count,
                       struct error *err)
{
    struct arena *arena = body->input->arena;
    qsort(refusals, count, sizeof *refusals, compare_places);
    for (size_t i = 0; i < count; i++) {
        struct error why;
        struct data *data = refusals[i].data;
        explain(body, &refusals[i], &why);
        struct lexicon *lexicon = refusals[i].series->lexicon;
        bool is_text = lexicon && lexicon_check(lexicon, &why);
        const char *reason = arena_copy(arena, why.message, strlen(why.message), err),
                   *hint = reason ? arena_copy(arena, why.hint, strlen(why.hint), err) : NULL;
        if (!hint)
            return false;
        if (is_text) {
            lexicon_attach(lexicon, data);
            data->dictionary->reason = reason;
            data->dictionary->hint = hint;
            data->dictionary->is_inferred = true;
        } else {
            *data = (struct data){DATA_UNUSABLE, data->key, .reason = reason, .hint = hint,
                                  .is_damaged = lexicon != NULL};
        }
    }
    return true;
}

static bool describe_series(const struct table_body *body, const struct table_series *series,
                            const struct shape *shape, struct data *data, struct error *err)
{
    struct source source = {.name = body->input->name,
                            .dtype = series->dtype,
                            .count = shape_count(shape),
                            .untyped = !series->is_stated,
                            .memory = series->elements};
    data->kind = DATA_DENSE;
    data->shape = shape;
    if (series->present) {
        struct nesting nesting = {.rank = shape->rank};
        for (int axis = 0; axis < shape->rank; axis++)
            nesting.axes[axis] = (struct nesting_axis){shape_count_between(shape, 0, axis + 1),
                                                       .length = shape->extent[axis]};
        nesting.axes[shape->rank - 1].present = series->present;
        data->kind = DATA_RAGGED;
        if (!(data->nesting = arena_copy(body->input->arena, &nesting, sizeof nesting, err)))
            return false;
    }
    return (data->source = arena_copy(body->input->arena, &source, sizeof source, err)) != NULL;
}

/* An index says nothing if it counts the rows, from 0 as pandas does or from 1 as R does. */
static bool keeps_index(const struct table_body *body)
{
    const struct table_series *series = body->series;
    const int64_t *labels = (const int64_t *)series->elements;
    if (!body->header->has_index || !series->is_filled)
        return false;
    if (series->dtype != DTYPE_I64 || series->present || (labels[0] != 0 && labels[0] != 1))
        return true;
    for (int64_t row = 0; row < body->rows; row++)
        if (labels[row] != labels[0] + row)
            return true;
    return false;
}

/* Fills in an item for each series, closes up those that are left out, and counts the rest. */
static bool describe_all(struct table_body *body, bool has_index, struct data *items, size_t *count,
                         struct error *err)
{
    bool is_matrix = !body->header->names;
    size_t series_count = is_matrix ? 1 : (size_t)body->width, refused = 0;
    struct shape model = {is_matrix && body->width > 1 ? 2 : 1, {body->rows, body->width}};
    const struct shape *shape = arena_copy(body->input->arena, &model, sizeof model, err);
    struct table_refusal *refusals =
        shape ? arena_alloc(body->scratch, series_count, sizeof *refusals, err) : NULL;
    if (!refusals)
        return false;
    *count = 0;
    for (size_t i = body->header->has_index && !has_index; i < series_count; i++) {
        const struct table_series *series = &body->series[i];
        if (series->is_unnamed && !series->is_filled)
            continue;
        struct data *item = &items[(*count)++];
        if ((*item = items[i]).kind == DATA_UNUSABLE)
            continue;
        if (series->is_skipped)
            *item = (struct data){DATA_UNUSABLE, item->key, .reason = REQUEST_UNREAD};
        else if (find_fault(series))
            refusals[refused++] = (struct table_refusal){find_fault(series), series, item};
        if (series->elements && !describe_series(body, series, shape, item, err))
            return false;
    }
    return refuse_all(body, refusals, refused, err);
}

/* Respells the request's #MEMBER as the one column that it matches. */
static void match_member(struct input_request *request, const struct data *table)
{
    const char *match = NULL;
    for (size_t i = 0; i < table->count; i++) {
        if (!spelling_is_alike(request->member, table->items[i].key))
            continue;
        if (match)
            return;
        match = table->items[i].key;
    }
    request->member = match ? match : request->member;
}

char table_named_separator(const struct input_request *request)
{
    const struct format *format = request->format ? request->format : format_by_path(request->path);
    if (!format || format->read != table_read)
        return '\0';
    return format->write == table_write_tsv ? '\t' : ',';
}

/* Whether each word of what looked like a row of units has turned out to stand above text. */
static bool units_are_values(const struct table_body *body)
{
    const char *at = sheet_find_row(body->sheet, body->header->units, body->sheet->end);
    struct sheet_cell cell = {0};
    for (int64_t i = 0; i < body->width && !cell.last; i++) {
        at = sheet_read_cell(body->sheet, at, &cell);
        if (entry_kind(&cell, body->sheet->point) == ENTRY_TEXT && !body->series[i].lexicon)
            return false;
    }
    return true;
}

/* The body has its first group but for the series. */
static bool read_body(struct table_body *body, struct data *items, size_t count, struct error *err)
{
    memset(items, 0, count * sizeof *items);
    return (body->series = arena_alloc(body->scratch, count, sizeof *body->series, err)) &&
           (!body->header->names || names_read(body, items, err)) && body_parse(body, err);
}

static bool read_sheet(struct input *input, struct sheet *sheet, struct arena *scratch,
                       struct data *data, struct error *err)
{
    struct input_request *request = &input->request;
    char named = table_named_separator(request);
    bool wants_fractions = request->has_dtype && request->dtype >= DTYPE_F16;
    const struct table_options *options = &request->table;
    struct header header;
    dialect_find_separator(sheet, options->separator, named);
    if (!header_find(sheet, options, named, &header, err) ||
        (sheet->separator == ';' && !options->point &&
         !dialect_find_point(sheet, header.body, header.span, wants_fractions, scratch, err)))
        return false;
    sheet->keeps_empty_rows = options->empty_rows == EMPTY_ROWS_NAN;
    size_t count = header.names ? (size_t)header.span : 1;
    struct table_body body = {
        .input = input, .sheet = sheet, .header = &header, .scratch = scratch};
    struct data *items = arena_alloc(input->arena, count, sizeof *items, err);
    if (!items || !read_body(&body, items, count, err))
        return false;
    if (header.units && units_are_values(&body)) {
        header.body = header.units;
        header.units = NULL;
        if (!read_body(&body, items, count, err))
            return false;
    }
    if (!skipped_check(&body, err))
        return false;
    bool has_index = keeps_index(&body);
    if (!describe_all(&body, has_index, items, &count, err))
        return false;
    input->has_overflowed = body.has_overflowed;
    *data = header.names
                ? (struct data){DATA_RECORD, .items = items, .count = count,
                                .is_table = count > has_index, .has_index = has_index && count > 1}
                : items[0];
    if (header.names && request->member && !input_request_has_pattern(request))
        match_member(request, data);
    return true;
}

bool table_read(struct input *input, struct data *data, struct error *err)
{
    const struct input_request *request = &input->request;
    if (!input_load_text(input, err))
        return false;
    char *text = input->text, *end = text + input->size;
    /* The padding has room for a last line end. */
    *end++ = '\n';
    struct sheet sheet = {
        .name = input->name,
        .start = text + utf8_mark_size(text),
        .end = end,
        .point = request->table.point ? request->table.point : '.',
    };
    sheet.top = sheet.start;
    for (int64_t line = 0; line < request->table.skipped_lines && sheet.top < end; line++)
        sheet.top = sheet_next_line(sheet.top);
    struct arena scratch = {.budget = input->arena->budget};
    bool ok = read_sheet(input, &sheet, &scratch, data, err);
    arena_release(&scratch);
    input_unload(input);
    return ok;
}
