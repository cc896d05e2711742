/* Choosing and spelling ticks. Powers of ten come from exact conversions of text, because pow and
 * log10 differ between C libraries. */
#include "show/plot/axis.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "io/number/charconv.h"

enum { LABEL_DIGITS = 6, ALL_DIGITS = 17, LABEL_GAP = 2, DECADES_TRIED = 3 };

/* From here on, a number gets an exponent if that makes it shorter. */
static const double long_number = 1e7;
static const double exact_integers_end = 0x1p53;

double range_fraction(struct plot_range range, double value)
{
    double scale = isinf(range.high - range.low) ? 0.5 : 1;
    return range.low < range.high
               ? (value * scale - range.low * scale) / (range.high * scale - range.low * scale)
               : 0.5;
}

static struct label spell(double value)
{
    struct label plain, short_form;
    char *end = numeral_write(plain.text, DTYPE_F64, &value);
    end -= end[-2] == '.' && end[-1] == '0' ? strlen(".0") : 0;
    *end = '\0';
    *charconv_shortest_f64(short_form.text, short_form.text + NUMERAL_ROOM, value) = '\0';
    return fabs(value) >= long_number && strlen(short_form.text) < strlen(plain.text) ? short_form
                                                                                      : plain;
}

static double round_to_digits(double value, int digits)
{
    char text[NUMERAL_ROOM];
    double rounded =
        charconv_parse(text, charconv_exact(text, text + sizeof text, value, digits - 1));
    bool is_count = value == trunc(value) && fabs(value) < exact_integers_end;
    return is_count || isinf(rounded) ? value : rounded;
}

struct label range_label(struct plot_range range, double end)
{
    int digits = LABEL_DIGITS;
    while (digits < ALL_DIGITS && range.low < range.high &&
           round_to_digits(range.low, digits) == round_to_digits(range.high, digits))
        digits++;
    return spell(round_to_digits(end, digits));
}

static double decimal(int64_t digits, int exponent)
{
    char text[NUMERAL_ROOM];
    int length = snprintf(text, sizeof text, "%" PRId64 "e%d", digits, exponent);
    return charconv_parse(text, text + length);
}

static int decimal_exponent(double value)
{
    char text[NUMERAL_ROOM + 1];
    *charconv_shortest_f64(text, text + NUMERAL_ROOM, value) = '\0';
    return (int)strtol(strchr(text, 'e') + 1, NULL, 10);
}

static void add_tick(struct axis *axis, double value, struct label label)
{
    if (axis->count == TICKS_MAX ||
        (axis->count > 0 && axis->ticks[axis->count - 1].value >= value))
        return;
    axis->ticks[axis->count++] = (struct tick){value, label};
    axis->widest = (int)size_max(axis->widest, (int64_t)strlen(label.text));
}

/* Returns whether ticks at the multiples of digit * 10^exponent fit. */
static bool try_step(struct axis *axis, struct plot_range range, int digit, int exponent,
                     struct axis_room room)
{
    double step = decimal(digit, exponent);
    double steps = range.high / 2 / step * 2 - range.low / 2 / step * 2;
    if (!(steps > 0 && steps < TICKS_MAX - 1) || fabs(range.low / step) > exact_integers_end)
        return false;
    axis->count = axis->widest = 0;
    for (int i = -1; i <= TICKS_MAX; i++) {
        double value = decimal(((int64_t)(range.low / step) + i) * digit, exponent);
        if (value >= range.low && value <= range.high)
            add_tick(axis, value, spell(value));
    }
    return axis->count > 1 && room.length / steps >= room.spacing &&
           room.length / steps >= (axis->widest + LABEL_GAP) * room.advance;
}

void axis_mark(struct axis *axis, struct plot_range range, bool whole, struct axis_room room)
{
    static const int digits[] = {1, 2, 5};
    if (range.low < range.high) {
        int first = decimal_exponent(range.high / TICKS_MAX - range.low / TICKS_MAX);
        first = whole && first < 0 ? 0 : first;
        for (int exponent = first; exponent < first + DECADES_TRIED; exponent++)
            for (size_t i = 0; i < COUNT_OF(digits); i++)
                if (try_step(axis, range, digits[i], exponent, room))
                    return;
    }
    axis->count = axis->widest = 0;
    if (!range_is_empty(range)) {
        add_tick(axis, range.low, range_label(range, range.low));
        add_tick(axis, range.high, range_label(range, range.high));
    }
}
