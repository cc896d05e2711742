/* Reading decimal numbers exactly, as any dtype. The common paths are here, to be inlined into the
 * loops of scanners. The text must be followed by at least 8 readable bytes. */
#ifndef TENSQ_IO_NUMBER_DECIMAL_H
#define TENSQ_IO_NUMBER_DECIMAL_H

#include <endian.h>

#include "io/number/charconv.h"
#include "scalar/dtype.h"

enum {
    DECIMAL_DIGITS_MAX = 19, /* that always fit 64 bits */
    DECIMAL_WORD_DIGITS = 8,
    DECIMAL_RECIPROCALS = 28 /* the powers of 5 that fit 64 bits */
};

/* The value is digits * 10^exponent, unless there are too many digits to hold. */
struct decimal {
    const char *start, *end;
    uint64_t digits;
    int64_t exponent;
    bool negative, too_many_digits;
    bool plain_integer; /* written without a point or an exponent */
    bool has_comma;     /* if it has a point, that is a comma */

    /* The caller may set this after scanning. A number that is too large or too small for a double
     * then gives the largest or smallest, in place of infinity or zero. */
    bool saturates;
};

/* 10^-k is a little over fraction * 2^-shift, and the top bit of the fraction is set. */
extern const struct decimal_reciprocal {
    uint64_t fraction;
    int shift;
} decimal_reciprocals[DECIMAL_RECIPROCALS];

extern const uint64_t decimal_powers[DECIMAL_WORD_DIGITS + 1];

/* Beyond the length of any text, so that capping an exponent here changes no result. */
#define DECIMAL_EXPONENT_MAX (INT64_C(1) << 56)

/* A double holds every integer up to this. */
#define DECIMAL_EXACT_MAX (INT64_C(1) << (F64_FRACTION_BITS + 1))

#define DECIMAL_EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

SCALAR_INLINE bool decimal_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The number made of eight digit values, one in each byte, with the first in the lowest.
 * Neighbours are joined into 2 digits, then 4, then 8. */
SCALAR_INLINE uint64_t decimal_join_digits(uint64_t word)
{
    word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Appends a run of digits to `value`, which may wrap, and returns its end. */
SCALAR_INLINE const char *decimal_scan_digits(const char *at, uint64_t *value)
{
    for (;; at += DECIMAL_WORD_DIGITS) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ DECIMAL_EACH_BYTE('0');
        uint64_t over_nine =
            ((word + DECIMAL_EACH_BYTE(0x7f - 9)) | word) & DECIMAL_EACH_BYTE(0x80);
        if (over_nine) {
            int count = __builtin_ctzll(over_nine) / 8;
            word = word << (63 - 8 * count) << 1;
            *value = *value * decimal_powers[count] + decimal_join_digits(word);
            return at + count;
        }
        *value = *value * decimal_powers[DECIMAL_WORD_DIGITS] + decimal_join_digits(word);
    }
}

/* Adds the exponent that follows an 'e' and returns its end, or NULL if there is none. */
SCALAR_INLINE const char *decimal_scan_exponent(const char *at, int64_t *exponent)
{
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!decimal_is_digit(*at))
        return NULL;
    int64_t value = 0;
    for (; decimal_is_digit(*at); at++)
        if (value < DECIMAL_EXPONENT_MAX)
            value = value * 10 + (*at - '0');
    *exponent += negative ? -value : value;
    return at;
}

/* Of `count` digits from `at` on, perhaps with a point among them, those after the leading zeros.
 */
int64_t decimal_count_significant(const char *at, int64_t count);

/* number = ["-"] ("0" | nonzero {digit}) ["." digit {digit}] [("e" | "E") ["+" | "-"] digit
 * {digit}] Returns its end, or NULL if the text does not begin with one. */
SCALAR_INLINE const char *decimal_scan(const char *start, struct decimal *number)
{
    bool negative = *start == '-';
    const char *first = start + negative, *at = first + 1;
    if (!decimal_is_digit(*first))
        return NULL;
    uint64_t digits = (uint64_t)(*first - '0');
    if (decimal_is_digit(*at) && digits != 0)
        at = decimal_scan_digits(at, &digits);
    const char *point = at;
    int64_t exponent = 0;
    if (*at == '.') {
        at = decimal_scan_digits(point + 1, &digits);
        exponent = point + 1 - at;
        if (exponent == 0)
            return NULL;
    }
    int64_t count = point - first - exponent;
    if (count > DECIMAL_DIGITS_MAX)
        count = decimal_count_significant(first, count);
    if (*at == 'e' || *at == 'E')
        at = decimal_scan_exponent(at + 1, &exponent);
    *number = (struct decimal){start,
                               at,
                               digits,
                               exponent,
                               negative,
                               count > DECIMAL_DIGITS_MAX,
                               .plain_integer = at == point};
    return at;
}

