/* What the text of one cell means. */
#include "io/table/entry.h"

#include <strings.h>

#include "base/sizes.h"

#define MINUS_SIGN "\xe2\x88\x92"
#define NO_BREAK_SPACE "\xc2\xa0"
#define NARROW_SPACE "\xe2\x80\xaf"
#define WIDE_FORMS "\xef\xbc" /* the start of a full-width digit or sign */
#define EURO "\xe2\x82\xac"
#define POUND "\xc2\xa3"

#define BARE_NUMBERS "save the numbers without thousands separators, units or signs of currency"

enum { GROUP_DIGITS = 3 };

/* Characters that stand in numbers as people format them, and so do not make a name. */
static const struct ornament {
    const char *start;
    size_t size;
    const char *hint;
} ornaments[] = {
    {MINUS_SIGN, 3, "this is a typographic minus; write '-'"},
    {NO_BREAK_SPACE, 2, "it holds a no-break space; " BARE_NUMBERS},
    {NARROW_SPACE, 3, "it holds a no-break space; " BARE_NUMBERS},
    {WIDE_FORMS, 3, "these are full-width characters; write 0 to 9"},
    {EURO, 3, BARE_NUMBERS},
    {POUND, 2, BARE_NUMBERS},
    {"$", 1, BARE_NUMBERS},
    {"%", 1, BARE_NUMBERS},
    {"'", 1, BARE_NUMBERS},
    {"|", 1, "the separator of a table is ',', ';', a tab or spaces"},
};

static const char *skip_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return (*at | ' ') == *word && strncasecmp(at, word, length) == 0 ? at + length : NULL;
}

static const char *scan_part(const char *at, char point, struct entry_part *part)
{
    const char *end = decimal_scan_loose(at, point, &part->number);
    part->is_finite = end != NULL;
    if (end)
        return end;
    const char *word = at + (*at == '-' || *at == '+');
    part->non_finite = *at == '-' ? -INFINITY : INFINITY;
    if ((end = skip_word(word, "infinity")) || (end = skip_word(word, "inf")))
        return end;
    part->non_finite = NAN;
    return skip_word(word, "nan");
}

static struct entry_part whole_part(uint64_t value)
{
    return (struct entry_part){true, .number = {.digits = value, .plain_integer = true}};
}

/* As NumPy and Python write them, (1+2j) and 2j, and as R does, 1+2i. */
static bool read_complex(const char *at, const char *end, char point, struct entry *entry)
{
    if (*at == '(' && end[-1] == ')')
        at++, end--;
    if (end - at < 2 || (end[-1] != 'j' && end[-1] != 'i') ||
        !(at = scan_part(at, point, &entry->real)))
        return false;
    if (at + 1 == end) {
        entry->imaginary = entry->real;
        entry->real = whole_part(0);
        return *at == 'j';
    }
    return (*at == '+' || *at == '-') &&
           scan_part(at + (at[0] == '+' && at[1] == '-'), point, &entry->imaginary) == end - 1;
}

static enum entry_kind read_kind(const char *at, const char *end, char point, struct entry *entry)
{
    if (at < end && scan_part(at, point, &entry->real) == end)
        return entry->real.is_finite && entry->real.number.plain_integer ? ENTRY_INTEGER
                                                                         : ENTRY_REAL;
    entry->real = (struct entry_part){.non_finite = NAN};
    if (at == end)
        return ENTRY_EMPTY;
    /* Na is sodium. */
    if (skip_word(at, "n/a") == end || (skip_word(at, "na") == end && strncmp(at, "Na", 2) != 0))
        return ENTRY_REAL;
    bool truth = skip_word(at, "true") == end;
    if (truth || skip_word(at, "false") == end) {
        entry->real = whole_part(truth);
        return ENTRY_BOOL;
    }
    return read_complex(at, end, point, entry) ? ENTRY_COMPLEX : ENTRY_TEXT;
}

void entry_read(const struct sheet_cell *cell, char point, struct entry *entry)
{
    const char *start = cell->start, *end = cell->end;
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    entry->kind = read_kind(start, end, point, entry);
}

enum entry_kind entry_kind(const struct sheet_cell *cell, char point)
{
    struct entry entry;
    entry_read(cell, point, &entry);
    return entry.kind;
}

static bool store_part(const struct entry_part *part, enum dtype dtype, void *element)
{
    if (part->is_finite)
        return decimal_store(&part->number, dtype, element);
    if (dtype == DTYPE_BOOL || dtype_is_integer(dtype))
        return false;
    decimal_store_f64(part->non_finite, dtype, element);
    return true;
}

