/* Parsing the values of a table. Every block knows its first row, so it stores straight into the
 * result. The dtypes are guessed from the first cells; if a later one needs more, all is parsed
 * again, so nothing is ever converted twice and the outcome does not depend on the threads. */
#include "io/table/body.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/sizes.h"
#include "io/blocks.h"
#include "io/request.h"
#include "io/table/entry.h"
#include "io/table/rows.h"
#include "io/table/strings.h"

enum { GUESS_CELLS = 4096 };

static const enum dtype rung_dtypes[] = {
    [RUNG_BOOL] = DTYPE_BOOL,     [RUNG_I64] = DTYPE_I64, [RUNG_U64] = DTYPE_U64,
    [RUNG_OVERSIZED] = DTYPE_U64, [RUNG_F64] = DTYPE_F64, [RUNG_C128] = DTYPE_C128,
};

/* What stopped a block. `at` is NULL for text in a matrix, which its series records. */
struct flaw {
    enum { FLAW_SHORT, FLAW_LONG, FLAW_QUOTE } kind;
    const char *at, *end;
    int64_t column;
};

struct parse {
    struct table_body *body;
    const struct input_request *request;
    bool is_matrix;
    int64_t series_count;
    struct rows rows;
    struct flaw *flaws; /* one for each block */
    struct buffer elements;

    pthread_mutex_t lock;  /* for sightings, rungs and `reach` */
    _Atomic int64_t reach; /* of the cells that are not empty */
};

static bool comes_first(const struct sighting *sighting, const char *at)
{
    const char *known = sighting->at;
    return !known || at < known;
}

static void note(struct parse *parse, struct sighting *sighting, const char *at, int64_t column)
{
    if (!comes_first(sighting, at))
        return;
    pthread_mutex_lock(&parse->lock);
    if (comes_first(sighting, at)) {
        sighting->at = at;
        sighting->column = column;
    }
    pthread_mutex_unlock(&parse->lock);
}

/* Without the test, threads would take the line of the cache from one another. */
static void set_once(atomic_bool *flag)
{
    if (!*flag)
        *flag = true;
}

static enum rung rung_of(const struct table_entry *entry, enum rung tried)
{
    if (entry->kind != ENTRY_INTEGER)
        return entry->kind == ENTRY_BOOL      ? RUNG_BOOL
               : entry->kind == ENTRY_COMPLEX ? RUNG_C128
                                              : RUNG_F64;
    uint64_t unused;
    if (rung_dtypes[tried] != DTYPE_U64 && entry_store(entry, DTYPE_I64, &unused))
        return RUNG_I64;
    return entry_store(entry, DTYPE_U64, &unused) ? RUNG_U64 : RUNG_OVERSIZED;
}

/* Returns whether the series, as it is being parsed, takes the entry. */
static bool widen_for(struct parse *parse, struct table_series *series,
                      const struct table_entry *entry, const char *at, int64_t column)
{
    if (entry->is_absent) {
        set_once(&series->has_absent);
        return series->rung >= RUNG_F64;
    }
    enum rung rung = rung_of(entry, series->rung);
    enum decimal_fate fate =
        entry->kind == ENTRY_INTEGER ? decimal_fate_of_integer(&entry->real.number) : DECIMAL_EXACT;
    if (fate != DECIMAL_EXACT)
        set_once(&series->has_inexact);
    if (fate == DECIMAL_CHANGED)
        note(parse, &series->changed, at, column);
    if (rung == RUNG_OVERSIZED)
        note(parse, &series->oversized, at, column);
    if (rung > series->needed) {
        pthread_mutex_lock(&parse->lock);
        series->needed = rung > series->needed ? rung : series->needed;
        pthread_mutex_unlock(&parse->lock);
    }
    return rung <= series->rung;
}

static void leave_out(const struct table_series *series, int64_t index, char *element)
{
    series->present[index] = false;
    memset(element, 0, sizeof(uint64_t));
}

