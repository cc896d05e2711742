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
#include "io/table/table.h"
#include "tensor/dtypes.h"

/* A series that is an error to use, and the cell that makes it so. */
struct refusal {
    const struct sighting *cell;
    const struct series *series;
    struct data *data;
};

/* Undoubles quotes, and drops the apostrophe that keeps a formula text. */
static char *copy_name(struct arena *arena, const struct sheet_cell *cell, struct error *err)
{
    char *name = arena_alloc(arena, (size_t)(cell->end - cell->start) + 1, 1, err), *to = name;
    for (const char *at = cell->start; name && at < cell->end; at++) {
        *to++ = *at;
        at += cell->quoted && *at == '"';
    }
    return name && *name == '\'' && entry_is_formula(name) ? name + 1 : name;
}

static bool is_same_name(const void *item, const void *key)
{
    return strcmp(item, key) == 0;
}

static bool check_name(struct sheet *sheet, const struct sheet_cell *cell, int64_t column,
                       struct error *err)
{
    if (!cell->unclosed && !memchr(cell->start, '\0', (size_t)(cell->end - cell->start)))
        return true;
    sheet_error(err, sheet, cell->start, column, "the name '%s' %s",
                sheet_excerpt(cell->start, cell->end).text,
                cell->unclosed ? "opens a quote that is not closed" : "holds a NUL byte");
    return !cell->unclosed && error_hint(err, "a table must be UTF-8 text; this may be UTF-16");
}

/* Gives each item its key, and each series its first group. */
static bool read_names(struct body *body, struct data *items, struct error *err)
{
    const struct header *header = body->header;
    const char *at = header->names;
    struct table seen = {0};
    struct sheet_cell cell = {0};
    body->series[0].is_dropped = header->has_index;
    for (int64_t i = header->omits_index; i < header->span; i++) {
        char unnamed[sizeof "Unnamed: -9223372036854775808"];
        if (cell.last)
            cell.start = cell.end;
        else
            at = sheet_read_cell(body->sheet, at, &cell);
        if (!check_name(body->sheet, &cell, i, err))
            return false;
        struct sheet_cell text = cell;
        if ((body->series[i].is_unnamed = cell.start == cell.end)) {
            int length = snprintf(unnamed, sizeof unnamed, "Unnamed: %" PRId64, i);
            text = (struct sheet_cell){.start = unnamed, .end = unnamed + length};
        }
        if (body->series[i].is_dropped)
            continue;
        char *name = copy_name(body->input->arena, &text, err);
        if (!(items[i].key = name))
            return false;
        uint64_t hash = table_hash(0, name, strlen(name));
        if (table_find(&seen, hash, is_same_name, name)) {
            sheet_error(err, body->sheet, cell.start, i, "the name '%.100s' is given twice", name);
            return error_hint(err, "give each column its own name, or put '#' before the row");
        }
        if (!table_add(&seen, body->scratch, hash, name, err))
            return false;
    }
    return true;
}

/* Where the first column holds text, "#7,1.5" is as likely a row as a comment. */
static bool check_comments(struct body *body, struct error *err)
{
    struct sheet *sheet = body->sheet;
    const char *at = body->header->body;
    if (body->width < 2 || !memchr(at, '#', (size_t)(sheet->end - at)))
        return true;
    struct sheet_cell cell = {0}, first;
    if (body->rows > 0)
        sheet_read_cell(sheet, sheet_find_row(sheet, at, sheet->end), &cell);
    if (body->rows > 0 && entry_kind(&cell, sheet->point) != ENTRY_TEXT)
        return true;
    while (at < sheet->end) {
        const char *row = sheet_find_row(sheet, at, sheet->end);
        for (; at < row; at = sheet_next_line(at)) {
            if (at[0] != '#' || strchr(" \t#,;\r\n", at[1]))
                continue;
            int64_t cells = 1;
            const char *next = sheet_read_cell(sheet, at, &first);
            for (cell = first; !cell.last; cells++)
                next = sheet_read_cell(sheet, next, &cell);
            if (cells < body->width || cells > body->header->span)
                continue;
            sheet_error(err, sheet, at, 0, "'%s' could begin a row or a comment",
                        sheet_excerpt(first.start, first.end).text);
            return error_hint(err, "put the cell in quotes, or a space after the '#' of a comment");
        }
        at = row < sheet->end ? sheet_skip_row(sheet, row) : row;
    }
    return true;
}

static const struct sighting *find_fault(const struct series *series)
{
    return series->refused.at                 ? &series->refused
           : series->needed == RUNG_OVERSIZED ? &series->oversized
                                              : NULL;
}

static void explain(struct body *body, const struct refusal *refusal, struct error *why)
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
    } else if (entry_kind(&cell, sheet->point) != ENTRY_TEXT) {
        sheet_error(why, sheet, cell.start, column, "%s holds %s, which is not a value of %s",
                    subject, *found.text ? found.text : "an empty cell",
                    dtype_name(refusal->series->dtype));
        error_hint(why, "read it as a wider dtype, and cast in the program");
    } else {
        const char *hint = entry_hint(sheet, &cell);
        sheet_error(why, sheet, cell.start, column, "%s holds the text '%s', not a number", subject,
                    found.text);
        error_hint(why, "%s",
                   hint  ? hint
                   : key ? "pick the other columns by name, or correct the cell; a title or a row "
                           "of units needs '#' before it"
                         : "correct the cell, or give the table a row of names, with --header if "
                           "they look like values, and pick the other columns");
    }
}

