/* Records: values by name, in order. */
#ifndef TENSQ_LANG_RECORD_H
#define TENSQ_LANG_RECORD_H

#include "lang/value.h"

struct field {
    const char *key;
    struct value value;
};

struct record {
    size_t count;
    struct field *fields;
    struct table index;
    int depth; /* of the lists and records in it */
};

/* An empty record with room for `capacity` fields, and its value. NULL with the error set. */
struct record *record_create(struct context *cx, size_t capacity, struct value *value);

/* A key that is there already is an error. */
bool record_add(struct context *cx, struct record *record, const char *key, struct value value);

/* NULL if there is no such field. */
const struct field *record_find(const struct record *record, const char *key);

/* An error with the nearest key if there is no such field. */
bool record_get(struct context *cx, const struct record *record, const char *key,
                struct value *value);

bool record_keys(struct context *cx, const struct record *record, struct value *keys);

/* For tables of fields, and of structures that begin with one. */
uint64_t field_hash(const char *key);
bool field_matches(const void *field, const void *key);

#endif
