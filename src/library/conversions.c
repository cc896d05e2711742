/* Python's conversions to weak numbers and to text, and printing. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "array/vector.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "library/call/interpreter.h"
#include "value/alias.h"
#include "value/format.h"
#include "value/number.h"
#include "value/read.h"
#include "value/strict.h"

/* Any tensor of one element counts. */
static bool read_one(struct call *call, struct value *number)
{
    struct value x = call->arguments[0];
    if (x.kind == VALUE_TENSOR && x.node->count == 1)
        return number_force(call->cx, x.node, number);
    if (value_is_number(*number = x))
        return true;
    if (x.kind != VALUE_TENSOR && x.kind != VALUE_LIST && x.kind != VALUE_RAGGED)
        return value_refuse(call->cx, x, "a number");
    error_set(call->cx->err, "%s takes one element, not %s%s", call->entry->name.text,
              x.kind == VALUE_TENSOR ? "shape " : "",
              x.kind == VALUE_TENSOR ? shape_text(x.node->shape).text : value_kind_name(x));
    return error_hint(call->cx->err,
                      "a cast names its width, as in i64(x) or f64(x); x.tolist() makes a list");
}

static bool call_item(struct call *call, struct value *result)
{
    return read_one(call, result);
}

/* Without the blanks around it, and without the underscores between its digits. NULL with the error
 * set. */
static char *number_text(struct context *cx, const char *string)
{
    char *text = arena_alloc(cx->arena, strlen(string) + 1, 1, cx->err), *to = text;
    for (string += strspn(string, " \t\r\n"); text && string[strspn(string, " \t\r\n")]; string++)
        if (*string != '_' || to == text || !isxdigit((unsigned char)string[-1]) ||
            !isxdigit((unsigned char)string[1]))
            *to++ = *string;
    return text;
}

static bool parse_integer(struct call *call, struct value *result)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
    int64_t base;
    const char *at = number_text(call->cx, call->arguments->string);
    if (!at || !argument_integer(call, 1, &base))
        return false;
    int sign = *at == '-' ? -1 : 1;
    at += *at == '-' || *at == '+';
    at += *at == '0' && tolower((unsigned char)at[1]) == (base == 2    ? 'b'
                                                          : base == 8  ? 'o'
                                                          : base == 16 ? 'x'
                                                                       : -1)
              ? 2
              : 0;
    bool is_sound = *at && base >= 2 && base < (int64_t)sizeof digits;
    wide_int integer = 0;
    for (const char *digit; is_sound && *at; at++)
        is_sound = (digit = memchr(digits, tolower((unsigned char)*at), (size_t)base)) &&
                   number_try_exactly(OP_MULTIPLY, integer, base, &integer) &&
                   number_try_exactly(OP_ADD, integer, sign * (digit - digits), &integer);
    *result = value_integer(integer);
    return is_sound ||
           error_set(call->cx->err, "'%s' is not an integer of at most 128 bits in base %d",
                     call->arguments->string, (int)base);
}

static bool call_int(struct call *call, struct value *result)
{
    struct value x;
    if (call->arguments->kind == VALUE_STRING)
        return parse_integer(call, result);
    if (call->given[1])
        return error_set(call->cx->err, "int takes a base only with a string");
    if (!read_one(call, &x))
        return false;
    if (x.kind == VALUE_COMPLEX || (x.kind == VALUE_REAL && !(fabs(x.number.re) < 0x1p127)))
        return error_set(call->cx->err, "no integer of 128 bits holds %s",
                         x.kind == VALUE_COMPLEX ? "a complex number"
                         : isnan(x.number.re)    ? "NaN"
                                                 : "a float this large");
    *result = value_integer(x.kind == VALUE_REAL ? (wide_int)x.number.re : x.integer);
    return true;
}

static bool call_float(struct call *call, struct value *result)
{
    struct value x = call->arguments[0];
    if (x.kind == VALUE_STRING) {
        char *end, *text = number_text(call->cx, x.string);
        *result = value_real(text ? strtod(text, &end) : 0);
        return text && ((end > text && !*end && !strpbrk(text, "xX(")) ||
                        error_set(call->cx->err, "'%s' is not a number", x.string));
    }
    if (!read_one(call, &x))
        return false;
    *result = value_real(number_real(x));
    return x.kind != VALUE_COMPLEX || error_set(call->cx->err, "a complex number is no float") ||
           error_hint(call->cx->err, "take real(x), imag(x) or abs(x)");
}

