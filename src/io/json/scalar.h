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
};

/* The slow half of json_scalar_scan. */
const char *json_scalar_scan_word(const char *at, struct json_scalar *scalar);

/* Returns the end of the scalar at `at`, or NULL if there is none. */
SCALAR_INLINE const char *json_scalar_scan(const char *at, struct json_scalar *scalar)
{
    scalar->kind = JSON_NUMBER;
    const char *end = decimal_scan(at, &scalar->number);
    if (!end)
        end = json_scalar_scan_word(at, scalar);
    return end && json_ends_word(*end) ? end : NULL;
}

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

/* The slow half of json_scalar_store. */
bool json_scalar_store_any(const struct json_scalar *scalar, struct json_type type, void *element);

/* False if the type does not take the scalar. An inferred integer type does not take "-0". */
SCALAR_INLINE bool json_scalar_store(const struct json_scalar *scalar, struct json_type type,
                                     void *element)
{
    const struct decimal *number = &scalar->number;
    if (scalar->kind == JSON_NUMBER && type.dtype == DTYPE_F64) {
        *(double *)element = decimal_to_f64(number);
        return true;
    }
    if (scalar->kind == JSON_NUMBER && type.dtype == DTYPE_I64 && number->plain_integer &&
        !number->too_many_digits && number->digits - number->negative <= INT64_MAX) {
        *(uint64_t *)element = number->negative ? -number->digits : number->digits;
        return true;
    }
    return json_scalar_store_any(scalar, type, element);
}

#endif
