/* Records: values by name, in order. */
#ifndef TENSQ_VALUE_RECORD_H
#define TENSQ_VALUE_RECORD_H

#include "value/list.h"
#include "value/value.h"

struct field {
    const char *key;
    struct value value;
};

struct record {
    size_t count;
    struct field *fields;
    struct table index;
    size_t capacity; /* of `fields` */
    struct holder holder;
    uint64_t checked; /* see alias_check_all */
    bool is_settled;  /* see loop_settle */
    int depth;        /* of the lists and records in it */

    /* Its fields are the columns of a matrix, but for those that are unusable. Adding a field that
     * cannot be one clears it. */
    bool is_table;
    bool has_index; /* a table's first field labels its rows, and is no part of the matrix */
    int64_t rows;   /* of a table; 0 while no field is usable */
    bool has_rows;
    bool is_rows;   /* it is no table, but was made as `rows` rows, and has not changed */
    bool is_groups; /* it is what `groupby` gives, and its fields are for its methods alone */
    const struct metadata *metadata; /* of the file that it comes from, or NULL */
};

/* An empty record with room for `capacity` fields, and its value. NULL with the error set. */
struct record *record_create(struct context *cx, size_t capacity, struct value *value);

/* The same, to take the fields of another once they are changed. */
struct record *record_create_like(struct context *cx, const struct record *model,
                                  struct value *value);

/* Stores the value, as value_store does. A key that is there already is an error. */
bool record_add(struct context *cx, struct record *record, const char *key, struct value value);

/* The same, but such a key keeps its place and takes the value. For these two, the caller sees to
 * the record's alias. */
bool record_put(struct context *cx, struct record *record, const char *key, struct value value);

/* Removes the field, or else all those under the key. It is an error if there are none. */
bool record_remove(struct context *cx, struct record *record, const char *key);

/* Sets the error that it has no such field, with the nearest key. */
bool record_refuse_key(struct context *cx, const struct record *record, const char *key);

/* Dotted keys are a tree: "h.3.w" is *under* "h" and "h.3". */
bool record_has_under(const struct record *record, const char *key);

/* NULL if there is no such field. */
const struct field *record_find(const struct record *record, const char *key);

/* The same, or else the one that matches but for letter case and surrounding spaces. Several of
 * those are an error. */
bool record_find_column(struct context *cx, const struct record *table, const char *key,
                        const struct field **field);

/* The field, or a table's column, or the record of the fields under the key. Otherwise an error
 * with the nearest key. A stale field is an error too. */
bool record_get(struct context *cx, const struct record *record, const char *key,
                struct value *value);

/* One key, value or pair of those, and the list of all. */
bool record_show_one(struct context *cx, const struct record *record, enum record_aspect aspect,
                     size_t index, struct value *item);
bool record_show(struct context *cx, const struct record *record, enum record_aspect aspect,
                 struct value *list);

static inline bool value_is_table(struct value value)
{
    return value.kind == VALUE_RECORD && value.record->is_table;
}

static inline bool record_has_rows(const struct record *record)
{
    return record->is_table || record->is_rows;
}

static inline bool value_is_groups(struct value value)
{
    return value.kind == VALUE_RECORD && value.record->is_groups;
}

/* Of the part of an input that a value comes from, or NULL. */
static inline const struct metadata *value_metadata(struct value value)
{
    return value.kind == VALUE_RECORD ? value.record->metadata
           : value.origin             ? value.origin->metadata
                                      : NULL;
}

/* The fields that hold values. An index is none of them. */
static inline size_t record_field_count(const struct record *record)
{
    return record->count - record->has_index;
}

/* Of a table as a matrix. */
struct shape record_shape(const struct record *table);

/* For tables of fields, and of structures that begin with one. */
uint64_t field_hash(const char *key);
bool field_matches(const void *field, const void *key);

#endif