/* For any cell, which begins at `at`. A series without elements is only examined. */
static void take_cell(struct parse *parse, struct table_series *series,
                      const struct sheet_cell *cell, const char *at, int64_t column, int64_t index)
{
    if (series->is_skipped || series->lexicon || !comes_first(&series->refused, at))
        return;
    struct table_entry entry;
    entry_read(cell, parse->body->sheet->point, &entry);
    entry.real.number.saturates = entry.imaginary.number.saturates = series->saturates;
    if (series->is_unnamed && entry.kind != ENTRY_EMPTY)
        set_once(&series->is_filled);
    _Alignas(DTYPE_MAX_SIZE) char spare[DTYPE_MAX_SIZE];
    char *element =
        series->elements ? series->elements + (size_t)index * dtype_size(series->dtype) : spare;
    if (entry.kind == ENTRY_TEXT) {
        note(parse, &series->refused, at, column);
    } else if (!series->is_stated) {
        if (widen_for(parse, series, &entry, at, column))
            entry_store(&entry, series->dtype, element);
        else if (entry.is_absent && series->present)
            leave_out(series, index, element);
    } else if (!entry_store(&entry, series->dtype, element)) {
        bool is_stored = series->dtype >= DTYPE_F16 &&
                         (entry.kind != ENTRY_COMPLEX || dtype_is_complex(series->dtype));
        if (is_stored && parse->request->allows_overflow)
            set_once(&parse->body->has_overflowed);
        else
            note(parse, &series->refused, at, column);
    }
}

/* For a plain number that a separator or a line end follows. Returns that, or NULL if the cell
 * needs take_cell. In the two usual dtypes the number never leaves the registers. */
SCALAR_INLINE const char *take_number(const struct table_series *series, const char *at,
                                      char separator, char point, int64_t index)
{
    struct decimal number;
    enum dtype dtype = series->quick;
    const char *end = dtype == DTYPE_COUNT ? NULL : decimal_scan_loose(at, point, &number);
    if (!end || (*end != separator && !sheet_ends_line(*end)))
        return NULL;
    if (dtype == DTYPE_F64) {
        number.saturates = series->saturates;
        double value = ((double *)series->elements)[index] = decimal_to_f64(&number);
        /* Only a large number can be infinite, or an integer that has been rounded. */
        return fabs(value) < 0x1p53 || (!number.plain_integer && fabs(value) < INFINITY) ? end
                                                                                         : NULL;
    }
    if (dtype != DTYPE_I64) {
        struct decimal copy = number;
        char *element = series->elements + (size_t)index * dtype_size(dtype);
        bool is_plain = series->is_stated || !decimal_is_large_integer(&copy);
        return is_plain && decimal_store(&copy, dtype, element) ? end : NULL;
    }
    /* The first that float64 may not hold has to be looked at. */
    if (!number.plain_integer || number.too_many_digits || number.digits > INT64_MAX ||
        (decimal_is_large_integer(&number) && !series->is_stated && !series->has_inexact))
        return NULL;
    uint64_t flip = -(uint64_t)number.negative;
    ((uint64_t *)series->elements)[index] = (number.digits ^ flip) - flip;
    return end;
}

/* The same for a cell of text, or one that is skipped, that has nothing special in it. */
SCALAR_INLINE const char *take_string(const struct table_series *series, const char *at,
                                      char separator, int64_t index)
{
    const char *end = strings_find_plain_end(at, separator);
    if (end && series->lexicon)
        ((int32_t *)series->elements)[index] = lexicon_add(series->lexicon, at, (size_t)(end - at));
    return end;
}

/* Takes cells of float64 for as long as they have nothing special in them, and returns their
 * number. The row has `most` left. This is not inlined, so that it has all the registers. */
__attribute__((noinline)) static int64_t take_floats(const struct table_series *series,
                                                     int64_t step, const char **start,
                                                     char separator, char point, int64_t index,
                                                     int64_t most)
{
    const char *at = *start;
    int64_t left = most;
    for (; left > 0 && series->quick == DTYPE_F64; left--, series += step, index += !step) {
        struct decimal number;
        const char *end = decimal_scan_loose(at, point, &number);
        if (!end)
            break;
        end += left == 1 && *end == '\r';
        if (*end != (left > 1 ? separator : '\n') || decimal_is_large_integer(&number) ||
            !decimal_try_f64(&number, (double *)series->elements + index))
            break;
        at = end + 1;
    }
    *start = at;
    return most - left;
}

/* Cells past the width must be empty, unless the first row has an empty one there: then that was
 * no trailing separator, and the table is wider than it seemed. */
