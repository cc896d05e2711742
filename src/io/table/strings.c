/* Undoing the quoting of cells. */
#include "io/table/strings.h"

#include "io/table/entry.h"

enum { SHORT_CELL_SIZE = 1024 };

size_t strings_copy(const struct sheet_cell *cell, char *to)
{
    size_t size = 0;
    for (const char *at = cell->start; at < cell->end; at++) {
        to[size++] = *at;
        at += cell->quoted && *at == '"';
    }
    to[size] = '\0';
    return size;
}

bool strings_is_formula(const char *text)
{
    const char *bare = text + strspn(text, "' ");
    if (*bare != '-')
        return entry_is_formula(text);
    bare += 1 + strspn(bare + 1, "0123456789.");
    if (*bare == 'e' || *bare == 'E')
        bare +=
            1 + strspn(bare + 1, "+-") + strspn(bare + 1 + strspn(bare + 1, "+-"), "0123456789");
    return *bare != '\0';
}

void strings_widen(const struct sheet *sheet, struct sheet_cell *cell)
{
    if (cell->quoted || sheet->separator == SHEET_SPACES)
        return;
    const char *at = sheet_skip_blanks(sheet->separator, cell->end);
    /* After a number "#4" is a comment, but among text it is the rest of "12 #4". */
    for (bool has_comment = cell->last && *at == '#'; has_comment && !sheet_ends_line(*at); at++)
        cell->end = *at == ' ' || *at == '\t' ? cell->end : at + 1;
    if (!sheet->keeps_blanks)
        return;
    cell->end = at;
    while (cell->start > sheet->start &&
           sheet_skip_blanks(sheet->separator, cell->start - 1) >= cell->start)
        cell->start--;
}

int32_t strings_take_cell(const struct sheet *sheet, struct lexicon *lexicon,
                          struct sheet_cell *cell, struct budget *budget)
{
    strings_widen(sheet, cell);
    size_t size = (size_t)(cell->end - cell->start);
    if (*cell->start != '\'' && !(cell->quoted && memchr(cell->start, '"', size)))
        return lexicon_add(lexicon, cell->start, size);
    char few[SHORT_CELL_SIZE];
    char *text = size < sizeof few ? few : budget_alloc(budget, size + 1, &(struct error){0});
    if (!text)
        return lexicon_spoil(lexicon);
    size = strings_copy(cell, text);
    bool is_guarded = *text == '\'' && strings_is_formula(text);
    int32_t number = lexicon_add(lexicon, text + is_guarded, size - is_guarded);
    if (text != few)
        budget_free(budget, text);
    return number;
}
