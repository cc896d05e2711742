/* The reader has made float64 of the text already, so the care here is not to round twice. */
#include "compare/untyped.h"

#include <float.h>

#include "io/number/decimal.h"
#include "io/number/numeral.h"
#include "lang/ragged/vector.h"
#include "scalar/half.h"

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

static double round_to(enum dtype dtype, double value)
{
    return dtype == DTYPE_F32   ? (float)value
           : dtype == DTYPE_F16 ? f16_to_f32(f16_from_f64(value))
                                : bf16_to_f32(bf16_from_f64(value));
}

/* On a tie it matters on which side the text lay. Up to DBL_DIG digits, the shortest spelling of
 * the float64 is that text again. */
static double round_once(enum dtype dtype, double value)
{
    double rounded = round_to(dtype, value);
    if (f64_to_bits(value) & BELOW_HALFWAY || rounded == value || !isfinite(value))
        return rounded;
    char text[2 * NUMERAL_ROOM] = {0};
    charconv_shortest_f64(text, text + NUMERAL_ROOM, value);
    struct decimal number;
    union {
        float f32;
        uint16_t half;
    } element;
    if (strcspn(text, "e") > (value < 0) + strlen(".") + DBL_DIG || !decimal_scan(text, &number) ||
        !decimal_store(&number, dtype, &element))
        return rounded;
    return dtype == DTYPE_F32 ? element.f32
                              : (dtype == DTYPE_F16 ? f16_to_f32 : bf16_to_f32)(element.half);
}

struct node *untyped_read_as(struct context *cx, struct node *text, enum dtype dtype)
{
    struct graph *g = cx->graph;
    enum dtype part = dtype_real(dtype);
    bool is_complex = dtype_is_complex(text->dtype);
    if (is_complex && dtype_is_half(part))
        return text;
    if (is_complex)
        dtype = part == DTYPE_F32 ? DTYPE_C64 : DTYPE_C128;
    if (part == DTYPE_F64 || (dtype_is_integer(text->dtype) && part != DTYPE_F16) ||
        text->count == 0 || cx->runner->explains)
        return graph_cast(g, text, dtype);
    struct node *wide = is_complex ? text : graph_cast(g, text, DTYPE_F64);
    size_t count = (size_t)text->count * (is_complex ? 2 : 1);
    const double *values = wide ? vector_force(cx, wide) : NULL;
    double *rounded = values ? arena_alloc(cx->arena, count, sizeof *rounded, cx->err) : NULL;
    if (!rounded)
        return NULL;
    bool any_lost = false;
    for (size_t i = 0; i < count; i++) {
        double value = round_once(part, values[i]);
        bool lost = (value == 0 || isinf(value)) && value != values[i];
        rounded[i] = lost ? values[i] : value;
        any_lost |= lost;
    }
    wide = graph_source(g, graph_memory_source(g, wide->dtype, text->count, rounded), text->shape);
    return any_lost ? wide : graph_cast(g, wide, dtype);
}
