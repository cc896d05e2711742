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

#define BARE_NUMBERS                                                                              \
    "thousands separators, units and signs of currency are not read; a pipe through tr -d drops " \
    "them"

enum { GROUP_DIGITS = 3 };

/* Characters that stand in numbers as people format them, and so do not make a name. */
static const struct ornament {
    const char *start;
    size_t size;
    const char *hint;
} ornaments[] = {
    {MINUS_SIGN, 3, "this is a typographic minus, which a pipe through sed can make '-'"},
    {NO_BREAK_SPACE, 2, "it holds a no-break space; " BARE_NUMBERS},
    {NARROW_SPACE, 3, "it holds a no-break space; " BARE_NUMBERS},
    {WIDE_FORMS, 3, "these are full-width characters, and only 0 to 9 are digits"},
    {EURO, 3, BARE_NUMBERS},
    {POUND, 2, BARE_NUMBERS},
    {"$", 1, BARE_NUMBERS},
    {"%", 1, BARE_NUMBERS},
    {"'", 1, BARE_NUMBERS},
};

static const char *skip_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return (*at | ' ') == *word && strncasecmp(at, word, length) == 0 ? at + length : NULL;
}

static const char *scan_part(const char *at, char point, struct entry_part *part)
{
    const char *end = decimal_scan_loose(at, point, &part->number);
    part->is_finite = end && *end != '#';
    return part->is_finite ? end : decimal_scan_non_finite(at, &part->non_finite);
}

/* Fortran marks an exponent with D or Q, or if it has three digits with nothing. `mark` is where
 * the number seemed to end. A label such as 12D4 has neither a point nor a sign. */
static bool read_fortran(const char *at, const char *mark, const char *end, char point,
                         struct table_entry *entry)
{
    enum { BARE_EXPONENT_SIZE = sizeof "+100" - 1 };
    bool has_letter = *mark && strchr("DdQq", *mark);
    const char *exponent = mark + has_letter;
    bool has_point = memchr(at, point, (size_t)(mark - at));
    bool has_sign = *exponent == '+' || *exponent == '-';
    if (end - at + 1 + DECIMAL_WORD_DIGITS >= ENTRY_RESPELT_SIZE || exponent >= end ||
        (has_letter ? !has_point && !has_sign
                    : !has_point || !has_sign || end - exponent != BARE_EXPONENT_SIZE ||
                          exponent[1] == '0'))
        return false;
    char *to = mempcpy(memset(entry->respelt, 0, sizeof entry->respelt), at, (size_t)(mark - at));
    *to++ = 'e';
    to = mempcpy(to, exponent, (size_t)(end - exponent));
    return decimal_scan_loose(entry->respelt, point, &entry->real.number) == to;
}

static struct entry_part whole_part(uint64_t value)
{
    return (struct entry_part){true, .number = {.digits = value, .plain_integer = true}};
}

/* As NumPy and Python write them, (1+2j) and 2j, and as R does, 1+2i. */
static bool read_complex(const char *at, const char *end, char point, struct table_entry *entry)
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

static enum entry_kind read_kind(const char *at, const char *end, char point,
                                 struct table_entry *entry)
{
    const char *stop = at < end ? scan_part(at, point, &entry->real) : NULL;
    if (stop == end ||
        (stop && stop < end && entry->real.is_finite && read_fortran(at, stop, end, point, entry)))
        return entry->real.is_finite && entry->real.number.plain_integer ? ENTRY_INTEGER
                                                                         : ENTRY_REAL;
    entry->real = (struct entry_part){.non_finite = NAN};
    /* Na is sodium. */
    entry->is_absent = at == end || skip_word(at, "n/a") == end ||
                       (skip_word(at, "na") == end && strncmp(at, "Na", 2) != 0);
    if (entry->is_absent)
        return at == end ? ENTRY_EMPTY : ENTRY_REAL;
    bool truth = skip_word(at, "true") == end;
    if (truth || skip_word(at, "false") == end) {
        entry->real = whole_part(truth);
        return ENTRY_BOOL;
    }
    return read_complex(at, end, point, entry) ? ENTRY_COMPLEX : ENTRY_TEXT;
}

void entry_read(const struct sheet_cell *cell, char point, struct table_entry *entry)
{
    const char *start = cell->start, *end = cell->end;
    while (start < end && *start == ' ')
        start++;
    while (start < end && end[-1] == ' ')
        end--;
    entry->is_absent = false;
    entry->kind = read_kind(start, end, point, entry);
}

enum entry_kind entry_kind(const struct sheet_cell *cell, char point)
{
    struct table_entry entry;
    entry_read(cell, point, &entry);
    return entry.kind;
}

