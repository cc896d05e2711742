/* The JSON values that can be one real element: numbers, bools, and the non-finite floats. */
#ifndef TENSQ_IO_JSON_SCALAR_H
#define TENSQ_IO_JSON_SCALAR_H

#include "io/json/text.h"
#include "io/number/decimal.h"

enum json_scalar_kind { JSON_NUMBER, JSON_BOOL, JSON_NON_FINITE };

struct json_scalar {
    enum json_scalar_kind kind;
    struct decimal number; /* 0 or 1 for a bool */
    double non_finite;
};

/* How scalars become elements. A dtype that is only inferred from the scalars so far takes those
 * that are written as its kind; a stated one takes every value that it can hold. */
struct json_type {
    enum dtype dtype;
    bool stated;
    bool saturates; /* as in struct decimal */
};

/* Returns the end of the scalar at `at`, or NULL if there is none. */
const char *json_scalar_scan(const char *at, struct json_scalar *scalar);

SCALAR_INLINE bool json_scalar_is_integer(const struct json_scalar *scalar)
{
    return scalar->kind != JSON_NON_FINITE && scalar->number.plain_integer;
}

/* "-0" is 0 among integers and -0.0 among floats, and which of them it is among may be unknown. */
SCALAR_INLINE bool json_scalar_is_negative_zero(const struct json_scalar *scalar)
{
    return json_scalar_is_integer(scalar) && scalar->number.digits == 0 &&
           !scalar->number.too_many_digits && scalar->number.negative;
}

/* The same for a number in quotes, spelt in any of the ways that programs print one. */
const char *json_scalar_scan_quoted(const char *at, struct json_scalar *scalar);

/* False if the type does not take the scalar. An inferred integer type does not take "-0", nor an
 * inferred float type an integer whose digits would change. A float type gets the element even so.
 */
bool json_scalar_store(const struct json_scalar *scalar, struct json_type type, void *element);

/* The slow half of json_scalar_read. */
const char *json_scalar_read_any(const char *at, const struct json_type *type, void *element);

/* Scans and stores at once. Returns the end, or NULL if either fails. In the two usual cases the
 * number never leaves the registers. */
SCALAR_INLINE const char *json_scalar_read(const char *at, const struct json_type *type,
                                           void *element)
{
    if (type->dtype != DTYPE_F64 && type->dtype != DTYPE_I64)
        return json_scalar_read_any(at, type, element);
    struct decimal number;
    const char *end = decimal_scan(at, &number);
    if (!end || !json_ends_word(*end))
        return json_scalar_read_any(at, type, element);
    if (type->dtype == DTYPE_F64) {
        number.saturates = type->saturates;
        double value = *(double *)element = decimal_to_f64(&number);
        /* Only a large number can be infinite, or an integer that has been rounded. */
        return fabs(value) < 0x1p53 || (!number.plain_integer && fabs(value) < INFINITY)
                   ? end
                   : json_scalar_read_any(at, type, element);
    }
    /* The subtraction wraps for "-0". */
    if (!number.plain_integer || number.too_many_digits ||
        number.digits - number.negative > INT64_MAX)
        return json_scalar_read_any(at, type, element);
    *(uint64_t *)element = number.negative ? -number.digits : number.digits;
    return end;
}

#endif
