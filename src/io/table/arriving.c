/* Finding the header in the first lines, and making a data tree of one row. */
#include "io/table/arriving.h"

#include <inttypes.h>

#include "io/pick.h"
#include "io/request.h"
#include "io/table/dialect.h"
#include "io/table/names.h"
#include "io/table/skipped.h"
#include "io/table/strings.h"
#include "io/table/table.h"
#include "io/table/top.h"
#include "io/table/units.h"
#include "io/tree.h"
#include "tensor/dtypes.h"

/* Whether the text ends within a quoted cell. */
static bool is_open(const struct sheet *sheet, const char *at)
{
    struct sheet_cell cell = {0};
    while (!cell.last)
        at = sheet_read_cell(sheet, at, &cell);
    return cell.unclosed && !sheet_find_closing_quote(sheet, cell.start);
}

static bool may_be_units(const struct sheet *sheet, const struct table_row *row)
{
    const char *at = row->start;
    for (struct sheet_cell cell = {0}; row->values == 0 && !cell.last;) {
        at = sheet_read_cell(sheet, at, &cell);
        if (cell.start < cell.end && (units_know(&cell) || strchr("([", *cell.start)))
            return true;
    }
    return false;
}

/* Whether further lines could not make the first row of data something else. */
static bool is_settled(const struct sheet *sheet, const struct header *header)
{
    const char *at = sheet_find_row(sheet, header->body, sheet->end);
    if (at >= sheet->end || is_open(sheet, at))
        return false;
    struct table_row row = row_read(sheet, at);
    const char *next = sheet_find_row(sheet, row.end, sheet->end);
    if (next < sheet->end)
        return !is_open(sheet, next);
    /* Text alone, with a gap above it, is what a header under a title looks like. */
    return header->names ? !may_be_units(sheet, &row) && (row.values > 0 || at == header->body)
                         : row.values == row.used || sheet->is_column || row.names == 0;
}

static int count_rows(const struct sheet *sheet)
{
    int rows = 0;
    for (const char *at = sheet->top; (at = sheet_find_row(sheet, at, sheet->end)) < sheet->end;
         at = sheet_next_line(at))
        rows++;
    return rows;
}

static bool keep_names(struct arriving_table *table, struct sheet *sheet, struct error *err)
{
    size_t count = (size_t)table->header.span;
    struct input input = {table->name, *table->request, table->arena};
    struct table_body body = {&input, sheet, &table->header, .scratch = table->arena};
    if (!(table->columns = arena_alloc(table->arena, count, sizeof *table->columns, err)) ||
        !(table->is_unnamed = arena_alloc(table->arena, count, sizeof(bool), err)) ||
        !(body.series = arena_alloc(table->arena, count, sizeof *body.series, err)) ||
        !names_read(&body, table->columns, err))
        return false;
    for (size_t i = 0; i < count; i++)
        table->is_unnamed[i] = body.series[i].is_unnamed;
    return true;
}

static bool note_units(struct arriving_table *table, struct sheet *sheet, struct error *err)
{
    const char *at = sheet_find_row(sheet, table->header.units, sheet->end);
    table->units_line = sheet_line(sheet, at);
    if (!(table->awaits_text =
              arena_alloc(table->arena, (size_t)table->header.span, sizeof(bool), err)))
        return false;
    struct sheet_cell cell = {0};
    for (int64_t i = 0; i < table->header.span && !cell.last; i++) {
        at = sheet_read_cell(sheet, at, &cell);
        table->words_left += table->awaits_text[i] = entry_kind(&cell, sheet->point) == ENTRY_TEXT;
    }
    return true;
}

/* A file would be read again, but the rows of a stream have been answered. */
static bool check_units(struct arriving_table *table, struct sheet *sheet,
                        const struct sheet_cell *cells, struct error *err)
{
    for (int64_t i = 0; table->words_left > 0 && i < table->header.span; i++) {
        if (!table->awaits_text[i] || entry_kind(&cells[i], sheet->point) != ENTRY_TEXT)
            continue;
        table->awaits_text[i] = false;
        if (--table->words_left > 0)
            continue;
        sheet_error(err, sheet, cells[i].start, i,
                    "the text '%s' shows that line %" PRId64
                    " is a row of values, but it was skipped as one of units",
                    sheet_excerpt(cells[i].start, cells[i].end).text, table->units_line);
        return error_hint(err, "without --stream that row is kept");
    }
    return true;
}

