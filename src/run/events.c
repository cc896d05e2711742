/* Naming events, and their ways out. */
#include "run/events.h"

#include <stdio.h>

#include "base/sizes.h"
#include "tensor/dtypes.h"

static struct event_text describe_cast(unsigned flags)
{
    enum dtype target = (enum dtype)__builtin_ctz(flags / FLAG_FIRST_TARGET);
    struct event_text text = {
        .outcome = dtype_is_integer(target)
                       ? "integers wrapped around, floats saturated, and NaN gave 0"
                   : target == DTYPE_E2M1 ? "it saturated"
                                          : "it became infinite or NaN",
        .way_out = "choose a wider dtype, or clip(x, low, high) first; --warnings warn allows it"};
    snprintf(text.what, sizeof text.what, "overflow in a cast to %s, which cannot hold the value",
             dtype_name(target));
    return text;
}

struct event_text event_describe(enum flag kind, unsigned flags)
{
    switch (kind) {
    case FLAG_OVERFLOW:
        return (struct event_text){"integer overflow", "the result wrapped around",
                                   "compute in a wider dtype, as in i64(x) or f64(x), or clip the "
                                   "operands; --warnings warn lets it wrap around"};
    case FLAG_ZERO_DIVISOR:
        return (struct event_text){"integer division by zero", "the result is 0",
                                   "leave those elements out, as in where(y != 0, x % y, 0), or "
                                   "divide floats; --warnings warn makes the result 0"};
    case FLAG_BAD_CAST:
        return describe_cast(flags);
    default:
        return (struct event_text){"an integer to a negative integer power is not an integer", NULL,
                                   "make the base a float, as in f64(x) ** -1"};
    }
}

bool events_check(unsigned flags, unsigned allowed, struct error *err)
{
    /* A bad cast can be the cause of the others, but seldom their effect. */
    static const enum flag kinds[] = {FLAG_NEGATIVE_POWER, FLAG_BAD_CAST, FLAG_OVERFLOW,
                                      FLAG_ZERO_DIVISOR};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!(flags & ~allowed & kinds[i]))
            continue;
        struct event_text text = event_describe(kinds[i], flags);
        error_set(err, "%s", text.what);
        return error_hint(err, "%s", text.way_out);
    }
    return true;
}
