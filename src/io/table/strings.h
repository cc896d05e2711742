/* Cells as text. */
#ifndef TENSQ_IO_TABLE_STRINGS_H
#define TENSQ_IO_TABLE_STRINGS_H

#include "base/swar.h"
#include "io/lexicon.h"
#include "io/table/sheet.h"

/* The separator or line end after a cell that is its text as it stands. NULL for any other cell. */
static inline const char *strings_find_plain_end(const char *at, char separator)
{
    if (*at == '"' || *at == '\'' || *at == ' ' || *at == '\t')
        return NULL;
    for (const char *end = at;; end += sizeof(uint64_t)) {
        uint64_t word = swar_load(end);
        uint64_t marks = swar_mark(word, separator) | swar_mark(word, '\n') |
                         swar_mark(word, '\r') | swar_mark(word, '#');
        if (!marks)
            continue;
        end += swar_first(marks);
        return *end == '#' || (end > at && (end[-1] == ' ' || end[-1] == '\t')) ? NULL : end;
    }
}

/* Takes in what was left out of a cell in case it was a number. */
void strings_widen(const struct sheet *sheet, struct sheet_cell *cell);

/* Writes a cell's text and a NUL, for which the cell's size and one more is room. Returns the size.
 */
size_t strings_copy(const struct sheet_cell *cell, char *to);

/* Adds any cell to a lexicon. Any thread may call it. */
int32_t strings_take_cell(const struct sheet *sheet, struct lexicon *lexicon,
                          struct sheet_cell *cell, struct budget *budget);

/* Whether a cell of text is written with an apostrophe, as entry_is_formula says of a name. A
 * negative number or a dash among text is none. */
bool strings_is_formula(const char *text);

#endif