static bool take_top(struct arriving_table *table, struct arrival *arrival, struct error *err)
{
    enum { DOUBTFUL_ROWS = 3 }; /* a title, a header and a row that may still explain an error */
    const struct table_options *options = &table->request->table;
    struct sheet sheet = {table->name, arrival->text, arrival->text + arrival->size, arrival->text,
                          .point = options->point ? options->point : '.'};
    for (int64_t line = 0; line < options->skipped_lines && sheet.top < sheet.end; line++)
        sheet.top = sheet_next_line(sheet.top);
    int rows = count_rows(&sheet);
    char named = table_named_separator(table->request);
    arrival->used = arrival->is_last ? arrival->size : 0;
    if (rows == 0)
        return true;
    dialect_find_separator(&sheet, options->separator, named);
    if (!header_find(&sheet, options, named, &table->header, err))
        return !arrival->is_last && rows < DOUBTFUL_ROWS;
    bool is_stated = options->header == HEADER_NO;
    if (!is_stated && !arrival->is_last && rows < TOP_ROWS && !is_settled(&sheet, &table->header))
        return true;
    sheet.keeps_empty_rows = options->empty_rows == EMPTY_ROWS_NAN;
    table->dialect = sheet;
    table->is_known = true;
    arrival->used = (size_t)(table->header.body - arrival->text);
    return (!table->header.names || keep_names(table, &sheet, err)) &&
           (!table->header.units || note_units(table, &sheet, err));
}

/* The dtype that a file would have if this were its only cell. */
static enum dtype dtype_of(const struct table_entry *entry)
{
    uint64_t unused;
    return entry->kind == ENTRY_BOOL                ? DTYPE_BOOL
           : entry->kind == ENTRY_COMPLEX           ? DTYPE_C128
           : entry->kind != ENTRY_INTEGER           ? DTYPE_F64
           : entry_store(entry, DTYPE_I64, &unused) ? DTYPE_I64
                                                    : DTYPE_U64;
}

static bool store(const struct arriving_table *table, struct sheet *sheet,
                  const struct sheet_cell *cell, int64_t column, enum dtype dtype, void *element,
                  struct error *err)
{
    struct table_entry entry;
    entry_read(cell, sheet->point, &entry);
    bool changes = !table->request->has_dtype && dtype >= DTYPE_F16 &&
                   entry.kind == ENTRY_INTEGER &&
                   decimal_fate_of_integer(&entry.real.number) == DECIMAL_CHANGED;
    if (!changes && (entry_store(&entry, dtype, element) ||
                     (!table->request->has_dtype && entry.kind == ENTRY_REAL)))
        return true;
    sheet_error(err, sheet, cell->start, column, "'%s' is not a value of %s",
                sheet_excerpt(cell->start, cell->end).text, dtype_name(dtype));
    return entry.kind == ENTRY_INTEGER && !table->request->has_dtype &&
           error_hint(err, "to round it, give the input as -:f64");
}

static bool make_scalar(const struct arriving_table *table, struct sheet *sheet,
                        struct sheet_cell *cell, int64_t column, struct arena *arena,
                        struct data *data, struct error *err)
{
    static const struct shape scalar;
    struct table_entry entry;
    entry_read(cell, sheet->point, &entry);
    if (entry.kind == ENTRY_TEXT)
        strings_widen(sheet, cell);
    char *bytes = arena_alloc(arena, (size_t)(cell->end - cell->start) + DTYPE_MAX_SIZE, 1, err);
    if (!bytes)
        return false;
    if (entry.kind == ENTRY_TEXT) {
        size_t size = strings_copy(cell, bytes);
        bool is_guarded = *bytes == '\'' && strings_is_formula(bytes);
        return tree_string(arena, "a cell", bytes + is_guarded, size - is_guarded, data, err);
    }
    enum dtype dtype = table->request->has_dtype ? table->request->dtype : dtype_of(&entry);
    return store(table, sheet, cell, column, dtype, bytes, err)
               ? tree_tensor(arena, table->name, dtype, &scalar, bytes, data, err)
               : tree_refuse(arena, data, REFUSED_TYPE, err);
}

static bool make_record(const struct arriving_table *table, struct sheet *sheet,
                        struct sheet_cell *cells, struct arena *arena, struct data *row,
                        struct error *err)
{
    *row = (struct data){DATA_RECORD, .items = arena_alloc(arena, (size_t)table->header.span,
                                                           sizeof *row->items, err)};
    for (int64_t i = 0; row->items && i < table->header.span; i++) {
        if (table->is_unnamed[i] && cells[i].start == cells[i].end)
            continue;
        struct data *item = &row->items[row->count++];
        if ((*item = table->columns[i]).kind != DATA_UNUSABLE &&
            !make_scalar(table, sheet, &cells[i], i, arena, item, err))
            return false;
        item->key = table->columns[i].key;
    }
    return row->items != NULL;
}

