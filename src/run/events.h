/* The wording of events, as in enum flag. */
#ifndef TENSQ_RUN_EVENTS_H
#define TENSQ_RUN_EVENTS_H

#include "base/error.h"
#include "scalar/types.h"

/* The events that a user may allow. */
enum { EVENTS_ALLOWABLE = FLAG_OVERFLOW | FLAG_ZERO_DIVISOR | FLAG_BAD_CAST };

struct event_text {
    char what[96];
    const char *outcome; /* if it is allowed */
    const char *way_out;
};

/* One kind of event among the flags. */
struct event_text event_describe(enum flag kind, unsigned flags);

/* An error if the flags have a kind of event that is not `allowed`. */
bool events_check(unsigned flags, unsigned allowed, struct error *err);

#endif
