/* The structure of JSON objects, which cJSON parses.
 *
 * cJSON cannot be given the values: it rounds integers, refuses NaN, and takes 64 bytes for each
 * number. It gets an object's outline, in which every value is 0. Objects with the same keys have
 * the same outline, so a million rows cost one parse. */
#ifndef TENSQ_IO_JSON_OUTLINE_H
#define TENSQ_IO_JSON_OUTLINE_H

#include "base/table.h"
#include "io/buffer.h"
#include "io/json/text.h"

struct json_outline {
    const char *text;
    size_t size;
    size_t count;
    const char **keys; /* decoded and distinct; equal keys of one document have one address */
};

/* Where a value lies, if it is well formed. */
struct json_span {
    const char *start, *end;
};

/* The outlines of one document. Set the first group and the buffers' budget; free the buffers. */
struct json_outlines {
    struct json_text *text;
    struct arena *arena;   /* for the keys */
    struct arena *scratch; /* for the rest */

    struct buffer spans; /* a stack of struct json_span */
    struct buffer draft;
    struct table known, keys;
    const struct json_outline *last;
};

/* Outlines the object at `*at` and moves past it. Pushes a span for each value, unchecked. On a
 * syntax error it pushes those before the error: a fault in one of them is the true cause. */
bool json_outline_object(struct json_outlines *outlines, const char **at,
                         const struct json_outline **outline, struct error *err);

#endif