bool entry_store(const struct entry *entry, enum dtype dtype, void *element)
{
    if (entry->kind != ENTRY_COMPLEX)
        return entry->kind != ENTRY_TEXT && store_part(&entry->real, dtype, element);
    enum dtype real = dtype_real(dtype);
    return dtype_is_complex(dtype) && store_part(&entry->real, real, element) &&
           store_part(&entry->imaginary, real, (char *)element + dtype_size(real));
}

static const struct ornament *find_ornament(const char *at)
{
    for (size_t i = 0; i < COUNT_OF(ornaments); i++)
        if (strncmp(at, ornaments[i].start, strlen(ornaments[i].start)) == 0)
            return &ornaments[i];
    return NULL;
}

/* Every script counts. The mark of an exponent does not. */
static bool has_letters(const struct sheet_cell *cell)
{
    for (const char *at = cell->start; at < cell->end;) {
        char lower = (char)(*at | ' ');
        const struct ornament *ornament = find_ornament(at);
        bool is_exponent = lower == 'e' && at > cell->start && decimal_is_digit(at[-1]);
        if (!ornament && !is_exponent &&
            ((lower >= 'a' && lower <= 'z') || (unsigned char)*at > 0x7f))
            return true;
        at += ornament ? ornament->size : 1;
    }
    return false;
}

static bool says_null(const struct sheet_cell *cell)
{
    return skip_word(cell->start, "null") == cell->end ||
           skip_word(cell->start, "none") == cell->end;
}

bool entry_is_name(const struct sheet_cell *cell, char point)
{
    return entry_kind(cell, point) == ENTRY_TEXT && has_letters(cell) && !says_null(cell) &&
           !sheet_is_formula_error(cell->start);
}

static const char *skip_digits(const char *at)
{
    while (decimal_is_digit(*at))
        at++;
    return at;
}

bool entry_is_grouped(const struct sheet_cell *cell, char mark)
{
    const char *first = cell->start + (*cell->start == '-' || *cell->start == '+');
    const char *lead_end = skip_digits(first), *at = lead_end;
    if (at == first || at - first > GROUP_DIGITS || *first == '0')
        return false;
    while (at < cell->end && *at == mark && skip_digits(at + 1) == at + 1 + GROUP_DIGITS)
        at += 1 + GROUP_DIGITS;
    if (at == lead_end)
        return false;
    if (at < cell->end && *at != mark && (*at == '.' || *at == ','))
        at = skip_digits(at + 1);
    return at == cell->end;
}

static const char *hint_at_marks(const struct sheet *sheet, const struct sheet_cell *cell)
{
    bool has_other_point = entry_kind(cell, sheet->point == '.' ? ',' : '.') != ENTRY_TEXT;
    bool is_grouped =
        entry_is_grouped(cell, ',') || entry_is_grouped(cell, '.') || entry_is_grouped(cell, ' ');
    if (!has_other_point)
        return is_grouped ? BARE_NUMBERS : NULL;
    if (sheet->separator != ';')
        return "a decimal comma is read only in a file separated by ';', and a thousands "
               "separator never; save the numbers as 1234.5";
    return "other numbers of the file have the other decimal mark, so this one may separate "
           "thousands; use one decimal mark, and no thousands separators";
}

const char *entry_hint(const struct sheet *sheet, const struct sheet_cell *cell)
{
    if (memchr(cell->start, '\0', (size_t)(cell->end - cell->start)))
        return "it holds a NUL byte; a table must be UTF-8 text, and this may be UTF-16";
    if (sheet_is_formula_error(cell->start))
        return "a formula failed in the spreadsheet; repair it, or empty the cell to read NaN";
    if (says_null(cell))
        return "a missing value is an empty cell, NA or n/a";
    if (has_letters(cell))
        return NULL;
    for (const char *at = cell->start; at < cell->end; at++) {
        const struct ornament *ornament = find_ornament(at);
        if (ornament)
            return ornament->hint;
    }
    if ((*cell->start == '(' && cell->end[-1] == ')') ||
        (decimal_is_digit(*cell->start) && cell->end[-1] == '-'))
        return "write a negative number with '-' before it";
    return hint_at_marks(sheet, cell);
}

bool entry_is_formula(const char *name)
{
    char first = name[strspn(name, "' ")];
    return first && strchr("=+-@\t\r\n", first);
}
