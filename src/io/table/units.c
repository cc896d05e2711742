/* The symbols and names of common units. T and F are left out, because they are also truths. */
#include "io/table/units.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Each word is followed by a space. The first prefix is the empty one. */
static const char symbol_prefixes[] = " p n u µ μ m c h k M G ";
static const char symbols[] = "s m g A K V W J N C S Hz Pa Ω Ω l L B Wh Ah VA eV Nm mol bar rad ";
static const char name_prefixes[] = " nano micro milli centi kilo mega ";
static const char names[] =
    "second sec minute min hour hr h day year yr meter metre inch in ft gram lb volt ampere amp "
    "watt ohm hertz joule newton pascal psi atm torr kelvin celsius degree deg degc degf radian "
    "db dbm dbv rpm ppm ppb percent pct count sample px pixel byte bit kn mph usd eur ";

typedef int comparer(const char *a, const char *b, size_t length);

static bool has_word(const char *words, const char *at, size_t length, comparer *compare)
{
    for (; *words; words += strcspn(words, " ") + 1)
        if (strcspn(words, " ") == length && compare(words, at, length) == 0)
            return true;
    return false;
}

static bool is_composed(const char *prefixes, const char *stems, const char *at, size_t length,
                        comparer *compare)
{
    for (size_t cut = 0; cut < length; cut++)
        if (has_word(prefixes, at, cut, compare) &&
            has_word(stems, at + cut, length - cut, compare))
            return true;
    return false;
}

bool units_know(const struct sheet_cell *cell)
{
    const char *at = cell->start + (strncmp(cell->start, "1/", 2) == 0 ? 2 : 0);
    if (*at == '%' || strncmp(at, "°", strlen("°")) == 0)
        return true;
    size_t length = 0;
    /* Of the signs beyond ASCII, these end a symbol: a raised digit and a dot of multiplication. */
    while (at + length < cell->end && strncmp(at + length, "²", 2) != 0 &&
           strncmp(at + length, "³", 2) != 0 && strncmp(at + length, "·", 2) != 0 &&
           (!isascii(at[length]) || isalpha((unsigned char)at[length])))
        length++;
    /* A digit is a power, as in m3, or else this is a label, such as A1. */
    if (at + length < cell->end && isdigit((unsigned char)at[length]) &&
        (!strchr("23", at[length]) || !islower((unsigned char)*at) ||
         (at + length + 1 < cell->end && isalnum((unsigned char)at[length + 1]))))
        return false;
    bool is_plural = length > 2 && at[length - 1] == 's';
    return is_composed(symbol_prefixes, symbols, at, length, strncmp) ||
           is_composed(name_prefixes, names, at, length, strncasecmp) ||
           (is_plural && is_composed(name_prefixes, names, at, length - 1, strncasecmp));
}
