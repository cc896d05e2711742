/* Writing elements as text. */
#include "io/number/numeral.h"

#include <stdlib.h>

#include "io/number/charconv.h"
#include "tensor/floats.h"

enum {
    DIGITS_MAX = 20,
    /* Python writes a float without an exponent from 1e-4 up to, but without, 1e16. */
    POSITIONAL_LOW = -4,
    POSITIONAL_HIGH = 16,
    FRACTION_MAX = 16 /* digits after the first */
};

#define LOG10_OF_2 0.30102999566398120

static char *write_unsigned(char *at, uint64_t value)
{
    /* Copying a fixed size is quicker than copying the exact one. */
    char digits[2 * DIGITS_MAX] = {0};
    char *end = digits + DIGITS_MAX, *first = end;
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + value % 10);
    if (value >= 10)
        *--first = (char)('0' + value / 10);
    memcpy(at, first, DIGITS_MAX);
    return at + (end - first);
}

static char *write_signed(char *at, int64_t value)
{
    *at = '-';
    return write_unsigned(at + (value < 0), value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* Rewrites "d.ddde+XX" in place as Python would have it. */
static char *respell(char *at, char *end)
{
    char *mark = end - (sizeof "e+XX" - 1);
    if (*mark != 'e')
        return end;
    int exponent = (mark[2] - '0') * 10 + (mark[3] - '0');
    exponent = mark[1] == '-' ? -exponent : exponent;
    if (exponent < POSITIONAL_LOW || exponent >= POSITIONAL_HIGH)
        return end;
    char lead = at[0], fraction[2 * FRACTION_MAX];
    int count = mark == at + 1 ? 0 : (int)(mark - at) - 2;
    memcpy(fraction, at + 2, FRACTION_MAX);
    memset(fraction + count, '0', FRACTION_MAX);
    if (exponent < 0) {
        memset(at, '0', 1 - POSITIONAL_LOW);
        at[1] = '.';
        at[1 - exponent] = lead;
        memcpy(at + 2 - exponent, fraction, FRACTION_MAX);
        return at + 2 - exponent + count;
    }
    memcpy(at + 1, fraction, FRACTION_MAX);
    at[exponent + 1] = '.';
    memcpy(at + exponent + 2, fraction + exponent, FRACTION_MAX);
    return at + 2 + (count > exponent ? count : exponent + 1);
}

static double power_of_ten(unsigned exponent)
{
    static const double units[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    static const double tens[] = {1e0, 1e10, 1e20, 1e30, 1e40};
    return tens[exponent / 10] * units[exponent % 10];
}

static double in_units_of(double value, int exponent)
{
    double power = power_of_ten((unsigned)abs(exponent));
    return exponent < 0 ? value * power : value / power;
}

/* Writes digits * 10^exponent as "d.ddde+XX". */
static char *write_scientific(char *at, uint64_t digits, int exponent)
{
    for (; digits % 10 == 0; digits /= 10)
        exponent++;
    char *end = write_unsigned(at + 1, digits);
    exponent += (int)(end - at) - 2;
    at[0] = at[1];
    at[1] = '.';
    end -= end == at + 2;
    *end++ = 'e';
    *end++ = exponent < 0 ? '-' : '+';
    exponent = exponent < 0 ? -exponent : exponent;
    *end++ = (char)('0' + exponent / 10);
    *end++ = (char)('0' + exponent % 10);
    return end;
}

/* Finds the coarsest power of ten with a multiple among the reals that round to a positive, finite
 * 16-bit float. A double has bits to spare for this, and is exact wherever a bound is met. */
static char *shortest_half(char *at, enum dtype dtype, uint16_t bits)
{
    double value = float_decode(dtype, bits), below = float_decode(dtype, bits - 1);
    double above = float_decode(dtype, bits + 1);
    double low = (below + value) / 2, high = isinf(above) ? 2 * value - low : (value + above) / 2;
    bool owns_bounds = bits % 2 == 0;
    int binary_exponent = (int)(f64_to_bits(value) >> F64_FRACTION_BITS) - F64_BIAS;
    for (int exponent = (int)((binary_exponent + 1) * LOG10_OF_2);; exponent--) {
        double units = in_units_of(value, exponent);
        double from = in_units_of(low, exponent), to = in_units_of(high, exponent);
        int64_t down = (int64_t)units, up = down + 1;
        bool down_fits = (double)down > from || ((double)down == from && owns_bounds);
        bool up_fits = (double)up < to || ((double)up == to && owns_bounds);
        if (down == 0 || (!down_fits && !up_fits))
            continue;
        double excess = units - (double)down;
        bool up_is_nearer = excess > 0.5 || (excess == 0.5 && up % 2 == 0);
        int64_t digits = up_fits && (up_is_nearer || !down_fits) ? up : down;
        return write_scientific(at, (uint64_t)digits, exponent);
    }
}

static char *write_float(char *at, enum dtype dtype, const void *element)
{
    double value = dtype == DTYPE_F64   ? *(const double *)element
                   : dtype == DTYPE_F32 ? *(const float *)element
                                        : float_decode(dtype, *(const uint16_t *)element);
    char *limit = at + NUMERAL_ROOM;
    if (isnan(value))
        return stpcpy(at, "NaN");
    *at = '-';
    at += signbit(value) != 0;
    value = fabs(value);
    if (isinf(value))
        return stpcpy(at, "Infinity");
    if (value == 0)
        return stpcpy(at, "0.0");
    if (dtype == DTYPE_F64)
        return respell(at, charconv_shortest_f64(at, limit, value));
    if (dtype == DTYPE_F32)
        return respell(at, charconv_shortest_f32(at, limit, (float)value));
    return respell(at, shortest_half(at, dtype, *(const uint16_t *)element & (HALF_SIGN - 1)));
}

char *numeral_write(char *at, enum dtype dtype, const void *element)
{
    switch (dtype) {
    case DTYPE_BOOL:
        return stpcpy(at, *(const uint8_t *)element ? "true" : "false");
    case DTYPE_I8:
        return write_signed(at, *(const int8_t *)element);
    case DTYPE_I16:
        return write_signed(at, *(const int16_t *)element);
    case DTYPE_I32:
        return write_signed(at, *(const int32_t *)element);
    case DTYPE_I64:
        return write_signed(at, *(const int64_t *)element);
    case DTYPE_U8:
        return write_unsigned(at, *(const uint8_t *)element);
    case DTYPE_U16:
        return write_unsigned(at, *(const uint16_t *)element);
    case DTYPE_U32:
        return write_unsigned(at, *(const uint32_t *)element);
    case DTYPE_U64:
        return write_unsigned(at, *(const uint64_t *)element);
    default:
        /* The fewest digits of so coarse a dtype would mislead: 448 would be 450. */
        if (dtype_is_storage(dtype))
            return write_float(at, DTYPE_F32,
                               &(float){storage_to_f32(dtype, *(const uint8_t *)element)});
        return write_float(at, dtype, element);
    }
}

char *numeral_write_any(char *at, enum dtype dtype, const void *element)
{
    if (!dtype_is_complex(dtype))
        return numeral_write(at, dtype, element);
    enum dtype real = dtype_real(dtype);
    char *sign = write_float(at, real, element);
    at = write_float(sign + 1, real, (const char *)element + dtype_size(real));
    *sign = '+';
    if (sign[1] == '-')
        memmove(sign, sign + 1, (size_t)(--at - sign));
    *at = 'j';
    return at + 1;
}
