/* Telling from a table's text how it is punctuated. */
#include "io/table/dialect.h"

#include "base/sizes.h"
#include "io/table/entry.h"

enum { SAMPLE_LINES = 200, SAMPLE_SIZE = 1 << 20, SAMPLE_LINES_LEAST = 3, SAMPLE_CELLS = 64 };

/* In the order that breaks a tie. */
static const char marks[] = {'\t', ';', ','};

struct sample {
    int count;
    int first_gap; /* the first line with a blank row above it, as under a title; or 0 */
    struct line {
        const char *start;
        bool has[COUNT_OF(marks)]; /* outside quotes */
    } lines[SAMPLE_LINES];
};

/* What a separator makes of the start of a line. */
struct trial {
    int64_t cells, values, value_bytes;
};

static const char *note_marks(const struct sheet *sheet, const char *at, struct line *line)
{
    for (line->start = at; !sheet_ends_line(*(at += strcspn(at, "\t;,\"\r\n"))); at++) {
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            line->has[i] |= *at == marks[i] && *at != sheet->point;
        if (*at == '"' && (at == line->start || strchr("\t;, ", at[-1]))) {
            const char *close = sheet_find_closing_quote(sheet, at);
            at = close && strchr("\t;, \r\n", close[1]) ? close : at;
        }
    }
    return sheet_next_line(at);
}

static void take_sample(const struct sheet *sheet, struct sample *sample)
{
    const char *at = sheet_find_row(sheet, sheet->top, sheet->end), *first = at;
    while (at < sheet->end && sample->count < SAMPLE_LINES &&
           (at - first < SAMPLE_SIZE || sample->count < SAMPLE_LINES_LEAST)) {
        const char *next = note_marks(sheet, at, &sample->lines[sample->count++]);
        at = sheet_find_row(sheet, next, sheet->end);
        if (at != next && !sample->first_gap)
            sample->first_gap = sample->count;
    }
}

static struct trial try_separator(struct sheet sheet, const char *at, char separator)
{
    struct trial trial = {0};
    sheet.separator = separator;
    for (struct sheet_cell cell = {0}; !cell.last && trial.cells < SAMPLE_CELLS;) {
        at = sheet_read_cell(&sheet, at, &cell);
        trial.cells += cell.end > cell.start;
        if (entry_kind(&cell, '.') < ENTRY_EMPTY ||
            (separator != ',' &&
             (entry_kind(&cell, ',') < ENTRY_EMPTY || entry_is_grouped(&cell, '.')))) {
            trial.values++;
            trial.value_bytes += cell.end - cell.start;
        }
    }
    return trial;
}

/* The separator is in every line from the header on; a decimal comma or a comma in a title is not.
 * If two are, the better one leaves more of the text in numbers. Returns -1 if there is none. */
static int choose_mark(const struct sheet *sheet, const struct sample *sample, char named)
{
    int best = -1, best_run = 0;
    int64_t best_bytes = 0;
    for (int mark = 0; mark < (int)COUNT_OF(marks); mark++) {
        int longest = 0;
        int64_t bytes = 0;
        for (int i = 0, run = 0; i < sample->count; i++) {
            run = sample->lines[i].has[mark] ? (i == sample->first_gap ? 0 : run) + 1 : 0;
            longest = run > longest ? run : longest;
            if (run > 0)
                bytes += try_separator(*sheet, sample->lines[i].start, marks[mark]).value_bytes;
        }
        bool wins_tie = bytes > best_bytes || (bytes == best_bytes && marks[mark] == named);
        if (longest > best_run || (longest == best_run && longest > 0 && wins_tie)) {
            best = mark;
            best_run = longest;
            best_bytes = bytes;
        }
    }
    return best;
}

/* Whether tabs only indent the lines, or line up numbers that spaces also separate. */
static bool tabs_are_spaces(const struct sheet *sheet, const struct sample *sample)
{
    bool all_indented = true;
    for (int i = 0; i < sample->count; i++) {
        const char *line = sample->lines[i].start;
        struct trial tabs = try_separator(*sheet, line, '\t');
        struct trial spaces = try_separator(*sheet, line, SHEET_SPACES);
        if (spaces.values == spaces.cells && tabs.values < tabs.cells)
            return true;
        all_indented &= *line == '\t';
    }
    return all_indented && sample->count > 1;
}

/* Whether one name stands above such lines as "Room 12". R would have put a row's name in quotes.
 */
static bool holds_phrases(const struct sheet *sheet, const struct sample *sample)
{
    struct sheet spaced = *sheet;
    struct sheet_cell cell;
    spaced.separator = SHEET_SPACES;
    if (sample->count < 2 || sample->first_gap == 1 ||
        try_separator(*sheet, sample->lines[0].start, SHEET_SPACES).cells != 1)
        return false;
    sheet_read_cell(&spaced, sample->lines[1].start, &cell);
    return !cell.quoted && entry_kind(&cell, '.') == ENTRY_TEXT &&
           try_separator(*sheet, sample->lines[1].start, SHEET_SPACES).values > 0;
}

static void read_separator_line(struct sheet *sheet)
{
    size_t length = strlen("sep=");
    const char *at = sheet->top + length;
    if (strncmp(sheet->top, "sep=", length) != 0 || !*at || !strchr("\t;,|", *at) ||
        !sheet_ends_line(at[1]))
        return;
    sheet->separator = *at;
    sheet->top = sheet_next_line(at);
}

