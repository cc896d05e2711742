/* Long runs of numbers, scanned on all threads. */
#ifndef TENSQ_IO_JSON_RUN_H
#define TENSQ_IO_JSON_RUN_H

#include "io/json/column.h"

struct json_run {
    struct column *items; /* holds at least one whole item, whose shape the rest must have */
    bool top_level;       /* no commas stand between the items */
    int threads;

    const char *at;    /* just after an item; moved to just after the last that was added */
    const char *limit; /* where to stop, at the latest with the number that reaches over it */
    int64_t count;     /* of the items added */
    bool reached_limit;
};

/* Adds the items that follow, for as long as they are plain numbers of the shape and dtype seen so
 * far. Anything else, errors included, is left where it is for the caller to meet, so the outcome
 * does not depend on the threads. Fails only for want of memory. */
bool json_run_scan(struct json_run *run, const struct json_text *text, struct error *err);

#endif
