/* Knowing what Python would have changed along with an update.
 *
 * An update gives one name a new value. In Python it would change an object, and with it every
 * other name for that object and every view of the part that is written. So each stored tensor,
 * list and record has an *alias*: which object it would be, which part of that, and how many writes
 * it has seen. A value that has missed a write to its part is *stale*, and an error to read.
 *
 * A part is known by its range on the first few axes. Where that is not enough, a value counts as
 * stale that might not be. */
#ifndef TENSQ_VALUE_ALIAS_H
#define TENSQ_VALUE_ALIAS_H

#include "value/read.h"

enum { ALIAS_AXES = 4 };

struct identity {
    uint64_t birth; /* a serial number of the context */
    int64_t version;
    /* To tell whether a loop updates it again and again. */
    uint64_t stored;       /* the serial number at which it was last stored */
    int64_t round;         /* of the latest write, as in value/loop.h */
    bool is_looped;        /* it is updated through a name from before `cx->loop_start` */
    struct write_log *log; /* NULL until a part is written */
};

struct alias_part {
    struct range ranges[ALIAS_AXES];
    uint32_t dropped; /* a bit for each of those axes that the value lacks */
    bool is_exact;    /* otherwise the value is some view within the ranges */
};

struct alias {
    struct identity *identity;
    int64_t version;
    const struct alias_part *part; /* NULL for the whole */
};

/* These give NULL with the error set. */
struct alias *alias_create(struct context *cx);

/* For a range of each of the first `count` axes, of which those with a bit in `dropped` go. */
struct alias *alias_narrow(struct context *cx, const struct alias *alias,
                           const struct range *ranges, int count, uint32_t dropped);

/* For any other view. */
struct alias *alias_blur(struct context *cx, const struct alias *alias);

/* Gives a tensor with axes, a list or a record an alias, if it has none. */
static inline bool alias_attach(struct context *cx, struct value *value)
{
    bool can_change = value->kind == VALUE_LIST || value->kind == VALUE_RECORD ||
                      (value->kind == VALUE_TENSOR && value->node->shape->rank > 0);
    return value->alias || !can_change || (value->alias = alias_create(cx));
}

static inline bool alias_has_missed_writes(const struct alias *alias)
{
    return alias && alias->version != alias->identity->version;
}

/* An error if one of those was to its part. `name` is the value's, or NULL. */
bool alias_catch_up(struct context *cx, struct alias *alias, const char *name);

static inline bool alias_check(struct context *cx, struct alias *alias, const char *name)
{
    return !alias_has_missed_writes(alias) || alias_catch_up(cx, alias, name);
}

/* The same for a value and all that is in it. */
bool alias_check_all(struct context *cx, struct value value);

/* Notes a write to a part of the value, or for NULL to all of it. The value alone stays fresh. */
bool alias_write(struct context *cx, struct value *value, const struct alias *part);

/* During a *trial*, code runs that may run again, so it must change nothing that was born before
 * `cx->trial`. This fails then, and sets `is_trial_refused`. What a program prints has the birth 0.
 */
bool alias_allow_effect(struct context *cx, uint64_t birth);

#endif
