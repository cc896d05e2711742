/* Long runs of like items, scanned on all threads. */
#ifndef TENSQ_IO_JSON_RUN_H
#define TENSQ_IO_JSON_RUN_H

#include "io/json/column.h"

enum {
    JSON_BLOCK_SIZE = 128 << 10,
    JSON_LANES = 128 /* bytes examined at once; a count of them must fit a byte */
};

struct json_run {
    struct column *items; /* holds at least one whole item */
    bool top_level;       /* no commas stand between the items */
    int threads;

    const char *at;    /* just after an item; moved to just after the last that was added */
    const char *limit; /* where to stop, at the latest with the number that reaches over it */
    int64_t count;     /* of the items added */
    bool reached_limit;
};

/* These add the items that follow, for as long as they are plain numbers of the dtype seen so far.
 * Anything else, errors included, is left where it is for the caller to meet, so the outcome does
 * not depend on the threads. They fail only for want of memory.
 *
 * The first takes items of the one shape seen so far. The second takes arrays of any length, and
 * null, to the depth seen so far. */
bool json_run_scan_dense(struct json_run *run, const struct json_text *text, struct error *err);
bool json_run_scan_ragged(struct json_run *run, const struct json_text *text, struct error *err);

/* The same for objects, with the keys, kinds and dtypes seen so far. */
bool json_run_scan_records(struct json_run *run, struct error *err);

#endif
