/* The elements are raw bytes, in the message or another file, or else the numbers of a typed field.
 */
#include "io/onnx/tensor.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "io/archive.h"
#include "io/beside.h"
#include "io/deferred.h"
#include "io/words.h"

enum { TYPE_STRING = 8, LOCATION_EXTERNAL = 1, STEP_SIZE = 32 << 10 };

static const uint8_t type_numbers[DTYPE_COUNT] = {
    [DTYPE_F32] = 1,       [DTYPE_U8] = 2,    [DTYPE_I8] = 3,        [DTYPE_U16] = 4,
    [DTYPE_I16] = 5,       [DTYPE_I32] = 6,   [DTYPE_I64] = 7,       [DTYPE_BOOL] = 9,
    [DTYPE_F16] = 10,      [DTYPE_F64] = 11,  [DTYPE_U32] = 12,      [DTYPE_U64] = 13,
    [DTYPE_C64] = 14,      [DTYPE_C128] = 15, [DTYPE_BF16] = 16,     [DTYPE_E4M3FN] = 17,
    [DTYPE_E4M3FNUZ] = 18, [DTYPE_E5M2] = 19, [DTYPE_E5M2FNUZ] = 20, [DTYPE_E2M1] = 23,
    [DTYPE_E8M0] = 24};

uint64_t onnx_type_of(enum dtype dtype)
{
    return type_numbers[dtype];
}

struct onnx_tensor {
    struct medium medium;
    struct wire_span message;
    const char *key;
    struct shape shape;
    uint64_t type;
    enum dtype dtype;
    bool is_segment, is_external, has_raw;
    struct wire_span raw;
    const char *location, *offset, *length; /* of external data, or NULL */

    int64_t typed_size, typed_fields;
    struct wire_span last_typed;
};

static bool take_dims(struct cursor *cursor, struct wire_span span, struct shape *shape,
                      struct error *err)
{
    for (uint64_t extent; wire_has_more(&span);)
        if (!wire_next_number(cursor, &span, WIRE_VARINT, &extent, err) ||
            !stored_add_axis(cursor->medium.name, shape, extent, err))
            return false;
    return true;
}

static bool take_field(struct cursor *cursor, const struct wire_field *field, struct onnx_tensor *t,
                       struct error *err)
{
    const char *key, *value;
    switch (field->number) {
    case TENSOR_DIMS:
        return take_dims(cursor, field->span, &t->shape, err);
    case TENSOR_DATA_TYPE:
        t->type = field->value;
        return true;
    case TENSOR_SEGMENT:
        return t->is_segment = true;
    case TENSOR_NAME:
        return (t->key = wire_text(cursor, field, err)) != NULL;
    case TENSOR_RAW_DATA:
        t->raw = field->span;
        return t->has_raw = true;
    case TENSOR_DATA_LOCATION:
        t->is_external = field->value == LOCATION_EXTERNAL;
        return true;
    case TENSOR_EXTERNAL_DATA:
        if (!wire_pair(cursor, field->span, &key, &value, err))
            return false;
        t->location = strcmp(key, "location") == 0 ? value : t->location;
        t->offset = strcmp(key, "offset") == 0 ? value : t->offset;
        t->length = strcmp(key, "length") == 0 ? value : t->length;
        return true;
    default:
        return true;
    }
}

static enum onnx_tensor_field typed_field_of(const struct onnx_tensor *t)
{
    enum dtype real = dtype_real(t->dtype);
    return t->type == TYPE_STRING                   ? TENSOR_STRING_DATA
           : real == DTYPE_F32                      ? TENSOR_FLOAT_DATA
           : real == DTYPE_F64                      ? TENSOR_DOUBLE_DATA
           : real == DTYPE_I64                      ? TENSOR_INT64_DATA
           : real == DTYPE_U32 || real == DTYPE_U64 ? TENSOR_UINT64_DATA
                                                    : TENSOR_INT32_DATA;
}