static bool call_truth(struct call *call, struct value *result)
{
    bool truth = false, sound = read_condition(call->cx, call->arguments[0], &truth);
    *result = value_bool(truth);
    return sound;
}

static bool take_elements(struct context *cx, const struct node *x, int axis, const char **at,
                          struct value *result)
{
    if (axis == x->shape->rank) {
        *result = number_decode(x->dtype, *at);
        *at += dtype_size(x->dtype);
        return true;
    }
    struct list *list = list_create(cx, (size_t)x->shape->extent[axis], result);
    for (struct value item; list && list->count < x->shape->extent[axis];)
        if (!take_elements(cx, x, axis + 1, at, &item) || !list_append(cx, list, item))
            return false;
    return list != NULL;
}

static bool call_tolist(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct node *x =
        alias_check_all(cx, call->arguments[0]) && strict_check_operand(cx, call->arguments[0])
            ? argument_tensor(call, 0)
            : NULL;
    const char *elements =
        x && (x->count <= GRAPH_OPERATIONS_MAX || graph_spend(call->g, (size_t)x->count))
            ? vector_force(cx, x)
            : NULL;
    return elements && take_elements(cx, x, 0, &elements, result);
}

static bool call_text(struct call *call, struct value *result)
{
    return text_of(call->cx, call->arguments[0], call->function->detail, result);
}

static bool call_format(struct call *call, struct value *result)
{
    struct text_builder text = {call->cx};
    if (call->arguments[1].kind != VALUE_STRING)
        return value_refuse(call->cx, call->arguments[1], "a format in quotes");
    format_add(&text, call->arguments[0], call->arguments[1].string);
    return text_finish(&text, result);
}

static bool call_print(struct call *call, struct value *result)
{
    struct interpreter *interpreter = call->cx->interpreter;
    const struct list *values = call->arguments[0].list;
    struct value separator = call->arguments[1], end = call->arguments[2];
    if (separator.kind != VALUE_STRING || end.kind != VALUE_STRING)
        return error_set(call->cx->err, "sep and end must be strings");
    if (!alias_allow_effect(call->cx, 0) || !alias_check_all(call->cx, call->arguments[0]))
        return false;
    for (int64_t i = 0; i < values->count; i++)
        if ((i > 0 && !interpreter->write(interpreter, separator)) ||
            !interpreter->write(interpreter, values->items[i]))
            return false;
    *result = (struct value){VALUE_NONE};
    return interpreter->write(interpreter, end);
}

static const struct function rows[] = {
    {"int", "x=0, base=10", call_int, 0,
     "One element, rounded toward zero, or a string, as a weak integer. As a dtype it is int64.",
     "[int(-2.7), int(\"ff\", 16)]", "[-2,255]"},
    {"float", "x=0", call_float, 0,
     "One element, or a string, as a weak float. As a dtype it is float64.", "float(\"1e3\")",
     "1000.0"},
    {"python.bool", "x=false", call_truth, 0,
     "The truth of a value as a condition. In the calculator, bool(x) is a cast.",
     "import numpy; bool([0])", "true"},
    {"item", "x", call_item, 0, "The one element of a tensor, as a weak number.",
     "f32([[2.5]]).item()", "2.5"},
    {"tolist", "x", call_tolist, 0, "Nested lists of weak numbers.",
     "a = arange(2).tolist(); a.append(0.5); a", "[0,1,0.5]"},
    {"str", "x=''", call_text, false,
     "A value as Python writes it. A tensor is written as its nested lists.", "str(eye(2).shape)",
     "\"(2, 2)\""},
    {"repr", "x", call_text, true, "As `str`, but a string keeps its quotes.", "len(repr(\"a\"))",
     "3"},
    {"format", "x, format_spec=''", call_format, 0,
     "A number or a string by Python's format specification, as in an f-string.",
     "format(1234.5, \">10,.2f\")", "\"  1,234.50\""},
    {"print", "*values, sep=' ', end='\\n', flush=false", call_print, 0,
     "Write strings bare and other values as JSON, to standard output unless a binary result goes "
     "there. Each line goes out as it ends, whatever `flush` says.",
     "print(\"sum:\", [1, 2] + 1)", "sum: [2,3]"},
};

const struct function_group conversion_functions =
    FUNCTION_GROUP("Conversions", rows, TRAIT_PASSES);
