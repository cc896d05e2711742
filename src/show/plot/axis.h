/* Ranges of values, and the round numbers that mark them. */
#ifndef TENSQ_SHOW_PLOT_AXIS_H
#define TENSQ_SHOW_PLOT_AXIS_H

#include "io/number/numeral.h"

/* Of finite values. An empty one is RANGE_EMPTY. */
struct plot_range {
    double low, high;
};

#define RANGE_EMPTY ((struct plot_range){INFINITY, -INFINITY})

static inline bool range_is_empty(struct plot_range range)
{
    return range.low > range.high;
}

static inline struct plot_range range_join(struct plot_range a, struct plot_range b)
{
    return (struct plot_range){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* Where a value lies, from 0 at the low end to 1 at the high end. A single value is at 0.5. */
double range_fraction(struct plot_range range, double value);

struct label {
    char text[NUMERAL_ROOM + 1];
};

/* An end of a range: to six digits, or to as many as tell it from the other end. */
struct label range_label(struct plot_range range, double end);

enum { TICKS_MAX = 24 };

struct axis {
    int count;
    int widest; /* characters in a label */
    struct tick {
        double value;
        struct label label;
    } ticks[TICKS_MAX];
};

/* In pixels or in characters. `advance` is 0 unless the labels stand side by side. */
struct axis_room {
    int length;  /* of the axis */
    int spacing; /* the least between two ticks */
    int advance; /* of one character */
};

/* Ticks in rising order, at multiples of 1, 2 or 5 times a power of ten; or, if no two of those
 * fit, at the ends. With `whole` they are integers. */
void axis_mark(struct axis *axis, struct plot_range range, bool whole, struct axis_room room);

/* A marked range, laid from the place of its low end to that of its high end. */
struct ruler {
    struct axis axis;
    struct plot_range range;
    double from, to;
};

static inline double ruler_place(const struct ruler *ruler, double value)
{
    return ruler->from + range_fraction(ruler->range, value) * (ruler->to - ruler->from);
}

#endif
