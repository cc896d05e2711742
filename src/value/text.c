/* Building strings, and spelling values. */
#include "value/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "array/vector.h"
#include "base/utf8.h"
#include "io/number/numeral.h"
#include "tensor/dtypes.h"
#include "value/alias.h"
#include "value/callable.h"
#include "value/number.h"
#include "value/record.h"

int64_t text_length(const char *text)
{
    int64_t length = 0;
    for (; *text; length++)
        text = text_skip(text, 1);
    return length;
}

const char *text_skip(const char *text, int64_t count)
{
    for (; count > 0 && *text; count--) {
        int size = (unsigned char)*text < 0x80 ? 1 : utf8_decode(text, &(uint32_t){0});
        text += size > 0 ? size : 1;
    }
    return text;
}

bool text_copy(struct context *cx, const char *start, const char *end, struct value *string)
{
    *string = value_string(arena_copy(cx->arena, start, (size_t)(end - start), cx->err));
    return string->string != NULL;
}

static bool reserve(struct text_builder *text, wide_int more)
{
    struct context *cx = text->cx;
    if (!text->has_failed && more > (wide_int)(TEXT_SIZE_MAX - text->size))
        text->has_failed = !error_set(cx->err, "this string would pass the limit of 64 MiB");
    if (text->has_failed || text->size + (size_t)more < text->capacity)
        return !text->has_failed;
    size_t capacity = 2 * text->size + (size_t)more + NUMERAL_ROOM;
    char *bytes = arena_alloc(cx->arena, capacity, 1, cx->err);
    if (bytes && text->size > 0)
        memcpy(bytes, text->bytes, text->size);
    text->bytes = bytes;
    text->capacity = capacity;
    text->has_failed = !bytes;
    return bytes != NULL;
}

void text_add_repeated(struct text_builder *text, const char *bytes, size_t size, int64_t times)
{
    if (times <= 0 || size == 0 || !reserve(text, (wide_int)size * times))
        return;
    for (; times > 0; times--, text->size += size)
        memcpy(text->bytes + text->size, bytes, size);
}

void text_add_bytes(struct text_builder *text, const char *bytes, size_t size)
{
    text_add_repeated(text, bytes, size, 1);
}

