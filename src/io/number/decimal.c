/* Reading decimal numbers exactly: the tables, and the paths that look at every digit. */
#include "io/number/decimal.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "io/number/numeral.h"
#include "tensor/floats.h"

enum {
    /* More than the digits of any value halfway between two float32s. */
    TIE_DIGITS = 120,
    /* More than those of any whole double. */
    WHOLE_DIGITS = 310,
    /* The same as the first, for doubles. */
    F64_TIE_DIGITS = 800,
    /* Such a value has this many low bits clear as a double. */
    TIE_ZERO_BITS = F64_FRACTION_BITS - F32_FRACTION_BITS - 1
};

#define POWER_IF(k, bit, power) ((k) & (bit) ? UINT64_C(power) : 1)
#define POWER_OF_5(k)                                                                        \
    (POWER_IF(k, 1, 5) * POWER_IF(k, 2, 25) * POWER_IF(k, 4, 625) * POWER_IF(k, 8, 390625) * \
     POWER_IF(k, 16, 152587890625))
#define SCALE(k) (127 - __builtin_clzll(POWER_OF_5(k)))
#define RECIPROCAL(k)                                                                  \
    {                                                                                  \
        (uint64_t)(((unsigned __int128)1 << SCALE(k)) / POWER_OF_5(k)), SCALE(k) + (k) \
    }
#define RECIPROCALS_FROM(k) RECIPROCAL(k), RECIPROCAL((k) + 1), RECIPROCAL((k) + 2)

const struct decimal_reciprocal decimal_reciprocals[DECIMAL_RECIPROCALS] = {
    [1] = RECIPROCALS_FROM(1), RECIPROCALS_FROM(4),  RECIPROCALS_FROM(7),
    RECIPROCALS_FROM(10),      RECIPROCALS_FROM(13), RECIPROCALS_FROM(16),
    RECIPROCALS_FROM(19),      RECIPROCALS_FROM(22), RECIPROCALS_FROM(25),
};

const uint64_t decimal_powers[DECIMAL_WORD_DIGITS + 1] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000,
};

static bool is_point(char c)
{
    return c == '.' || c == ',';
}

int64_t decimal_count_significant(const char *at, int64_t count)
{
    for (; count > 0 && (*at == '0' || is_point(*at)); at++)
        count -= *at == '0';
    return count;
}

/* Walks the digits of a number from its first that is not 0. */
struct digit_cursor {
    const char *at;
    int64_t left;
};

static struct digit_cursor first_digit(const struct decimal *number)
{
    struct digit_cursor cursor = {number->start + number->negative, 0};
    while (cursor.at < number->end && (*cursor.at == '0' || is_point(*cursor.at)))
        cursor.at++;
    for (const char *at = cursor.at; at < number->end && *at != 'e' && *at != 'E'; at++)
        cursor.left += !is_point(*at);
    return cursor;
}

/* Zeros follow the last. */
static int next_digit(struct digit_cursor *cursor)
{
    if (cursor->left == 0)
        return 0;
    cursor->left--;
    cursor->at += is_point(*cursor->at);
    return *cursor->at++ - '0';
}

/* Of the digits that cannot decide the rounding, it matters only whether all are 0. */
double decimal_parse_comma(const char *start)
{
    struct decimal number = {.start = start, .end = start};
    decimal_scan_loose(start, ',', &number);
    char text[F64_TIE_DIGITS + sizeof "-01e-9223372036854775808"];
    char *at = stpcpy(text, number.negative ? "-0" : "0");
    struct digit_cursor cursor = first_digit(&number);
    for (int i = 0; i < F64_TIE_DIGITS && cursor.left > 0; i++)
        *at++ = (char)('0' + next_digit(&cursor));
    int64_t exponent = number.exponent + cursor.left - 1;
    bool has_more = false;
    while (cursor.left > 0)
        has_more |= next_digit(&cursor) != 0;
    at += snprintf(at, sizeof text - (size_t)(at - text), "%de%" PRId64, has_more, exponent);
    return charconv_parse(text, at);
}

double decimal_saturate(double value)
{
    return copysign(fmin(fmax(fabs(value), DBL_TRUE_MIN), DBL_MAX), value);
}

/* False if the number has a fraction or is 2^64 or more. */
static bool whole_magnitude(const struct decimal *number, uint64_t *magnitude)
{
    *magnitude = number->digits;
    if (!number->too_many_digits && (number->exponent == 0 || number->digits == 0))
        return true;
    struct digit_cursor cursor = first_digit(number);
    *magnitude = 0;
    for (int64_t whole = cursor.left + number->exponent; whole > 0; whole--)
        if (__builtin_mul_overflow(*magnitude, 10, magnitude) ||
            __builtin_add_overflow(*magnitude, next_digit(&cursor), magnitude))
            return false;
    while (cursor.left > 0)
        if (next_digit(&cursor) != 0)
            return false;
    return true;
}