static bool make_vector(const struct arriving_table *table, struct sheet *sheet,
                        struct sheet_cell *cells, struct arena *arena, struct data *row,
                        struct error *err)
{
    int64_t width = table->header.width;
    if (width == 1 && table->request->table.header == HEADER_NO)
        return make_scalar(table, sheet, cells, 0, arena, row, err);
    enum dtype dtype = DTYPE_BOOL;
    for (int64_t i = 0; i < width; i++) {
        struct table_entry entry;
        entry_read(&cells[i], sheet->point, &entry);
        if (entry.kind == ENTRY_TEXT)
            return sheet_error(err, sheet, cells[i].start, i,
                               "the row holds the text '%s', not a number",
                               sheet_excerpt(cells[i].start, cells[i].end).text);
        dtype = dtype_of(&entry) > dtype ? dtype_of(&entry) : dtype;
    }
    dtype = table->request->has_dtype ? table->request->dtype : dtype;
    char *elements = arena_alloc(arena, (size_t)width, dtype_size(dtype), err);
    for (int64_t i = 0; elements && i < width; i++)
        if (!store(table, sheet, &cells[i], i, dtype, elements + (size_t)i * dtype_size(dtype),
                   err))
            return false;
    return elements && tree_tensor(arena, table->name, dtype, &(struct shape){width > 1, {width}},
                                   elements, row, err);
}

/* Gives the header's span of cells, and the end of the row. */
static const char *cut_row(const struct arriving_table *table, struct sheet *sheet,
                           struct sheet_cell *cells, struct error *err)
{
    const struct header *header = &table->header;
    const char *at = sheet->start;
    int64_t count = 0, room = header->names ? header->span : header->width;
    for (struct sheet_cell cell = {0}; !cell.last; count++) {
        at = sheet_read_cell(sheet, at, &cell);
        if (cell.unclosed || (count >= room && cell.start < cell.end)) {
            sheet_error(err, sheet, cell.start, count,
                        cell.unclosed ? "the quote of '%s' is not closed"
                                      : "'%s' lies beyond the last column",
                        sheet_excerpt(cell.start, cell.end).text);
            return NULL;
        }
        if (count < room)
            cells[count] = cell;
    }
    if (count >= header->width)
        return at;
    sheet_error(err, sheet, sheet->start, count,
                "the row '%s' ends after %" PRId64 " of the %" PRId64 " columns",
                sheet_excerpt(sheet->start, at - 1).text, count, header->width);
    return NULL;
}

static bool pass_over(const struct arriving_table *table, struct sheet *sheet, const char *row,
                      struct error *err)
{
    const char *empty = sheet_find_empty_row(sheet, sheet->start, row);
    if (!empty || table->request->table.empty_rows == EMPTY_ROWS_SKIP)
        return true;
    return skipped_refuse_empty_row(sheet, empty, err);
}

bool arriving_take(struct arriving_table *table, struct arrival *arrival, struct arena *arena,
                   struct data *row, struct error *err)
{
    if (!table->is_known && !take_top(table, arrival, err))
        return false;
    if (!table->is_known || arrival->used > 0)
        return true;
    struct sheet sheet = table->dialect;
    sheet.start = sheet.top = arrival->text;
    sheet.end = arrival->text + arrival->size;
    sheet.counted = NULL;
    sheet.lines_before = arrival->lines_before;
    const char *at = sheet_find_row(&sheet, sheet.start, sheet.end);
    if (at > sheet.start) {
        arrival->used = (size_t)((at < sheet.end ? at : sheet.end) - sheet.start);
        return pass_over(table, &sheet, sheet.start + arrival->used, err);
    }
    if (!arrival->is_last && memchr(at, '"', arrival->size) && is_open(&sheet, at))
        return true;
    struct sheet_cell *cells =
        arena_alloc(arena, (size_t)table->header.span + 1, sizeof *cells, err);
    if (!cells || !(at = cut_row(table, &sheet, cells, err)) ||
        (sheet.separator == ';' && !table->request->table.point && sheet.point != ',' &&
         !dialect_find_point(&sheet, sheet.start, table->header.span, true, arena, err)))
        return false;
    if (!check_units(table, &sheet, cells, err))
        return false;
    table->dialect.point = sheet.point;
    arrival->used = (size_t)((at < sheet.end ? at : sheet.end) - sheet.start);
    arrival->has_row = true;
    struct input input = {table->name, *table->request, arena};
    return (table->columns ? make_record : make_vector)(table, &sheet, cells, arena, row, err) &&
           pick_requested(&input, false, row, err);
}