static const char *finish_row(struct parse *parse, const char *at, struct flaw *flaw)
{
    const struct table_body *body = parse->body;
    struct sheet_cell cell = {0};
    for (int64_t column = body->width; !cell.last; column++) {
        at = sheet_read_cell(body->sheet, at, &cell);
        if (cell.start == cell.end)
            continue;
        if (column >= body->header->span) {
            *flaw = (struct flaw){FLAW_LONG, cell.start, cell.end, column};
            return NULL;
        }
        pthread_mutex_lock(&parse->lock);
        parse->reach = size_max(parse->reach, column + 1);
        pthread_mutex_unlock(&parse->lock);
    }
    return at;
}

/* As sheet_read_cell, for a cell that take_number has left. NULL if the block must stop. */
static const char *take_any(struct parse *parse, const char *at, int64_t column, int64_t index,
                            bool *last, struct flaw *flaw)
{
    struct table_series *series = &parse->body->series[parse->is_matrix ? 0 : column];
    struct sheet_cell cell;
    const char *next = sheet_read_cell(parse->body->sheet, at, &cell);
    *last = cell.last;
    if (cell.unclosed) {
        *flaw = (struct flaw){FLAW_QUOTE, cell.start, cell.end, column};
        return NULL;
    }
    if (series->lexicon && series->elements) {
        ((int32_t *)series->elements)[index] =
            strings_take_cell(parse->body->sheet, series->lexicon, &cell, parse->elements.budget);
        return next;
    }
    take_cell(parse, series, &cell, at, column, index);
    return parse->is_matrix && !series->lexicon && series->refused.at == at ? NULL : next;
}

/* Returns the start of the next line, or NULL if the block must stop. */
SCALAR_INLINE const char *parse_row(struct parse *parse, const char *start, int64_t row,
                                    char separator, char point, struct flaw *flaw)
{
    const int64_t width = parse->body->width, step = !parse->is_matrix;
    const struct table_series *series = parse->body->series;
    const char *at = start;
    int64_t column = 0, index = step ? row : row * width;
    bool last = false;
    for (; column < width && !last; column++, series += step, index += !step) {
        if (series->quick == DTYPE_F64 && separator != SHEET_SPACES) {
            int64_t taken = take_floats(series, step, &at, separator, point, index, width - column);
            if ((column += taken) == width)
                return at;
            series += taken * step;
            index += taken * !step;
        }
        if (*at == ' ' && !series->takes_strings)
            at = sheet_skip_blanks(separator, at);
        const char *end = series->takes_strings ? take_string(series, at, separator, index)
                                                : take_number(series, at, separator, point, index);
        /* Of a run of spaces the last is the separator, unless the row or its values end there. */
        if (end && *end == ' ') {
            end = sheet_skip_blanks(SHEET_SPACES, end);
            end = *end == '#' ? NULL : end - !sheet_ends_line(*end);
        }
        if (end) {
            last = sheet_ends_line(*end);
            at = end + 1 + (end[0] == '\r' && end[1] == '\n');
            continue;
        }
        bool is_last;
        if (!(at = take_any(parse, at, column, index, &is_last, flaw)))
            return NULL;
        last = is_last;
    }
    if (column == width)
        return last ? at : finish_row(parse, at, flaw);
    *flaw = (struct flaw){FLAW_SHORT, start, start + strcspn(start, "\r\n"), column};
    return NULL;
}

static bool parse_block(void *context, int64_t number)
{
    struct parse *parse = context;
    const struct sheet *sheet = parse->body->sheet;
    const struct row_block block = parse->rows.blocks[number];
    const char separator = sheet->separator, point = sheet->point, *at = block.start;
    for (int64_t row = block.first; at && row < block.first + block.count; row++) {
        if (!sheet_opens_row(separator, *at))
            at = sheet_find_row(sheet, at, block.end);
        /* Only a file that has changed since it was counted has too few rows. */
        at = at < sheet->end ? parse_row(parse, at, row, separator, point, &parse->flaws[number])
                             : NULL;
    }
    return at != NULL;
}

static const char *hint_at_marks(const struct sheet *sheet)
{
    return sheet->separator == ',' ? "--decimal , says that commas are no separators"
                                   : "--sep CHAR names another separator";
}