static bool store_part(const struct entry_part *part, enum dtype dtype, void *element)
{
    if (part->is_finite)
        return decimal_store(&part->number, dtype, element);
    return dtype >= DTYPE_F16 && decimal_store_f64(part->non_finite, dtype, element);
}

bool entry_store(const struct table_entry *entry, enum dtype dtype, void *element)
{
    if (entry->kind != ENTRY_COMPLEX)
        return entry->kind != ENTRY_TEXT && store_part(&entry->real, dtype, element);
    enum dtype real = dtype_real(dtype);
    if (!dtype_is_complex(dtype))
        return false;
    bool holds = store_part(&entry->real, real, element);
    return store_part(&entry->imaginary, real, (char *)element + dtype_size(real)) && holds;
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

static bool says_one_of(const struct sheet_cell *cell, const char *const *words)
{
    while (*words && skip_word(cell->start, *words) != cell->end)
        words++;
    return *words != NULL;
}

static bool says_null(const struct sheet_cell *cell)
{
    return says_one_of(cell, (const char *const[]){"null", "none", "<na>", NULL});
}

/* LibreOffice has some errors of its own, such as Err:502, with a word of the user's language. */
static bool says_failure(const struct sheet_cell *cell)
{
    const char *code = cell->end - strlen(":502");
    return sheet_is_formula_error(cell->start) ||
           (code > cell->start && code[0] == ':' && code[1] == '5' && decimal_is_digit(code[2]) &&
            decimal_is_digit(code[3]));
}

static bool is_word(const struct sheet_cell *cell, char point)
{
    return entry_kind(cell, point) == ENTRY_TEXT && has_letters(cell) && !says_null(cell) &&
           !says_failure(cell);
}

static bool opens_with_number(const struct sheet_cell *cell)
{
    const char *at = cell->start + strspn(cell->start, "+-");
    /* Other programs' ways to print a number or its lack. */
    static const char *const openings[] = {"∞", "NaNQ", "NaNS", "np.float", "np.int", "tensor("};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (strncmp(at, openings[i], strlen(openings[i])) == 0)
            return true;
    return decimal_is_digit(at[*at == '.' || *at == ',']);
}

bool entry_is_name(const struct sheet_cell *cell, char point)
{
    return is_word(cell, point) && !opens_with_number(cell);
}

bool entry_is_doubtful(const struct sheet_cell *cell, char point)
{
    return is_word(cell, point) && opens_with_number(cell);
}

bool entry_may_be_unit(const struct sheet_cell *cell, char point)
{
    static const char *const lacks[] = {"missing", "error",     "err",     "failed", "fail",
                                        "invalid", "undefined", "unknown", "nil",    "n.a.",
                                        "n.d.",    "?",         NULL};
    size_t size = (size_t)(cell->end - cell->start);
    if (says_null(cell) || says_failure(cell) || says_one_of(cell, lacks) ||
        sheet_may_be_formula_error(cell))
        return false;
    /* Of those with a number, only such as 1/s and 10^3 kg. */
    if (opens_with_number(cell))
        return entry_is_doubtful(cell, point) &&
               (cell->start[1] == '/' || memchr(cell->start, '^', size));
    return has_letters(cell) || strcspn(cell->start, "0123456789") >= size;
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
    if (sheet->separator != ';' && sheet->point == '.')
        return "if that is a decimal comma, add --decimal , (and --sep , if commas separate the "
               "cells too); a thousands separator is never read";
    return "the file is read with the other decimal mark, which --decimal changes; a thousands "
           "separator is never read";
}

const char *entry_hint(const struct sheet *sheet, const struct sheet_cell *cell)
{
    if (memchr(cell->start, '\0', (size_t)(cell->end - cell->start)))
        return "it holds a NUL byte; a table must be UTF-8 text, and this may be UTF-16";
    if (says_failure(cell))
        return "a formula failed in the spreadsheet; the other columns can be picked by name";
    if (says_null(cell))
        return "a missing value is an empty cell, NA or n/a";
    if (memchr(cell->start, '|', (size_t)(cell->end - cell->start)))
        return "if '|' separates the columns, add --sep '|'";
    if (has_letters(cell))
        return NULL;
    for (const char *at = cell->start; at < cell->end; at++) {
        const struct ornament *ornament = find_ornament(at);
        if (ornament)
            return ornament->hint;
    }
    if ((*cell->start == '(' && cell->end[-1] == ')') ||
        (decimal_is_digit(*cell->start) && cell->end[-1] == '-'))
        return "a negative number is read only with '-' before it";
    return hint_at_marks(sheet, cell);
}

bool entry_is_formula(const char *name)
{
    char first = name[strspn(name, "' ")];
    return first && strchr("=+-@\t\r\n", first);
}
