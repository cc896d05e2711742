/* What the text of one cell means. */
#ifndef TENSQ_IO_TABLE_ENTRY_H
#define TENSQ_IO_TABLE_ENTRY_H

#include "io/number/decimal.h"
#include "io/table/sheet.h"

/* The values come before ENTRY_EMPTY. */
enum entry_kind { ENTRY_BOOL, ENTRY_INTEGER, ENTRY_REAL, ENTRY_COMPLEX, ENTRY_EMPTY, ENTRY_TEXT };

enum { ENTRY_RESPELT_SIZE = 64 };

struct table_entry {
    enum entry_kind kind;
    struct entry_part {
        bool is_finite;
        struct decimal number;
        double non_finite;
    } real, imaginary;
    bool is_absent; /* it is empty, NA or n/a */
    char
        respelt[ENTRY_RESPELT_SIZE]; /* the text of `real`, if the cell spells it as Fortran does */
};

void entry_read(const struct sheet_cell *cell, char point, struct table_entry *entry);

enum entry_kind entry_kind(const struct sheet_cell *cell, char point);

/* Whether it is a value written in digits, which no one would mean as a word. */
static inline bool entry_is_numeral(const struct table_entry *entry)
{
    return entry->kind != ENTRY_BOOL && entry->kind < ENTRY_EMPTY && entry->real.is_finite;
}

/* False if the entry is no value of the dtype; a float that overflows is stored even so. An empty
 * one is NaN. */
bool entry_store(const struct table_entry *entry, enum dtype dtype, void *element);

/* Whether a cell can only be a name: it has letters, and is no value, nor one that went wrong. */
bool entry_is_name(const struct sheet_cell *cell, char point);

/* Whether a cell begins as a number does, and goes on with letters. "1.5x" may be a value that went
 * wrong, and "2nd" a name. */
bool entry_is_doubtful(const struct sheet_cell *cell, char point);

/* Whether a cell that is no value could be a unit, and is no word for a value that is lacking. */
bool entry_may_be_unit(const struct sheet_cell *cell, char point);

/* Whether a cell reads as a number with `mark` between its thousands, as 1,234 and 1,234.5 do. */
bool entry_is_grouped(const struct sheet_cell *cell, char mark);

/* The way out for text that was probably meant as a number. NULL for other text. */
const char *entry_hint(const struct sheet *sheet, const struct sheet_cell *cell);

/* Whether a spreadsheet would run this name, or would after the apostrophes before it are gone.
 * One more apostrophe keeps it text. */
bool entry_is_formula(const char *name);

#endif
