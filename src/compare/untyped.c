/* The reader has made float64 of the text already, so the care here is not to round twice. */
#include "compare/untyped.h"

#include <float.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "io/number/decimal.h"
#include "io/number/numeral.h"
#include "tensor/floats.h"

/* A float64 halfway between two narrower floats has these bits clear. */
#define BELOW_HALFWAY ((UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG - 1)) - 1)

bool untyped_is(const struct node *node)
{
    if (node->dtype == DTYPE_BOOL)
        return false;
    while (node->kind == NODE_VIEW)
        node = node->inputs[0];
    return node->kind == NODE_SOURCE && node->source->untyped;
}

/* The fewest digits that read back as the value. */
static int count_digits(double value)
{
    char text[NUMERAL_ROOM] = {0};
    charconv_shortest_f64(text, text + sizeof text - 1, fabs(value));
    return (int)size_max((int64_t)strcspn(text, "e") - (int64_t)strlen("."), 1);
}

/* On a tie it matters on which side the text lay. Up to DBL_DIG digits, the shortest spelling of
 * the float64 is that text again. */
static double round_once(enum dtype dtype, double value)
{
    double rounded = float_round(dtype, value);
    if (f64_to_bits(value) & BELOW_HALFWAY || rounded == value || !isfinite(value) ||
        count_digits(value) > DBL_DIG)
        return rounded;
    char text[2 * NUMERAL_ROOM] = {0};
    charconv_shortest_f64(text, text + NUMERAL_ROOM, value);
    struct decimal number;
    uint32_t bits = 0;
    uint16_t half = 0;
    decimal_scan(text, &number);
    decimal_store(&number, dtype, dtype == DTYPE_F32 ? (void *)&bits : &half);
    return float_decode(dtype, bits | half);
}

static bool reads_as(const char *text, const char *end, double value)
{
    return charconv_parse(text, end) == value;
}

/* Whether text that was read as `value` is the shortest spelling of a narrow float, or is that
 * float rounded to as many digits as the text has. Beyond DBL_DIG their number is not known. */
static bool spells(double value, enum dtype dtype, double narrow)
{
    if (value == narrow || !isfinite(value) || !isfinite(narrow))
        return value == narrow;
    char text[NUMERAL_ROOM];
    uint32_t bits = (uint32_t)float_encode(dtype, narrow);
    uint16_t half = (uint16_t)bits;
    if (reads_as(text, numeral_write(text, dtype, dtype == DTYPE_F32 ? (void *)&bits : &half),
                 value))
        return true;
    const int digits[] = {count_digits(value), DBL_DIG + 1};
    for (size_t i = 0; i < COUNT_OF(digits); i++)
        if (reads_as(text, charconv_exact(text, text + sizeof text, narrow, digits[i] - 1), value))
            return true;
    return false;
}

/* Gives false for `do_suit` if float64 would change the digits of one of the text's integers. */
static bool suit_floats(struct context *cx, struct node *text, bool *do_suit)
{
    const uint64_t *integers = vector_force(cx, text);
    *do_suit = true;
    for (int64_t i = 0; integers && *do_suit && i < text->count; i++)
        *do_suit = decimal_fate_of_element(text->dtype, &integers[i]) != DECIMAL_CHANGED;
    return integers != NULL;
}

struct node *untyped_read_as(struct context *cx, struct node *text, enum dtype dtype)
{
    struct graph *g = cx->graph;
    enum dtype part = dtype_real(dtype);
    bool is_complex = dtype_is_complex(text->dtype);
    if (is_complex && dtype_is_short_float(part))
        return text;
    if (is_complex)
        dtype = part == DTYPE_F32 ? DTYPE_C64 : DTYPE_C128;
    if (text->count == 0)
        return graph_cast(g, text, dtype);
    bool are_floats = true;
    if (dtype_is_integer(text->dtype) && !suit_floats(cx, text, &are_floats))
        return NULL;
    if (!are_floats || part == DTYPE_F64)
        return are_floats ? graph_cast(g, text, dtype) : text;

    struct node *wide = is_complex ? text : graph_cast(g, text, DTYPE_F64);
    size_t count = (size_t)text->count * (is_complex ? 2 : 1);
    const double *values = wide ? vector_force(cx, wide) : NULL;
    double *meant = values ? arena_alloc(cx->arena, count, sizeof *meant, cx->err) : NULL;
    if (!meant)
        return NULL;
    bool are_narrow = true;
    for (size_t i = 0; i < count; i++) {
        double narrow = round_once(part, values[i]);
        bool is_narrow = spells(values[i], part, narrow) || (isnan(values[i]) && isnan(narrow));
        meant[i] = is_narrow ? narrow : values[i];
        are_narrow &= is_narrow;
    }
    wide = graph_source(g, graph_memory_source(g, wide->dtype, text->count, meant), text->shape);
    return are_narrow ? graph_cast(g, wide, dtype) : wide;
}
