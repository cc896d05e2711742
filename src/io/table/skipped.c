/* Rows of separators alone, and comments that look like rows. */
#include "io/table/skipped.h"

#include <inttypes.h>

#include "io/table/entry.h"

bool skipped_refuse_empty_row(struct sheet *sheet, const char *row, struct error *err)
{
    sheet_error(err, sheet, row, 0,
                "the row holds only separators, and could be a spacer or missing values");
    return error_hint(err, "add --empty-rows nan if it is a row of missing values, or "
                           "--empty-rows skip if it is a spacer");
}

/* A spreadsheet writes one for a row with nothing in it, and pandas for a row of NaN. */
static bool check_empty_rows(struct table_body *body, struct error *err)
{
    struct input *input = body->input;
    struct sheet *sheet = body->sheet;
    if (!body->empty_row || input->request.table.empty_rows == EMPTY_ROWS_SKIP)
        return true;
    if (input->request.is_checked ||
        sheet_find_row(sheet, body->empty_row, sheet->end) < sheet->end)
        return skipped_refuse_empty_row(sheet, body->empty_row, err);
    struct error note;
    error_set(
        &note,
        "%s: the rows from line %" PRId64 " on hold only separators, and are skipped; "
        "--empty-rows nan reads them as missing values, and --empty-rows skip drops this note",
        sheet->name, sheet_line(sheet, body->empty_row));
    return (input->note = arena_copy(input->arena, note.message, strlen(note.message), err)) !=
           NULL;
}

/* Where the first column holds text, "#7,1.5" is as likely a row as a comment. Elsewhere that is so
 * of a word in capitals before values, which may be a spreadsheet's error. */
static bool may_be_row(const struct table_body *body, const char *at, bool has_labels,
                       struct sheet_cell *first)
{
    int64_t cells = 1, values = 0;
    if (at[0] != '#' || strchr(" \t,;\r\n", at[1]))
        return false;
    at = sheet_read_cell(body->sheet, at, first);
    for (struct sheet_cell cell = *first; !cell.last; cells++) {
        at = sheet_read_cell(body->sheet, at, &cell);
        values += entry_kind(&cell, body->sheet->point) < ENTRY_EMPTY;
    }
    return cells >= body->width && cells <= body->header->span &&
           ((has_labels && first->start[1] != '#') ||
            (values > 0 && body->sheet->separator != SHEET_SPACES &&
             sheet_may_be_formula_error(first)));
}

static bool check_comments(struct table_body *body, struct error *err)
{
    struct sheet *sheet = body->sheet;
    const char *at = body->header->body;
    if (body->width < 2 || !body->has_comment)
        return true;
    struct sheet_cell cell = {0};
    if (body->rows > 0)
        sheet_read_cell(sheet, sheet_find_row(sheet, at, sheet->end), &cell);
    bool has_labels =
        body->header->names && (body->rows == 0 || entry_kind(&cell, sheet->point) == ENTRY_TEXT);
    while (at < sheet->end) {
        const char *row = sheet_find_row(sheet, at, sheet->end);
        for (; at < row; at = sheet_next_line(at)) {
            if (!may_be_row(body, at, has_labels, &cell))
                continue;
            sheet_error(err, sheet, at, 0, "'%s' could begin a row or a comment",
                        sheet_excerpt(cell.start, cell.end).text);
            return error_hint(err, "pipe the file through grep -v '^#' if such lines are comments, "
                                   "or through sed 's/^#/_/' if they are rows");
        }
        at = row < sheet->end ? sheet_skip_row(sheet, row) : row;
    }
    return true;
}

bool skipped_check(struct table_body *body, struct error *err)
{
    return check_empty_rows(body, err) && check_comments(body, err);
}