/* Calls `take` for each field that has elements. */
static bool each_typed(const struct onnx_tensor *t,
                       bool (*take)(struct cursor *, const struct onnx_tensor *, struct wire_span,
                                    void *, struct error *),
                       void *context, struct error *err)
{
    struct cursor cursor = {t->medium, .what = "a tensor"};
    struct wire_field field;
    for (struct wire_span message = t->message; wire_has_more(&message);)
        if (!wire_next_field(&cursor, &message, &field, err) ||
            (field.number == typed_field_of(t) && !take(&cursor, t, field.span, context, err)))
            return false;
    return true;
}

static bool take_string(struct cursor *cursor, const struct onnx_tensor *t, struct wire_span span,
                        void *words, struct error *err)
{
    struct budget *budget = t->medium.input->arena->budget;
    size_t size = (size_t)(span.end - span.start);
    char *text = budget_alloc(budget, size, err);
    cursor->at = span.start;
    bool is_added =
        text && cursor_take(cursor, text, size, err) && words_add(words, text, size, err);
    budget_free(budget, text);
    return is_added;
}

static bool read_strings(void *t, struct words *words, struct error *err)
{
    return each_typed(t, take_string, words, err);
}

struct typed_numbers {
    struct filling *filling;
    size_t size;
    char bytes[STEP_SIZE];
};

/* Each number has the bits of an element, or of half a complex one, in its low bytes. */
static bool take_numbers(struct cursor *cursor, const struct onnx_tensor *t, struct wire_span span,
                         void *context, struct error *err)
{
    struct typed_numbers *numbers = context;
    enum dtype real = dtype_real(t->dtype);
    enum wire_type type = real == DTYPE_F32   ? WIRE_FIXED32
                          : real == DTYPE_F64 ? WIRE_FIXED64
                                              : WIRE_VARINT;
    for (uint64_t bits; wire_has_more(&span);) {
        if (!wire_next_number(cursor, &span, type, &bits, err))
            return false;
        memcpy(numbers->bytes + numbers->size, &bits, dtype_size(real));
        numbers->size = (numbers->size + dtype_size(real)) % STEP_SIZE;
        if (numbers->size == 0 && !filling_append(numbers->filling, numbers->bytes, STEP_SIZE, err))
            return false;
    }
    return true;
}

static bool decode_numbers(void *t, struct filling *filling, struct error *err)
{
    struct typed_numbers numbers = {.filling = filling};
    return each_typed(t, take_numbers, &numbers, err) &&
           filling_append(filling, numbers.bytes, numbers.size, err);
}

static bool count_field(struct cursor *cursor, const struct onnx_tensor *same,
                        struct wire_span span, void *context, struct error *err)
{
    struct onnx_tensor *t = context;
    (void)cursor;
    (void)same;
    (void)err;
    t->typed_size += span.end - span.start;
    t->typed_fields++;
    t->last_typed = span;
    return true;
}

static bool fail_size(const struct onnx_tensor *t, int64_t size, struct error *err)
{
    return error_set(
        err, "%s: truncated or corrupt: its %" PRId64 " bytes of data do not fit the shape %s",
        t->medium.name, size, shape_text(&t->shape).text);
}

static bool make_stored(const struct onnx_tensor *t, struct input *input, struct wire_span span,
                        struct data *data, struct error *err)
{
    struct element_format storage = {t->dtype, .is_packed = t->dtype == DTYPE_E2M1};
    int64_t count = shape_count(&t->shape), size = storage.is_packed
                                                       ? size_divide_up(count, 2)
                                                       : count * (int64_t)dtype_size(t->dtype);
    /* External data may go on to that of other tensors. */
    if (t->is_external && !t->length ? size > span.end - span.start : size != span.end - span.start)
        return fail_size(t, span.end - span.start, err);
    return stored_tensor(&(struct medium){t->medium.name, .input = input}, span.start, storage,
                         &t->shape, data, err);
}

