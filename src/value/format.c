/* The digits come from the C library. The sign, the groups and the padding are added here. */
#include "value/format.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "value/number.h"

enum { PRECISION_MAX = 400, DIGITS_ROOM = 2 * PRECISION_MAX, DEFAULT_PRECISION = 6 };

/* [[fill] align] [sign] [#] [0] [width] [group] [. precision] [type]. What is absent is 0, or -1.
 */
struct specification {
    const char *fill;
    size_t fill_size;
    char align, sign, group, type;
    bool is_alternate, has_zero;
    int64_t width, precision;
};

static char take_one_of(const char **at, const char *choices)
{
    return **at && strchr(choices, **at) ? *(*at)++ : '\0';
}

static int64_t take_count(const char **at)
{
    return isdigit((unsigned char)**at) ? strtoll(*at, (char **)at, 10) : -1;
}

static bool read_specification(const char *at, struct specification *s)
{
    const char *second = text_skip(at, 1);
    bool has_fill = *second && strchr("<>^=", *second);
    *s = (struct specification){has_fill ? at : " ", has_fill ? (size_t)(second - at) : 1};
    at = has_fill ? second : at;
    s->align = take_one_of(&at, "<>^=");
    s->sign = take_one_of(&at, "+- ");
    s->is_alternate = take_one_of(&at, "#");
    s->has_zero = !has_fill && take_one_of(&at, "0");
    s->fill = s->has_zero ? "0" : s->fill;
    s->width = take_count(&at);
    s->group = take_one_of(&at, ",_");
    bool has_point = take_one_of(&at, ".");
    s->precision = has_point ? take_count(&at) : -1;
    s->type = take_one_of(&at, "bdoxXeEfFgG%s");
    return !*at && has_point == (s->precision >= 0);
}

/* `head` is a number's sign and prefix. */
static void add_padded(struct text_builder *text, const struct specification *s, char align,
                       const char *head, const char *body)
{
    int64_t room = size_max(s->width - text_length(head) - text_length(body), 0);
    int64_t before = align == '<' ? 0 : align == '^' ? room / 2 : room;
    text_add(text, align == '=' ? head : "");
    text_add_repeated(text, s->fill, s->fill_size, before);
    text_add(text, align == '=' ? "" : head);
    text_add(text, body);
    text_add_repeated(text, s->fill, s->fill_size, room - before);
}

/* Zeros that pad a number are grouped as its digits are. */
static void add_number(struct text_builder *text, const struct specification *s, bool is_negative,
                       const char *prefix, const char *digits)
{
    char head[sizeof "-0x"], align = s->align ? s->align : s->has_zero ? '=' : '>';
    snprintf(head, sizeof head, "%s%s",
             is_negative      ? "-"
             : s->sign == '+' ? "+"
             : s->sign == ' ' ? " "
                              : "",
             prefix);
    bool is_decimal = !s->type || !strchr("boxX", s->type);
    int64_t whole = (int64_t)(is_decimal ? strspn(digits, "0123456789") : strlen(digits)),
            each = is_decimal ? 3 : 4;
    int64_t count = whole, wanted = size_min(s->width, TEXT_SIZE_MAX) -
                                    (int64_t)(strlen(head) + strlen(digits + whole));
    while (s->group && whole > 0 && align == '=' && *s->fill == '0' &&
           count + (count - 1) / each < wanted)
        count++;
    struct text_builder body = {text->cx};
    for (int64_t left = count; left > 0; left--) {
        text_add_bytes(&body, left > whole ? "0" : &digits[whole - left], 1);
        text_add_bytes(&body, &s->group, s->group && left > 1 && (left - 1) % each == 0);
    }
    text_add(&body, digits + whole);
    struct value string;
    text->has_failed |= !text_finish(&body, &string);
    add_padded(text, s, align, head, string.string);
}

