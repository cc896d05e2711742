/* Which tensors a comparison takes, and with which tolerance. */
#ifndef TENSQ_COMPARE_SELECTION_H
#define TENSQ_COMPARE_SELECTION_H

#include "compare/tolerance.h"

enum pattern_kind { PATTERN_ONLY, PATTERN_EXCLUDE, PATTERN_TOLERANCE, PATTERN_PREFIX };

struct pattern {
    enum pattern_kind kind;
    const char *text; /* a glob, or a prefix */
    struct tolerance tolerance;
    bool has_matched;
};

struct selection {
    struct pattern *patterns; /* in the order given */
    size_t count;
};

/* A key, and what its patterns and those of the keys above it have decided. */
struct key {
    const char *name; /* whole: FILE#outer.inner[0] */
    size_t in_file;   /* where the part within a file of a folder begins */
    bool selected, excluded;
    const struct pattern *tolerance; /* the last that matches, or NULL */
};

/* The name of a field, or if `field` is NULL of an item. NULL with the error set. */
const char *key_name_below(struct arena *arena, const struct key *key, const char *field,
                           int64_t item, struct error *err);

bool selection_has(const struct selection *selection, enum pattern_kind kind);

/* The key of a whole side. */
struct key selection_root(const struct selection *selection);

/* Applies the patterns to a key whose name has been extended. */
void selection_apply(const struct selection *selection, struct key *key);

/* Without the first prefix that it has. */
const char *selection_strip(const struct selection *selection, const char *key);

/* An error for an --only or --tol that has matched nothing. */
bool selection_check(const struct selection *selection, struct error *err);

#endif