static bool make_typed(struct onnx_tensor *t, struct data *data, struct error *err)
{
    struct input *input = t->medium.input;
    if (!each_typed(t, count_field, t, err))
        return false;
    if (t->type == TYPE_STRING ? t->typed_fields != shape_count(&t->shape)
                               : t->typed_size < shape_count(&t->shape))
        return fail_size(t, t->typed_size, err);
    bool is_fixed = dtype_real(t->dtype) == DTYPE_F32 || dtype_real(t->dtype) == DTYPE_F64;
    if (t->type != TYPE_STRING &&
        (shape_count(&t->shape) == 0 || (is_fixed && t->typed_fields == 1)))
        return make_stored(t, input, t->last_typed, data, err);
    struct onnx_tensor *kept = arena_copy(input->arena, t, sizeof *t, err);
    return kept &&
           (t->type == TYPE_STRING
                ? words_tensor(input, t->medium.name, &t->shape, read_strings, kept, data, err)
                : deferred_tensor(input, t->medium.name, (struct element_format){.dtype = t->dtype},
                                  &t->shape, decode_numbers, kept, data, err));
}

/* -1 unless it is a whole number. */
static int64_t parse_count(const char *text)
{
    char *end;
    errno = 0;
    int64_t count = strtoll(text, &end, 10);
    return errno != 0 || *end || end == text || count < 0 ? -1 : count;
}

static bool make_external(const struct onnx_tensor *t, struct data *data, struct error *err)
{
    int64_t offset = t->offset ? parse_count(t->offset) : 0,
            length = t->length ? parse_count(t->length) : 0;
    struct input *file;
    if (!t->location || !*t->location || offset < 0 || length < 0)
        return error_set(
            err, "%s: corrupt: its external data has no location, or a bad offset or length",
            t->medium.name);
    if (!beside_open(t->medium.input, t->location, &file, err))
        return false;
    if (offset > file->size || length > file->size - offset)
        return error_set(err, "%s: truncated: the data of %s lies beyond its %" PRId64 " bytes",
                         file->name, t->medium.name, file->size);
    return make_stored(
        t, file, (struct wire_span){offset, t->length ? offset + length : file->size}, data, err);
}

static bool make_tensor(struct onnx_tensor *t, struct data *data, struct error *err)
{
    struct input *input = t->medium.input;
    while (t->dtype < DTYPE_COUNT && type_numbers[t->dtype] != t->type)
        t->dtype++;
    if (t->is_segment)
        return tree_refuse_type(input->arena, t->medium.name,
                                "a sequence, or a segment of a tensor", data, err);
    if (t->type == TYPE_STRING)
        return make_typed(t, data, err);
    if (t->dtype == DTYPE_COUNT || (t->dtype == DTYPE_E2M1 && !t->is_external && !t->has_raw)) {
        error_set(err, "%s has the ONNX data type %" PRIu64 ", which is not read", t->medium.name,
                  t->type);
        return tree_refuse(input->arena, data, REFUSED_TYPE, err);
    }
    return t->is_external ? make_external(t, data, err)
           : t->has_raw   ? make_stored(t, input, t->raw, data, err)
                          : make_typed(t, data, err);
}

bool onnx_read_tensor(struct cursor *cursor, struct wire_span message, bool is_member,
                      struct data *data, struct error *err)
{
    struct input *input = cursor->medium.input;
    struct onnx_tensor t = {cursor->medium, message, .key = ""};
    struct wire_field field;
    while (wire_has_more(&message))
        if (!wire_next_field(cursor, &message, &field, err) || !take_field(cursor, &field, &t, err))
            return false;
    *data = (struct data){DATA_NULL, .key = t.key};
    if (is_member && !tree_wants(input, t.key))
        return true;
    return (!is_member || (t.medium.name = archive_name(input->arena, input->name, t.key, err))) &&
           (make_tensor(&t, data, err) || tree_refuse(input->arena, data, REFUSED_DAMAGE, err));
}