static bool report_flaw(struct table_body *body, const struct flaw *flaw, struct error *err)
{
    struct sheet_excerpt found = sheet_excerpt(flaw->at, flaw->end);
    const char *model = body->header->names ? "the header" : "the first row";
    if (flaw->kind == FLAW_QUOTE) {
        sheet_error(err, body->sheet, flaw->at, flaw->column, "the quote of '%s' is not closed",
                    found.text);
        return error_hint(err, "a cell in quotes ends with one, and a quote within it is doubled");
    }
    if (flaw->kind == FLAW_SHORT) {
        sheet_error(err, body->sheet, flaw->at, flaw->column,
                    "the row '%s' ends after %" PRId64 " of the %" PRId64 " columns of %s",
                    found.text, flaw->column, body->width, model);
        return error_hint(err,
                          "%s; --skip N passes over a title, a pipe through head over a footer, "
                          "and lists of unequal length need JSON",
                          hint_at_marks(body->sheet));
    }
    sheet_error(err, body->sheet, flaw->at, flaw->column,
                "'%s' lies beyond column %" PRId64 ", where %s ends", found.text, flaw->column,
                model);
    return error_hint(err,
                      "%s; --skip N passes over a title, and --header allows row names as R "
                      "writes them; a separator within text or between thousands needs quotes",
                      hint_at_marks(body->sheet));
}

static void guess_dtypes(struct parse *parse)
{
    const struct table_body *body = parse->body;
    const char *at = body->header->body;
    struct sheet_cell cell = {.last = true};
    for (int64_t i = 0, column = 0; i < size_max(GUESS_CELLS, parse->series_count); i++, column++) {
        if (cell.last) {
            column = 0;
            if ((at = sheet_find_row(body->sheet, at, body->sheet->end)) >= body->sheet->end)
                break;
        }
        const char *start = at;
        at = sheet_read_cell(body->sheet, at, &cell);
        struct table_series *series = &body->series[parse->is_matrix ? 0 : column];
        /* A matrix meets its text in order, so that an earlier row of the wrong length is named. */
        if (parse->is_matrix && entry_kind(&cell, body->sheet->point) == ENTRY_TEXT)
            break;
        if (column < body->width && !(parse->is_matrix && series->is_stated))
            take_cell(parse, series, &cell, start, column, 0);
    }
}

static bool is_kept(const struct table_series *series)
{
    return !series->is_skipped && (!series->refused.at || series->lexicon);
}

/* Whether the series has turned out to be of text. Without a header, text is likelier a fault. */
static bool turns_to_text(const struct parse *parse, const struct table_series *series)
{
    struct sheet_cell cell;
    if (!series->refused.at || series->lexicon ||
        (parse->is_matrix && parse->request->table.header != HEADER_NO))
        return false;
    sheet_read_cell(parse->body->sheet, series->refused.at, &cell);
    return entry_kind(&cell, parse->body->sheet->point) == ENTRY_TEXT;
}

static bool begin_text(const struct table_body *body, struct table_series *series,
                       struct error *err)
{
    const struct input *input = body->input;
    const char *name = series->key
                           ? arena_print(input->arena, err, "%s#%s", input->name, series->key)
                           : input->name;
    series->dtype = DTYPE_I32;
    return name && (series->lexicon = lexicon_create(input->arena, name, err));
}

/* An absent cell makes floats of the rest, unless they are integers that would suffer. */
static enum rung rung_for(const struct table_series *series)
{
    enum rung needed = series->needed;
    bool keeps_integers = series->has_inexact && needed <= RUNG_U64;
    return series->has_absent && needed < RUNG_F64 && !keeps_integers ? RUNG_F64 : needed;
}

static bool has_gaps(const struct table_series *series)
{
    return !series->lexicon && series->has_absent && rung_for(series) < RUNG_F64;
}

static size_t cell_count(const struct parse *parse)
{
    return (size_t)(parse->body->rows * (parse->is_matrix ? parse->body->width : 1));
}

/* With any truths of presence, which follow the elements. */
static size_t series_size(const struct parse *parse, const struct table_series *series)
{
    size_t each = is_kept(series) ? dtype_size(series->dtype) + has_gaps(series) : 0;
    return (size_t)size_divide_up((int64_t)(cell_count(parse) * each), BUDGET_ALIGNMENT) *
           BUDGET_ALIGNMENT;
}