static void store_bits(uint64_t bits, size_t size, void *element)
{
    if (size == sizeof(uint64_t))
        *(uint64_t *)element = bits;
    else if (size == sizeof(uint32_t))
        *(uint32_t *)element = (uint32_t)bits;
    else if (size == sizeof(uint16_t))
        *(uint16_t *)element = (uint16_t)bits;
    else
        *(uint8_t *)element = (uint8_t)bits;
}

static bool store_integer(const struct decimal *number, enum dtype dtype, void *element)
{
    uint64_t magnitude,
        limit = dtype == DTYPE_BOOL ? 1 : UINT64_MAX >> (64 - 8 * dtype_size(dtype));
    if (dtype_is_signed(dtype))
        limit = limit / 2 + number->negative;
    else if (number->negative)
        limit = 0;
    if (!whole_magnitude(number, &magnitude) || magnitude > limit)
        return false;
    store_bits(number->negative ? -magnitude : magnitude, dtype_size(dtype), element);
    return true;
}

/* The sign of |number| - |text|, neither of which is 0. */
static int compare_with_text(const struct decimal *number, const char *text)
{
    struct decimal other = {.start = text, .end = text};
    decimal_scan(text, &other);
    struct digit_cursor a = first_digit(number), b = first_digit(&other);
    int64_t difference = (a.left + number->exponent) - (b.left + other.exponent);
    while (difference == 0 && (a.left > 0 || b.left > 0))
        difference = next_digit(&a) - next_digit(&b);
    return (difference > 0) - (difference < 0);
}

/* The same for a double that has at most this many digits. */
static int compare_exactly(const struct decimal *number, double nearest, int digits)
{
    char text[2 * WHOLE_DIGITS] = {0};
    charconv_exact(text, text + sizeof text, nearest, digits);
    return compare_with_text(number, text);
}

enum decimal_fate decimal_fate_of_integer(const struct decimal *number)
{
    if (!decimal_is_large_integer(number))
        return DECIMAL_EXACT;
    struct decimal plain = *number;
    plain.saturates = false;
    double nearest = decimal_to_f64(&plain);
    if (isinf(nearest))
        return DECIMAL_CHANGED;
    if (number->too_many_digits ? compare_exactly(number, nearest, WHOLE_DIGITS) == 0
                                : (uint64_t)fabs(nearest) == number->digits)
        return DECIMAL_EXACT;
    char text[2 * DECIMAL_DIGITS_MAX] = {0};
    charconv_shortest_f64(text, text + sizeof text - DECIMAL_WORD_DIGITS, nearest);
    return compare_with_text(number, text) == 0 ? DECIMAL_SAME_DIGITS : DECIMAL_CHANGED;
}

enum decimal_fate decimal_fate_of_element(enum dtype dtype, const void *element)
{
    int64_t value = *(const int64_t *)element;
    if (value >= (dtype_is_signed(dtype) ? -DECIMAL_EXACT_MAX : 0) && value <= DECIMAL_EXACT_MAX)
        return DECIMAL_EXACT;
    char text[NUMERAL_ROOM + DECIMAL_WORD_DIGITS] = {0};
    struct decimal number = {0};
    *numeral_write(text, dtype, element) = '\0';
    decimal_scan(text, &number);
    return decimal_fate_of_integer(&number);
}

/* A double that rounds to the narrower dtype as the number itself would. The nearest one does,
 * unless it is a tie that the number is only close to. */
static double avoid_false_tie(const struct decimal *number, enum dtype dtype)
{
    double nearest = decimal_to_f64(number);
    uint64_t bits = f64_to_bits(nearest);
    if (dtype == DTYPE_F64 || bits << (64 - TIE_ZERO_BITS) != 0 || nearest == 0 || isinf(nearest))
        return nearest;
    double below = f64_from_bits(bits - 1), above = f64_from_bits(bits + 1);
    if (float_encode(dtype, below) == float_encode(dtype, above))
        return nearest;
    int side = compare_exactly(number, nearest, TIE_DIGITS);
    return side < 0 ? below : side > 0 ? above : nearest;
}

bool decimal_store_f64(double value, enum dtype dtype, void *element)
{
    size_t size = dtype_size(dtype_real(dtype));
    store_bits(float_encode(dtype_real(dtype), value), size, element);
    if (dtype_is_complex(dtype))
        store_bits(0, size, (char *)element + size);
    return float_holds(dtype_real(dtype), value);
}

bool decimal_store(const struct decimal *number, enum dtype dtype, void *element)
{
    if (dtype == DTYPE_BOOL || dtype_is_integer(dtype))
        return store_integer(number, dtype, element);
    double value = avoid_false_tie(number, dtype_real(dtype));
    return decimal_store_f64(value, dtype, element) && isfinite(value);
}