void text_add(struct text_builder *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

bool text_finish(struct text_builder *text, struct value *string)
{
    *string = value_string(text->bytes ? text->bytes : "");
    return !text->has_failed;
}

/* The parts of a complex number go without ".0". */
static void add_real(struct text_builder *text, enum dtype dtype, const void *element, bool is_part)
{
    char digits[NUMERAL_ROOM];
    double real = number_decode(dtype, element).number.re;
    size_t length = (size_t)(numeral_write(digits, dtype, element) - digits);
    if (!isfinite(real))
        text_add(text, isnan(real) ? "nan" : real < 0 ? "-inf" : "inf");
    else
        text_add_bytes(text, digits,
                       is_part && memcmp(digits + length - 2, ".0", 2) == 0 ? length - 2 : length);
}

static void add_element(struct text_builder *text, enum dtype dtype, const char *element)
{
    struct value number = number_decode(dtype, element);
    if (number.kind <= VALUE_INTEGER) {
        text_add_value(text, number, false);
    } else if (number.kind == VALUE_REAL) {
        add_real(text, dtype, element, false);
    } else {
        enum dtype part = dtype_real(dtype);
        bool has_real = number.number.re != 0 || signbit(number.number.re);
        if (has_real) {
            text_add(text, "(");
            add_real(text, part, element, true);
            text_add(text, signbit(number.number.im) && !isnan(number.number.im) ? "" : "+");
        }
        add_real(text, part, element + dtype_size(part), true);
        text_add(text, has_real ? "j)" : "j");
    }
}

static void add_elements(struct text_builder *text, const struct node *x, int axis, const char **at)
{
    if (axis == x->shape->rank) {
        add_element(text, x->dtype, *at);
        *at += dtype_size(x->dtype);
        return;
    }
    text_add(text, "[");
    for (int64_t i = 0; i < x->shape->extent[axis] && !text->has_failed; i++) {
        text_add(text, i > 0 ? ", " : "");
        add_elements(text, x, axis + 1, at);
    }
    text_add(text, "]");
}

static void add_tensor(struct text_builder *text, struct node *x)
{
    const char *elements = reserve(text, (wide_int)x->count * 2) ? vector_force(text->cx, x) : NULL;
    text->has_failed = !elements;
    if (elements)
        add_elements(text, x, 0, &elements);
}

static void add_quoted(struct text_builder *text, const char *string)
{
    static const char plain[] = "\\\n\r\t", escaped[] = "\\nrt";
    const char *quote = strchr(string, '\'') && !strchr(string, '"') ? "\"" : "'";
    text_add(text, quote);
    for (; *string; string++) {
        char bytes[sizeof "\\xNN"] = {*string};
        if (strchr(plain, *string) || *string == *quote)
            snprintf(bytes, sizeof bytes, "\\%c",
                     *string == *quote ? *quote : escaped[strchr(plain, *string) - plain]);
        else if ((unsigned char)*string < ' ' || *string == 0x7f)
            snprintf(bytes, sizeof bytes, "\\x%02x", (unsigned char)*string);
        text_add(text, bytes);
    }
    text_add(text, quote);
}

static void add_items(struct text_builder *text, struct value value)
{
    const struct list *list;
    if (!list_from(text->cx, value, &list)) {
        text->has_failed = true;
        return;
    }
    bool is_tuple = list_is_immutable(list) && list->step == 0;
    text_add(text, is_tuple ? "(" : "[");
    for (int64_t i = 0; i < list->count && !text->has_failed; i++) {
        struct value item;
        text_add(text, i > 0 ? ", " : "");
        text->has_failed |= !list_item(text->cx, list, i, &item);
        text_add_value(text, item, true);
    }
    text_add(text, !is_tuple ? "]" : list->count == 1 ? ",)" : ")");
}

static void add_fields(struct text_builder *text, const struct record *record)
{
    text_add(text, "{");
    for (size_t i = 0; i < record->count; i++) {
        text_add(text, i > 0 ? ", " : "");
        add_quoted(text, record->fields[i].key);
        text_add(text, ": ");
        text_add_value(text, record->fields[i].value, true);
    }
    text_add(text, "}");
}

void text_add_value(struct text_builder *text, struct value value, bool is_quoted)
{
    if (text->has_failed || (text->has_failed = !alias_check(text->cx, value.alias, NULL)))
        return;
    switch (value.kind) {
    case VALUE_NONE:
    case VALUE_BOOL:
        text_add(text, value.kind == VALUE_NONE ? "None" : value.integer ? "True" : "False");
        break;
    case VALUE_INTEGER:
        text_add(text, integer_text(value.integer).text);
        break;
    case VALUE_REAL:
    case VALUE_COMPLEX:
        add_element(text, number_dtype(value), (const char *)&value.number);
        break;
    case VALUE_TENSOR:
        add_tensor(text, value.node);
        break;
    case VALUE_RAGGED:
    case VALUE_TEXT:
    case VALUE_LIST:
        add_items(text, value);
        break;
    case VALUE_RECORD:
        add_fields(text, value.record);
        break;
    case VALUE_STRING:
        (is_quoted ? add_quoted : text_add)(text, value.string);
        break;
    case VALUE_DTYPE:
    case VALUE_FUNCTION:
        text_add(text, value.kind == VALUE_DTYPE ? dtype_name(value.dtype) : value.callable->name);
        break;
    default:
        text->has_failed = !value_refuse(text->cx, value, "a value that has a text");
    }
}

bool text_of(struct context *cx, struct value value, bool is_quoted, struct value *string)
{
    struct text_builder text = {cx};
    text_add_value(&text, value, is_quoted);
    return text_finish(&text, string);
}