/* Gives each series the dtype that it is known to need, and room. */
static bool prepare_pass(struct parse *parse, struct error *err)
{
    struct table_body *body = parse->body;
    int64_t count = parse->is_matrix ? 1 : body->width;
    /* Each cell takes a byte, so with fewer bytes some row is short, and need only be found. */
    bool is_possible = body->rows <= (body->sheet->end - body->header->body) / body->width;
    size_t size = 0;
    for (struct table_series *series = body->series; series < body->series + count; series++) {
        series->rung = body->rows > 0 ? rung_for(series) : RUNG_F64;
        if (turns_to_text(parse, series) && !begin_text(body, series, err))
            return false;
        if (!series->is_stated && !series->lexicon)
            series->dtype = rung_dtypes[series->rung];
        size += is_possible ? series_size(parse, series) : 0;
    }
    buffer_free(&parse->elements);
    if (!buffer_reserve(&parse->elements, size, err))
        return false;
    char *room = parse->elements.bytes;
    for (struct table_series *series = body->series; series < body->series + count; series++) {
        bool takes_any_form = series->is_stated || series->rung >= RUNG_F64;
        /* The quick way would not note that a column without a name has a cell, nor stop at a
         * separator that is the decimal mark too. */
        bool needs_look = (series->is_unnamed && !series->is_filled) ||
                          body->sheet->separator == body->sheet->point;
        series->elements = is_possible && is_kept(series) ? room : NULL;
        series->present = series->elements && has_gaps(series)
                              ? memset(room + cell_count(parse) * dtype_size(series->dtype), true,
                                       cell_count(parse))
                              : NULL;
        series->saturates = request_saturates(parse->request);
        series->takes_strings = (series->is_skipped || (series->lexicon && series->elements)) &&
                                body->sheet->separator != SHEET_SPACES;
        series->quick = series->elements && !series->lexicon && !needs_look &&
                                (takes_any_form || series->rung == RUNG_I64)
                            ? series->dtype
                            : DTYPE_COUNT;
        room += is_possible ? series_size(parse, series) : 0;
    }
    return true;
}

static bool needs_another_pass(struct parse *parse)
{
    struct table_body *body = parse->body;
    bool needed = parse->reach > body->width;
    for (int64_t i = 0; i < (parse->is_matrix ? 1 : body->width) && body->rows > 0; i++) {
        const struct table_series *series = &body->series[i];
        needed |=
            turns_to_text(parse, series) ||
            (is_kept(series) && !series->lexicon &&
             (rung_for(series) != series->rung || has_gaps(series) != (series->present != NULL)));
    }
    body->width = size_max(body->width, parse->reach);
    return needed;
}

static bool run_passes(struct parse *parse, struct error *err)
{
    struct table_body *body = parse->body;
    int64_t count = parse->rows.block_count;
    do {
        if (!prepare_pass(parse, err))
            return false;
        int64_t stopped = blocks_run(count, body->input->threads, parse_block, parse);
        if (stopped < count && parse->flaws[stopped].at)
            return report_flaw(body, &parse->flaws[stopped], err);
        if (stopped < count && !(parse->is_matrix && body->series->refused.at))
            return error_set(err, "%s: changed while it was being read", body->input->name);
        if (stopped < count && !turns_to_text(parse, body->series))
            return true;
    } while (needs_another_pass(parse));
    return true;
}

bool body_parse(struct table_body *body, struct error *err)
{
    const struct header *header = body->header;
    struct parse parse = {
        .body = body,
        .request = &body->input->request,
        .is_matrix = !header->names,
        .series_count = header->names ? header->span : 1,
        .elements = {body->input->arena->budget, .pager = body->input->pager},
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    if (!rows_cut(body->sheet, header->body, body->input->threads, body->scratch, &parse.rows, err))
        return false;
    parse.flaws =
        arena_alloc(body->scratch, (size_t)parse.rows.block_count, sizeof *parse.flaws, err);
    if (!parse.flaws)
        return false;
    body->rows = parse.rows.count;
    body->width = header->width;
    body->empty_row = parse.rows.empty_row;
    body->has_comment = parse.rows.has_comment;
    /* An index is no part of the values, and keeps a dtype of its own. */
    for (int64_t i = header->has_index; parse.request->has_dtype && i < parse.series_count; i++) {
        body->series[i].is_stated = true;
        body->series[i].dtype = parse.request->dtype;
    }
    guess_dtypes(&parse);
    if (run_passes(&parse, err))
        return buffer_take(&parse.elements, body->input->arena, err) != NULL;
    buffer_free(&parse.elements);
    return false;
}