/* As decimal_scan, but also takes "+1", "007", ".5" and "5.". The `mark` is '.' or ','. */
SCALAR_INLINE const char *decimal_scan_loose(const char *start, char mark, struct decimal *number)
{
    bool negative = *start == '-';
    const char *first = start + (negative | (*start == '+')), *at = first;
    uint64_t digits = 0;
    if (decimal_is_digit(*at)) {
        digits = (uint64_t)(*at++ - '0');
        if (decimal_is_digit(*at))
            at = decimal_scan_digits(at, &digits);
    }
    const char *point = at;
    int64_t exponent = 0;
    if (*at == mark) {
        at = decimal_scan_digits(point + 1, &digits);
        exponent = point + 1 - at;
    }
    int64_t count = point - first - exponent;
    if (count == 0)
        return NULL;
    if (count > DECIMAL_DIGITS_MAX)
        count = decimal_count_significant(first, count);
    if (*at == 'e' || *at == 'E')
        at = decimal_scan_exponent(at + 1, &exponent);
    *number = (struct decimal){first - negative, at,
                               digits,           exponent,
                               negative,         count > DECIMAL_DIGITS_MAX,
                               at == point,      .has_comma = mark == ','};
    return at;
}

/* A signed infinity or NaN, in any letter case, as C libraries print them: inf, -nan(ind) or
 * 1.#INF00. Returns its end, or NULL. */
const char *decimal_scan_non_finite(const char *at, double *value);

/* The bits of the double nearest to digits / 10^places, for digits and places above 0. The product
 * with a truncated reciprocal is at most 4 units short in its 64th bit, which decides the rounding
 * unless it lies that close below a tie. Then this returns 0. */
SCALAR_INLINE uint64_t decimal_divide(uint64_t digits, int64_t places)
{
    enum { DROPPED = 63 - F64_FRACTION_BITS, TIE = 1 << (DROPPED - 1), DOUBT = 4 };
    struct decimal_reciprocal reciprocal = decimal_reciprocals[places];
    int zeros = __builtin_clzll(digits);
    uint64_t product = (uint64_t)((unsigned __int128)(digits << zeros) * reciprocal.fraction >> 64);
    int lacking = (int)(~product >> 63);
    product <<= lacking;
    uint64_t rest = product & (2 * TIE - 1);
    if (TIE - rest <= DOUBT)
        return 0;
    int exponent = F64_BIAS + 127 - zeros - lacking - reciprocal.shift;
    /* The leading 1 of the mantissa, and a carry out of it, add themselves to the exponent. */
    return ((uint64_t)(exponent - 1) << F64_FRACTION_BITS) + (product >> DROPPED) + (rest > TIE);
}

/* As charconv_parse, for a number with a decimal comma that decimal_scan_loose takes. */
double decimal_parse_comma(const char *start);

/* The nearest double that is finite and not zero. */
double decimal_saturate(double value);

/* As decimal_to_f64, for the usual numbers. It calls nothing, so a loop keeps its registers. */
SCALAR_INLINE bool decimal_try_f64(const struct decimal *number, double *value)
{
    if (number->too_many_digits || number->exponent > 0 || number->exponent <= -DECIMAL_RECIPROCALS)
        return false;
    bool is_whole = number->digits == 0 || number->exponent == 0;
    uint64_t bits = is_whole ? f64_to_bits((double)number->digits)
                             : decimal_divide(number->digits, -number->exponent);
    *value = f64_from_bits(bits | (uint64_t)number->negative << 63);
    return is_whole || bits != 0;
}

/* Correctly rounded. */
SCALAR_INLINE double decimal_to_f64(const struct decimal *number)
{
    double value;
    if (decimal_try_f64(number, &value))
        return value;
    /* Handing the whole number to a function would keep it out of the registers in every loop. */
    value = number->has_comma ? decimal_parse_comma(number->start)
                              : charconv_parse(number->start, number->end);
    bool is_zero = number->digits == 0 && !number->too_many_digits;
    return number->saturates && !is_zero ? decimal_saturate(value) : value;
}

/* Whether the number is written as an integer, and is one that a double may not hold. */
SCALAR_INLINE bool decimal_is_large_integer(const struct decimal *number)
{
    return number->plain_integer && (number->too_many_digits || number->digits > DECIMAL_EXACT_MAX);
}

/* What an integer is once it has become a double. With the same digits it is another value, but
 * the shortest that reads as that double, as JavaScript writes them. */
enum decimal_fate { DECIMAL_EXACT, DECIMAL_SAME_DIGITS, DECIMAL_CHANGED };

/* A number that is not written as an integer counts as exact. An element is an int64 or a uint64.
 */
enum decimal_fate decimal_fate_of_integer(const struct decimal *number);
enum decimal_fate decimal_fate_of_element(enum dtype dtype, const void *element);

/* Stores the number as an element, and fails unless the dtype holds it. A float or complex one gets
 * it rounded once, and gets what it overflows to even so. The others need a whole number. */
bool decimal_store(const struct decimal *number, enum dtype dtype, void *element);

/* The same for a double and a float dtype, or the real part of a complex one. */
bool decimal_store_f64(double value, enum dtype dtype, void *element);

#endif