static void add_integer(struct text_builder *text, const struct specification *s, wide_int integer)
{
    int base = s->type == 'b' ? 2 : s->type == 'o' ? 8 : tolower(s->type) == 'x' ? 16 : 10;
    char digits[8 * sizeof integer + 1] = "", *at = digits + sizeof digits - 1,
                                     prefix[] = {'0', s->type, '\0'};
    for (wide_int rest = integer; rest != 0 || !*at; rest /= base)
        *--at = (s->type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[abs((int)(rest % base))];
    add_number(text, s, integer < 0, s->is_alternate && base != 10 ? prefix : "", at);
}

/* A precision without a type is as `g`, but keeps a digit after the point, and so turns to an
 * exponent one digit sooner. */
static void write_general(char *digits, double magnitude, int precision)
{
    precision = (int)size_max(precision, 1);
    snprintf(digits, DIGITS_ROOM, "%.*e", precision - 1, magnitude);
    char *exponent = strchr(digits, 'e'), *end = exponent;
    long power = exponent ? strtol(exponent + 1, NULL, 10) : 0;
    if (exponent && (power < -4 || power >= precision - 1)) {
        while (end > digits + 1 && (end[-1] == '0' || end[-1] == '.'))
            end--;
        memmove(end, exponent, strlen(exponent) + 1);
    } else if (exponent) {
        int length = snprintf(digits, DIGITS_ROOM, "%.*g", precision, magnitude);
        snprintf(digits + length, sizeof ".0", "%s", strchr(digits, '.') ? "" : ".0");
    }
}

static void add_float(struct text_builder *text, const struct specification *s, double real)
{
    char digits[DIGITS_ROOM];
    double magnitude = fabs(s->type == '%' ? real * 100 : real);
    int precision = s->precision < 0 ? DEFAULT_PRECISION : (int)s->precision;
    struct value shortest;
    if (s->type) {
        char format[sizeof "%#.*f%%"];
        snprintf(format, sizeof format, "%%%s.*%c%s", s->is_alternate ? "#" : "",
                 s->type == '%' ? 'f' : s->type, s->type == '%' ? "%%" : "");
        snprintf(digits, sizeof digits, format, precision, magnitude);
    } else if (s->precision >= 0) {
        write_general(digits, magnitude, precision);
    } else {
        text->has_failed |= !text_of(text->cx, value_real(magnitude), false, &shortest);
        snprintf(digits, sizeof digits, "%s", shortest.string);
    }
    add_number(text, s, signbit(real) && !isnan(real), "", digits);
}

static bool add_formatted(struct text_builder *text, struct value value,
                          const struct specification *s)
{
    bool takes_integer = !s->type || strchr("bdoxX", s->type);
    struct value string;
    if (value.kind == VALUE_STRING && (!s->type || s->type == 's') && !s->sign && !s->group &&
        s->align != '=') {
        text->has_failed |= !text_copy(
            text->cx, value.string,
            text_skip(value.string, s->precision < 0 ? INT64_MAX : s->precision), &string);
        add_padded(text, s, s->align ? s->align : '<', "", text->has_failed ? "" : string.string);
    } else if ((value.kind == VALUE_BOOL || value.kind == VALUE_INTEGER) && takes_integer &&
               s->precision < 0) {
        add_integer(text, s, value.integer);
    } else if (value_is_number(value) && value.kind != VALUE_COMPLEX && s->type != 's' &&
               (!takes_integer || (!s->type && value.kind == VALUE_REAL)) &&
               s->precision <= PRECISION_MAX) {
        add_float(text, s, number_real(value));
    } else {
        return false;
    }
    return true;
}

void format_add(struct text_builder *text, struct value value, const char *specification)
{
    struct context *cx = text->cx;
    struct specification s;
    if (!*specification || text->has_failed) {
        text_add_value(text, value, false);
    } else if (value.kind == VALUE_TENSOR && value.node->shape->rank == 0 &&
               !number_force(cx, value.node, &value)) {
        text->has_failed = true;
    } else if (!read_specification(specification, &s) || !add_formatted(text, value, &s)) {
        error_set(cx->err, "the format '%s' does not suit %s", specification,
                  value_kind_name(value));
        if (value.kind >= VALUE_COMPLEX && value.kind != VALUE_STRING)
            error_hint(cx->err, "format each real number by itself, or the text, as in {x!s:>8}");
        text->has_failed = true;
    }
}