void dialect_find_separator(struct sheet *sheet, char stated, char named)
{
    read_separator_line(sheet);
    sheet->separator = stated ? stated : sheet->separator;
    if (sheet->separator) {
        sheet->is_column = !memchr(sheet->top, sheet->separator, (size_t)(sheet->end - sheet->top));
        return;
    }
    struct sample sample = {0};
    char usual = sheet->point == ',' ? ';' : ',';
    sheet->separator = named && named != sheet->point ? named : usual;
    take_sample(sheet, &sample);
    int mark = choose_mark(sheet, &sample, named), marked = 0, spaced = 0;
    if (mark >= 0)
        sheet->separator = marks[mark];
    /* The later half is clear of titles. */
    int later = sample.count - sample.count / 2;
    for (int i = sample.count / 2; i < sample.count; i++) {
        struct trial spaces = try_separator(*sheet, sample.lines[i].start, SHEET_SPACES);
        /* A mark that sets no value apart is only part of some text between spaces. */
        marked += mark >= 0 && sample.lines[i].has[mark] &&
                  (named || spaces.values < 2 ||
                   try_separator(*sheet, sample.lines[i].start, marks[mark]).values > 0);
        spaced += spaces.cells > 1 && spaces.values > 0;
    }
    if (marked > 0 && 2 * marked >= later) {
        if (sheet->separator == '\t' && !named && tabs_are_spaces(sheet, &sample))
            sheet->separator = SHEET_SPACES;
    } else if (spaced > 0 && 2 * spaced >= later && !(named && holds_phrases(sheet, &sample))) {
        sheet->separator = SHEET_SPACES;
    } else {
        sheet->is_column = true;
    }
}

/* What the cells so far say of the decimal mark. 1,234 and 1.234 are sure signs of neither. */
struct evidence {
    bool sure_comma, sure_point, comma;
    bool grouped_by_points; /* as in 1.234.567 */

    /* A number such as 1.234: the first, or the first with an integer in its column. */
    struct sheet_cell doubt;
    int64_t doubt_column;
    bool beside_integer;
};

struct column_evidence {
    struct sheet_cell doubt;
    bool has_integer;
};

static void weigh_cell(const struct sheet_cell *cell, struct column_evidence *column,
                       struct evidence *evidence)
{
    size_t size = (size_t)(cell->end - cell->start);
    bool has_comma = memchr(cell->start, ',', size), has_point = memchr(cell->start, '.', size);
    char mark = has_comma ? ',' : '.';
    enum entry_kind kind = entry_kind(cell, mark);
    if (kind == ENTRY_TEXT) {
        evidence->grouped_by_points |= entry_is_grouped(cell, '.');
    } else if (has_comma) {
        evidence->comma = true;
        evidence->sure_comma |= !entry_is_grouped(cell, mark);
    } else if (!has_point) {
        column->has_integer |= kind == ENTRY_INTEGER;
    } else if (!entry_is_grouped(cell, mark)) {
        evidence->sure_point = true;
    } else if (!column->doubt.start) {
        column->doubt = *cell;
    }
}

static void weigh_row(const struct sheet *sheet, const char **at, struct column_evidence *columns,
                      int64_t width, struct evidence *evidence)
{
    struct sheet_cell cell = {0};
    for (int64_t i = 0; !cell.last; i++) {
        *at = sheet_read_cell(sheet, *at, &cell);
        if (i >= width)
            continue;
        weigh_cell(&cell, &columns[i], evidence);
        if (columns[i].doubt.start && !evidence->beside_integer &&
            (columns[i].has_integer || !evidence->doubt.start)) {
            evidence->doubt = columns[i].doubt;
            evidence->doubt_column = i;
            evidence->beside_integer = columns[i].has_integer;
        }
    }
}

bool dialect_find_point(struct sheet *sheet, const char *at, int64_t width, bool trust_points,
                        struct arena *scratch, struct error *err)
{
    size_t size = (size_t)(sheet->end - at);
    if (!memchr(at, ',', size) && !memchr(at, '.', size))
        return true;
    struct evidence evidence = {0};
    struct column_evidence *columns = arena_alloc(scratch, (size_t)width, sizeof *columns, err);
    if (!columns)
        return false;
    /* A point may belong to a label such as 1.2, so it does not end the search at once. */
    for (int64_t row = 0; !evidence.sure_comma && (row < SAMPLE_LINES || !evidence.sure_point) &&
                          (at = sheet_find_row(sheet, at, sheet->end)) < sheet->end;
         row++)
        weigh_row(sheet, &at, columns, width, &evidence);
    if (evidence.sure_comma || (evidence.comma && !evidence.sure_point))
        sheet->point = ',';
    if (sheet->point == ',' || evidence.sure_point || trust_points || !evidence.doubt.start ||
        !(evidence.beside_integer || evidence.grouped_by_points))
        return true;
    sheet_error(err, sheet, evidence.doubt.start, evidence.doubt_column,
                "in a file separated by ';', the point of '%s' may separate thousands",
                sheet_excerpt(evidence.doubt.start, evidence.doubt.end).text);
    return error_hint(err, "if it is a decimal point, add --decimal . or :f64 to the input; a "
                           "thousands separator is never read");
}
