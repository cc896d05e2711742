/* Ranges, and a short log of the writes to each object. */
#include "value/alias.h"

#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "value/list.h"
#include "value/record.h"

enum { WRITES_KEPT = 4 };

/* The positions from `low` to `high` that are multiples of `step` apart, on each axis. */
struct footprint_axis {
    int64_t low, high, step;
};

/* The oldest entry also covers all the writes before it. */
struct write_log {
    int count;
    struct logged_write {
        int64_t version;
        struct footprint_axis axes[ALIAS_AXES];
    } writes[WRITES_KEPT];
};

static const struct alias_part whole = {
    {{0, INT64_MAX, 1}, {0, INT64_MAX, 1}, {0, INT64_MAX, 1}, {0, INT64_MAX, 1}}, .is_exact = true};

struct alias *alias_create(struct context *cx)
{
    struct {
        struct alias alias;
        struct identity identity;
    } *both = arena_alloc(cx->arena, 1, sizeof *both, cx->err);
    if (!both)
        return NULL;
    both->identity.birth = ++cx->serial;
    both->alias.identity = &both->identity;
    return &both->alias;
}

/* A copy of the alias, with a part that can be changed. */
static struct alias *derive(struct context *cx, const struct alias *alias, struct alias_part **part)
{
    struct {
        struct alias alias;
        struct alias_part part;
    } *both = arena_alloc(cx->arena, 1, sizeof *both, cx->err);
    if (!both)
        return NULL;
    both->part = alias->part ? *alias->part : whole;
    both->alias = (struct alias){alias->identity, alias->version, *part = &both->part};
    return &both->alias;
}

struct alias *alias_narrow(struct context *cx, const struct alias *alias,
                           const struct range *ranges, int count, uint32_t dropped)
{
    struct alias_part *part;
    struct alias *narrow = derive(cx, alias, &part);
    for (int axis = 0, own = 0; narrow && part->is_exact && axis < ALIAS_AXES && own < count;
         axis++) {
        if (part->dropped >> axis & 1)
            continue;
        struct range *range = &part->ranges[axis], within = ranges[own];
        range->start += within.length > 0 ? within.start * range->step : 0;
        range->step *= within.length > 1 ? within.step : 1;
        range->length = within.length;
        part->dropped |= (dropped >> own++ & 1) << axis;
    }
    return narrow;
}

struct alias *alias_blur(struct context *cx, const struct alias *alias)
{
    struct alias_part *part;
    struct alias *blurred = derive(cx, alias, &part);
    if (blurred)
        part->is_exact = false;
    return blurred;
}

static int64_t shared_step(int64_t a, int64_t b)
{
    return b == 0 || a == 1 ? a : shared_step(b, a % b);
}

static struct footprint_axis footprint_of(struct range range)
{
    int64_t last = range.start + (range.length - 1) * range.step;
    return (struct footprint_axis){size_min(range.start, last), size_max(range.start, last),
                                   range.length > 1 ? llabs(range.step) : 0};
}

static bool overlaps(const struct logged_write *write, const struct alias_part *part)
{
    for (int axis = 0; axis < ALIAS_AXES; axis++) {
        struct footprint_axis a = write->axes[axis], b = footprint_of(part->ranges[axis]);
        int64_t step = shared_step(a.step, b.step);
        if (part->ranges[axis].length == 0 || a.high < b.low || b.high < a.low ||
            (step > 1 && (a.low - b.low) % step != 0))
            return false;
    }
    return true;
}

/* Writes that are not in the log were to the whole. */
static bool is_stale(const struct alias *alias)
{
    const struct write_log *log = alias->identity->log;
    if (!log || !alias->part)
        return true;
    for (int i = 0; i < log->count; i++)
        if (log->writes[i].version > alias->version && overlaps(&log->writes[i], alias->part))
            return true;
    return false;
}

bool alias_catch_up(struct context *cx, struct alias *alias, const char *name)
{
    if (!is_stale(alias)) {
        alias->version = alias->identity->version;
        return true;
    }
    error_set(cx->err,
              "%s%s%s shares its contents with a value that has been updated since, so in Python "
              "it would have changed too",
              name ? "'" : "this, or something in it,", name ? name : "", name ? "'" : "");
    return error_hint(cx->err, "for a value of its own, take .copy() before the update; to see the "
                               "update, make it through this name, or have the function return it");
}

static void merge_oldest(struct write_log *log)
{
    for (int axis = 0; axis < ALIAS_AXES; axis++) {
        struct footprint_axis a = log->writes[0].axes[axis], *b = &log->writes[1].axes[axis];
        *b = (struct footprint_axis){
            size_min(a.low, b->low), size_max(a.high, b->high),
            shared_step(shared_step(a.step, b->step), llabs(a.low - b->low))};
    }
    memmove(log->writes, log->writes + 1, (size_t)--log->count * sizeof *log->writes);
}

static bool log_write(struct context *cx, struct identity *identity, const struct alias_part *part)
{
    if (!identity->log) {
        if (!(identity->log = arena_alloc(cx->arena, 1, sizeof *identity->log, cx->err)) ||
            (identity->version > 0 && !log_write(cx, identity, &whole)))
            return false;
        identity->log->writes->version = identity->version;
    }
    struct write_log *log = identity->log;
    if (log->count == WRITES_KEPT)
        merge_oldest(log);
    struct logged_write *write = &log->writes[log->count++];
    write->version = identity->version + 1;
    for (int axis = 0; axis < ALIAS_AXES; axis++)
        write->axes[axis] = footprint_of(part->ranges[axis]);
    return true;
}

bool alias_write(struct context *cx, struct value *value, const struct alias *part)
{
    const struct alias *old = value->alias;
    value->origin = NULL;
    value->why = NULL;
    if (!old)
        return true;
    struct identity *identity = old->identity;
    const struct alias_part *written = (part ? part : old)->part;
    struct alias *fresh = arena_alloc(cx->arena, 1, sizeof *fresh, cx->err);
    if (!fresh || !alias_allow_effect(cx, identity->birth) ||
        ((written || identity->log) && !log_write(cx, identity, written ? written : &whole)))
        return false;
    *fresh = (struct alias){identity, ++identity->version, old->part};
    identity->round = cx->rounds;
    value->alias = fresh;
    cx->writes++;
    return true;
}

bool alias_allow_effect(struct context *cx, uint64_t birth)
{
    if (birth >= cx->trial)
        return true;
    cx->is_trial_refused = true;
    error_set(cx->err,
              "the subscripts of a value that is updated cannot have effects of their own");
    return error_hint(cx->err, "bind them to names first");
}

/* A container remembers when it was last found fresh, because items can be shared many times over.
 */
bool alias_check_all(struct context *cx, struct value value)
{
    if (cx->writes == 0)
        return true;
    if (!alias_check(cx, value.alias, NULL))
        return false;
    if (value.kind == VALUE_LIST && value.list->checked != cx->writes) {
        const struct list *list = value.list;
        for (int64_t i = 0; list->items && i < list->count; i++)
            if (list->items[i].alias && !alias_check_all(cx, list->items[i]))
                return false;
        if (!list->items && !alias_check(cx, list->pieces.alias, NULL))
            return false;
        ((struct list *)list)->checked = cx->writes;
    } else if (value.kind == VALUE_RECORD && value.record->checked != cx->writes) {
        for (size_t i = 0; i < value.record->count; i++)
            if (!alias_check_all(cx, value.record->fields[i].value))
                return false;
        ((struct record *)value.record)->checked = cx->writes;
    }
    return true;
}
