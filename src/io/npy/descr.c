/* Parsing a descr, and telling what its codes mean. */
#include "io/npy/descr.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "io/request.h"
#include "tensor/dtypes.h"

enum {
    DEPTH_MAX = 32,
    SIZE_DIGITS_MAX = 10, /* NumPy keeps an item's size in an int */
    UNICODE_SIZE = 4
};

/* Without the byte order. NumPy has no bfloat16, and saves that of ml_dtypes as two void bytes,
 * as it does all but one of the storage dtypes as one. */
static const char *const codes[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "b1", [DTYPE_I8] = "i1",  [DTYPE_I16] = "i2",   [DTYPE_I32] = "i4",
    [DTYPE_I64] = "i8",  [DTYPE_U8] = "u1",  [DTYPE_U16] = "u2",   [DTYPE_U32] = "u4",
    [DTYPE_U64] = "u8",  [DTYPE_F16] = "f2", [DTYPE_BF16] = "V2",  [DTYPE_F32] = "f4",
    [DTYPE_F64] = "f8",  [DTYPE_C64] = "c8", [DTYPE_C128] = "c16", [DTYPE_E5M2] = "f1",
};

/* By how the code begins. */
static const struct {
    const char *code, *what;
} refused[] = {
    {"M", "dates (datetime64)"}, {"m", "dates (timedelta64)"},    {"f12", "long doubles"},
    {"f16", "long doubles"},     {"c24", "complex long doubles"}, {"c32", "complex long doubles"},
};

const char *descr_code(enum dtype dtype)
{
    return codes[dtype] ? codes[dtype] : "V1";
}

static const char *skip_byte_order(const char *code)
{
    code += *code && strchr("<>|=", *code);
    return strcmp(code, "?") == 0 ? codes[DTYPE_BOOL] : code;
}

static bool fail_unknown(const char *name, const char *code, struct error *err)
{
    return error_set(err, "%s: unknown dtype '%.40s' in the .npy header", name, code);
}

static bool name_void_bytes(const struct input_request *request, const char *name, const char *code,
                            struct element_format *storage, struct error *err)
{
    if (!request->has_dtype) {
        error_set(err, "%s: the elements are void bytes (%s), whose type the file does not state",
                  name, code);
        return error_hint(err, "name the type that it was saved from, as in %s:DTYPE%s",
                          request->path,
                          strcmp(code, "V1") == 0
                              ? "; float8_e4m3fn, float8_e4m3fnuz, float8_e5m2fnuz, float8_e8m0fnu "
                                "and float4_e2m1fn are all saved so, but read differently"
                              : "");
    }
    storage->dtype = request->dtype;
    char fitting[sizeof "V18446744073709551615"];
    snprintf(fitting, sizeof fitting, "V%zu", dtype_size(storage->dtype));
    return strcmp(code, fitting) == 0 ||
           error_set(err, "%s: the elements are void bytes (%s), but %s needs %s", name, code,
                     dtype_name(request->dtype), fitting);
}

bool descr_is_text(const struct descr *descr, struct fixed_text *text)
{
    const char *bare = descr->code ? skip_byte_order(descr->code) : "";
    *text = (struct fixed_text){descr->item_size, *bare != 'U'          ? FIXED_BYTES
                                                  : *descr->code == '>' ? FIXED_UTF32_BIG_ENDIAN
                                                                        : FIXED_UTF32};
    return *bare && strchr("USa", *bare);
}

bool descr_interpret(const struct input_request *request, const char *name, const char *code,
                     struct element_format *storage, struct error *err)
{
    const char *bare = skip_byte_order(code);
    *storage = (struct element_format){.big_endian = *code == '>'};
    if (*bare == 'V' && (request->has_dtype || strcmp(bare, codes[DTYPE_BF16]) != 0))
        return name_void_bytes(request, name, bare, storage, err);
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        if (codes[each] && strcmp(bare, codes[each]) == 0) {
            storage->dtype = each;
            return request_check_type(request, name, each, err);
        }
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strncmp(bare, refused[i].code, strlen(refused[i].code)) == 0)
            return error_set(err, "%s: the array holds %s ('%s'), which are not read", name,
                             refused[i].what, code);
    return fail_unknown(name, code, err);
}

