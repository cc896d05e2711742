/* The files that a result is written to: one, or with {} in the path one for each item or field. */
#ifndef TENSQ_CLI_PARTS_H
#define TENSQ_CLI_PARTS_H

#include "value/value.h"

struct parts {
    const char *path;
    struct value value;
    int64_t count;
    bool is_split;
};

/* One file, whatever its path holds. */
static inline struct parts parts_whole(const char *path, struct value value)
{
    return (struct parts){path, value, .count = 1};
}

/* Splits the value if the path has {}. */
bool parts_find(const char *path, struct value value, struct parts *parts, struct error *err);

/* The value and the path of file number `index`. */
bool parts_take(struct context *cx, const struct parts *parts, int64_t index, struct value *value,
                const char **path);

/* The pattern with the label for each {}. NULL with `err` set. */
const char *parts_fill(struct arena *arena, const char *pattern, const char *label,
                       struct error *err);

#endif
