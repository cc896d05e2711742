/* The state of reading one JSON document, shared by the files that read arrays and objects. */
#ifndef TENSQ_IO_JSON_READER_H
#define TENSQ_IO_JSON_READER_H

#include "io/json/column.h"
#include "io/json/outline.h"

struct json_reader {
    struct json_text text;
    struct columns columns;
    struct json_outlines outlines;
    struct column dropped; /* unusable, for values that are only checked */
    int threads, depth;
    const char *limit; /* the current value ends here or before */
};

/* These add the value at `*at` to the column and move past it. */
bool json_read_value(struct json_reader *reader, struct column *column, const char **at,
                     struct error *err);
bool json_read_object(struct json_reader *reader, struct column *column, const char **at,
                      struct error *err);

/* For values that have been read once, and were found to mix typed JSON with other things. Each of
 * the `count` from `at` on becomes an item of a list; or the one value, if `count` is -1. */
bool json_read_mixed(struct json_reader *reader, struct json_type type, const char *at,
                     int64_t count, struct data *data, struct error *err);

#endif
