/* The JSON values that can be one real element. */
#include "io/json/scalar.h"

#include "base/sizes.h"

#define WORD(literal) (literal), sizeof(literal) - 1

static const struct {
    const char *text;
    size_t length;
    enum json_scalar_kind kind;
    double value;
} words[] = {
    {WORD("false"), JSON_BOOL, 0},
    {WORD("true"), JSON_BOOL, 1},
    {WORD("NaN"), JSON_NON_FINITE, NAN},
    {WORD("Infinity"), JSON_NON_FINITE, INFINITY},
    {WORD("-Infinity"), JSON_NON_FINITE, -INFINITY},
    {WORD("\"NaN\""), JSON_NON_FINITE, NAN},
    {WORD("\"Infinity\""), JSON_NON_FINITE, INFINITY},
    {WORD("\"-Infinity\""), JSON_NON_FINITE, -INFINITY},
};

static const char *scan_word(const char *at, struct json_scalar *scalar)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (*at != *words[i].text || memcmp(at, words[i].text, words[i].length) != 0)
            continue;
        *scalar = (struct json_scalar){
            .kind = words[i].kind,
            .number = {.digits = words[i].value == 1, .plain_integer = true},
            .non_finite = words[i].value,
        };
        return at + words[i].length;
    }
    return NULL;
}

const char *json_scalar_scan(const char *at, struct json_scalar *scalar)
{
    scalar->kind = JSON_NUMBER;
    const char *end = decimal_scan(at, &scalar->number);
    if (!end)
        end = scan_word(at, scalar);
    return end && json_ends_word(*end) ? end : NULL;
}

const char *json_scalar_scan_quoted(const char *at, struct json_scalar *scalar)
{
    scalar->kind = JSON_NUMBER;
    const char *end = decimal_scan_loose(at + 1, '.', &scalar->number);
    if (!end) {
        scalar->kind = JSON_NON_FINITE;
        end = decimal_scan_non_finite(at + 1, &scalar->non_finite);
    }
    return end && *end == '"' ? end + 1 : NULL;
}

bool json_scalar_store(const struct json_scalar *scalar, struct json_type type, void *element)
{
    bool is_whole_type = type.dtype == DTYPE_BOOL || dtype_is_integer(type.dtype);
    if (scalar->kind == JSON_NON_FINITE)
        return !is_whole_type && decimal_store_f64(scalar->non_finite, type.dtype, element);
    if (is_whole_type && !type.stated && scalar->kind != JSON_BOOL &&
        (type.dtype == DTYPE_BOOL || !json_scalar_is_integer(scalar) ||
         json_scalar_is_negative_zero(scalar)))
        return false;
    struct decimal number = scalar->number;
    number.saturates = type.saturates;
    bool holds = decimal_store(&number, type.dtype, element);
    return is_whole_type || type.stated ? holds
                                        : decimal_fate_of_integer(&number) != DECIMAL_CHANGED;
}

const char *json_scalar_read_any(const char *at, const struct json_type *type, void *element)
{
    struct json_scalar scalar;
    const char *end = json_scalar_scan(at, &scalar);
    return end && json_scalar_store(&scalar, *type, element) ? end : NULL;
}