bool descr_bytes(int64_t item_size, const struct shape *shape, int64_t *bytes)
{
    int64_t total = size_max(item_size, 1);
    for (int axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(total, size_max(shape->extent[axis], 1), &total))
            return false;
    *bytes = item_size * shape_count(shape);
    return true;
}

/* code = string, which holds [byte order] letter digits ["[" unit "]"] */
static bool parse_code(struct header_literal *literal, struct descr *descr, struct error *err)
{
    if (!literal_string(literal, &descr->code, err))
        return false;
    const char *bare = skip_byte_order(descr->code);
    if ((descr->is_pickled = *bare == 'O'))
        return true;
    size_t digits = *bare ? strspn(bare + 1, "0123456789") : 0;
    if (digits == 0 || digits > SIZE_DIGITS_MAX || (bare[1 + digits] && bare[1 + digits] != '['))
        return fail_unknown(literal->name, descr->code, err);
    descr->item_size = strtoll(bare + 1, NULL, 10) * (*bare == 'U' ? UNICODE_SIZE : 1);
    return true;
}

static bool parse_type(struct header_literal *literal, struct descr *descr, int depth,
                       struct error *err);

/* The rest of a tuple: ["," shape] [","] ")" */
static bool parse_subarray(struct header_literal *literal, struct descr *descr, struct error *err)
{
    if (!literal_end_item(literal, ')', err))
        return false;
    return literal_accept(literal, ")") ||
           (literal_shape(literal, &descr->shape, err) && literal_end_item(literal, ')', err) &&
            (literal_accept(literal, ")") || literal_expected(literal, "')'", err)));
}

/* name = string | "(" title "," string ")" */
static bool parse_name(struct header_literal *literal, const char **name, struct error *err)
{
    if (!literal_accept(literal, "("))
        return literal_string(literal, name, err);
    return literal_string(literal, name, err) && literal_end_item(literal, ')', err) &&
           literal_string(literal, name, err) &&
           (literal_accept(literal, ")") || literal_expected(literal, "')'", err));
}

/* fields = [field {"," field} [","]] "]"      field = "(" name "," type ["," shape] ")" */
static bool parse_fields(struct header_literal *literal, struct descr *descr, int depth,
                         struct error *err)
{
    for (struct descr **last = &descr->fields; !literal_accept(literal, "]");) {
        struct descr field = {.offset = descr->item_size};
        int64_t size;
        if (!literal_accept(literal, "("))
            return literal_expected(literal, "a field in parentheses", err);
        if (!parse_name(literal, &field.name, err) || !literal_end_item(literal, ')', err) ||
            !parse_type(literal, &field, depth + 1, err) || !parse_subarray(literal, &field, err) ||
            !literal_end_item(literal, ']', err))
            return false;
        if (!descr_bytes(field.item_size, &field.shape, &size) ||
            __builtin_add_overflow(descr->item_size, size, &descr->item_size))
            return error_set(err, "%s: the fields in the header are too large", literal->name);
        descr->is_pickled |= field.is_pickled;
        if (!*field.name && field.code && *skip_byte_order(field.code) == 'V')
            continue;
        if (!(*last = arena_copy(literal->arena, &field, sizeof field, err)))
            return false;
        last = &(*last)->next;
        descr->field_count++;
    }
    return true;
}

/* type = code | "[" fields | "(" type "," shape ")" */
static bool parse_type(struct header_literal *literal, struct descr *descr, int depth,
                       struct error *err)
{
    if (depth > DEPTH_MAX)
        return error_set(err, "%s: the fields are nested deeper than the limit of %d",
                         literal->name, DEPTH_MAX);
    if (literal_accept(literal, "["))
        return parse_fields(literal, descr, depth, err);
    if (literal_accept(literal, "("))
        return parse_type(literal, descr, depth + 1, err) && parse_subarray(literal, descr, err);
    return parse_code(literal, descr, err);
}

bool descr_parse(struct header_literal *literal, struct descr *descr, struct error *err)
{
    *descr = (struct descr){0};
    return parse_type(literal, descr, 0, err);
}