static int compare_places(const void *a, const void *b)
{
    const char *first = ((const struct refusal *)a)->cell->at;
    const char *second = ((const struct refusal *)b)->cell->at;
    return (first > second) - (first < second);
}

static bool refuse_all(struct body *body, struct refusal *refusals, size_t count, struct error *err)
{
    struct arena *arena = body->input->arena;
    qsort(refusals, count, sizeof *refusals, compare_places);
    for (size_t i = 0; i < count; i++) {
        struct error why;
        struct data *data = refusals[i].data;
        explain(body, &refusals[i], &why);
        data->kind = DATA_UNUSABLE;
        if (!(data->reason = arena_copy(arena, why.message, strlen(why.message), err)) ||
            !(data->hint = arena_copy(arena, why.hint, strlen(why.hint), err)))
            return false;
    }
    return true;
}

static bool describe_series(const struct body *body, const struct series *series,
                            const struct shape *shape, struct data *data, struct error *err)
{
    struct source source = {.name = body->input->name,
                            .dtype = series->dtype,
                            .count = shape_count(shape),
                            .untyped = !body->input->request.has_dtype,
                            .memory = series->elements};
    data->kind = DATA_DENSE;
    data->shape = shape;
    return (data->source = arena_copy(body->input->arena, &source, sizeof source, err)) != NULL;
}

/* Fills in an item for each series, closes up those that are left out, and counts the rest. */
static bool describe_all(struct body *body, struct data *items, size_t *count, struct error *err)
{
    bool is_matrix = !body->header->names;
    size_t series_count = is_matrix ? 1 : (size_t)body->width, refused = 0;
    struct shape model = {is_matrix && body->width > 1 ? 2 : 1, {body->rows, body->width}};
    const struct shape *shape = arena_copy(body->input->arena, &model, sizeof model, err);
    struct refusal *refusals =
        shape ? arena_alloc(body->scratch, series_count, sizeof *refusals, err) : NULL;
    if (!refusals)
        return false;
    *count = 0;
    for (size_t i = 0; i < series_count; i++) {
        const struct series *series = &body->series[i];
        if (series->is_dropped || (series->is_unnamed && !series->is_filled))
            continue;
        struct data *item = &items[(*count)++];
        *item = (struct data){.key = items[i].key};
        if (find_fault(series))
            refusals[refused++] = (struct refusal){find_fault(series), series, item};
        else if (!describe_series(body, series, shape, item, err))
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

static char named_separator(const struct input_request *request)
{
    const struct format *format = request->format ? request->format : format_by_path(request->path);
    if (!format || format->read != table_read)
        return '\0';
    return format->write == table_write_tsv ? '\t' : ',';
}

static bool read_sheet(struct input *input, struct sheet *sheet, struct arena *scratch,
                       struct data *data, struct error *err)
{
    struct input_request *request = &input->request;
    char named = named_separator(request);
    bool wants_fractions = request->has_dtype && request->dtype >= DTYPE_F16;
    struct header header;
    if (!header_find(sheet, dialect_find_separator(sheet, named), request->header, named, &header,
                     err) ||
        (sheet->separator == ';' &&
         !dialect_find_point(sheet, header.body, header.span, wants_fractions, scratch, err)))
        return false;
    size_t count = header.names ? (size_t)header.span : 1;
    struct body body = {.input = input, .sheet = sheet, .header = &header, .scratch = scratch};
    struct data *items = arena_alloc(input->arena, count, sizeof *items, err);
    if (!items || !(body.series = arena_alloc(scratch, count, sizeof *body.series, err)) ||
        (header.names && !read_names(&body, items, err)) || !body_parse(&body, err) ||
        (header.names && !check_comments(&body, err)) || !describe_all(&body, items, &count, err))
        return false;
    *data = header.names
                ? (struct data){DATA_RECORD, .items = items, .count = count, .is_table = count > 0}
                : items[0];
    if (header.names && request->member)
        match_member(request, data);
    return true;
}

bool table_read(struct input *input, struct data *data, struct error *err)
{
    const struct input_request *request = &input->request;
    if (!request_check_text(request, input->name, err) || !input_load(input, err))
        return false;
    char *text = input->held.bytes, *end = text + input->held.size;
    /* The padding has room for a last line end. */
    *end++ = '\n';
    struct sheet sheet = {
        .name = input->name,
        .start = text + utf8_mark_size(text),
        .end = end,
        .point = '.',
    };
    struct arena scratch = {.budget = input->arena->budget};
    bool ok = read_sheet(input, &sheet, &scratch, data, err);
    arena_release(&scratch);
    input_unload(input);
    return ok;
}
