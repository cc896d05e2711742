/* Columns: JSON values gathered by their place in the document.
 *
 * A column holds all the entries of one nesting level: the items of every array in a column of
 * lists go to one column below it, and the values of each key in a column of records to another.
 * So [[1, 2], [3, 4]] is one list, of two lists, of four numbers.
 *
 * Missing entries are only noted, as gaps, until the column is finished. So they have no say in its
 * kind or dtype, and a key that few objects have costs nothing in the others. */
#ifndef TENSQ_IO_JSON_COLUMN_H
#define TENSQ_IO_JSON_COLUMN_H

#include "base/table.h"
#include "io/buffer.h"
#include "io/inputs.h"
#include "io/json/scalar.h"
#include "io/lexicon.h"
#include "tensor/data.h"

enum column_kind {
    COLUMN_EMPTY,
    COLUMN_NUMBERS,
    COLUMN_STRINGS,
    COLUMN_LISTS,
    COLUMN_RECORDS,
    COLUMN_TENSORS, /* typed JSON */
    COLUMN_UNUSABLE /* further entries are checked as JSON, and dropped */
};

enum { COLUMN_PROBLEM_SIZE = 256 };

/* What the columns of one document share. */
struct columns {
    struct json_text *text;
    struct arena *arena;   /* for what outlives the reading */
    struct arena *scratch; /* for the columns themselves */
    struct pager *pager;
    const struct input_request *request;
    bool skips; /* the fields that are not wanted */
    struct column *all;
    int64_t filled;      /* missing entries of rare fields that have been given a place */
    bool has_overflowed; /* as in struct data */

    /* Since they were last released: whether an entry was of another kind than its column, and
     * whether any was typed JSON. */
    bool are_mixed, have_typed;
};

/* Missing entries that follow one another. */
struct gap {
    int64_t after; /* this many of the entries that are there */
    int64_t count;
};

struct column {
    enum column_kind kind;
    int64_t length;  /* without the missing entries */
    const char *key; /* of the nearest field that it is in, or NULL */
    struct json_type type;
    bool is_skipped; /* nobody wants its entries, so only their kinds and number are kept */

    struct buffer gaps; /* of struct gap, in order */
    int64_t missing;

    /* COLUMN_NUMBERS: the elements. COLUMN_STRINGS: their numbers in the lexicon. COLUMN_TENSORS: a
     * struct data for each. */
    struct buffer values;

    /* COLUMN_STRINGS. One string alone needs no lexicon, and has no value until there is one. */
    const char *first_string;
    struct lexicon *lexicon;

    /* COLUMN_NUMBERS, while all are integers: the indices of each "-0", and, once they are kept as
     * floats for want of an integer dtype, the place of the one that caused that. */
    struct buffer negative_zeros;
    const char *oversized;

    /* COLUMN_NUMBERS: where the first integer was met, or made a float, whose digits that changed,
     * and those. */
    const char *changed;
    struct json_excerpt changed_digits;

    /* COLUMN_NUMBERS: how many at the start were non-finite floats in quotes. The first of them is
     * the `first_string`. */
    int64_t quoted;

    /* COLUMN_LISTS. While all have the same extent, `offsets` is empty. Afterwards it has an
     * int64_t for the start of each, and one for the end of the last. */
    struct column *items;
    int64_t extent;
    struct buffer offsets;

    /* COLUMN_RECORDS, in order of appearance and by the address of their key */
    struct column **fields;
    size_t field_count;
    struct table by_key;

    /* COLUMN_UNUSABLE, as in struct data */
    const char *reason, *hint;

    struct column *next; /* in `all` */
};

static inline int64_t column_count(const struct column *column)
{
    return column->length + column->missing;
}

/* Whether the lists of a column differ in length, or some of its entries are missing. */
static inline bool column_is_uneven(const struct column *column)
{
    return column->offsets.size > 0 || column->missing > 0;
}

/* Whether all of its numbers so far may yet turn out to be the words "NaN" and "Infinity". */
static inline bool column_may_be_words(const struct column *column)
{
    return column->kind == COLUMN_NUMBERS && column->quoted > 0 && column->quoted == column->length;
}

/* Whether its next entry may change what the others mean, so that no short cut can add it. */
static inline bool column_is_unsettled(const struct column *column)
{
    return column->oversized || column_may_be_words(column);
}

/* Counts an entry, if that is all that the column does with it. */
static inline bool column_skip(struct column *column)
{
    column->length += column->is_skipped;
    return column->is_skipped;
}

/* An empty column, or NULL with `err` set. */
struct column *column_create(struct columns *columns, const char *key, struct json_type type,
                             struct error *err);

/* Frees the values that no data tree has taken over. */
void columns_release(struct columns *columns);

/* The message that column_refuse gives, in the arena. NULL with `err` set. */
const char *column_explain(struct columns *columns, const struct column *column, const char *at,
                           const char *problem, struct error *err);

/* Makes the column unusable, unless it already is, because of the entry at `at`. `problem` goes
 * on from "field 'name' " or "the data "; `hint` may be NULL. Fails only for want of memory. */
bool column_refuse(struct columns *columns, struct column *column, const char *at,
                   const char *problem, const char *hint, struct error *err);

/* The slow half of column_expect. */
bool column_change_kind(struct columns *columns, struct column *column, enum column_kind kind,
                        const char *at, struct error *err);

/* Readies the column for an entry. Afterwards it is of that kind, or unusable. */
static inline bool column_expect(struct columns *columns, struct column *column,
                                 enum column_kind kind, const char *at, struct error *err)
{
    return column->kind == kind || column_change_kind(columns, column, kind, at, err);
}

/* A short cut for the usual entry: adds the scalar at `at` and returns its end, if the column has
 * room for it and its dtype takes it. Otherwise returns NULL, and nothing has changed. */
const char *column_try_scalar(struct column *column, const char *at);

/* These add an entry, which was found at `at`, to any column. */
bool column_add_scalar(struct columns *columns, struct column *column,
                       const struct json_scalar *scalar, const char *at, struct error *err);
bool column_add_string(struct columns *columns, struct column *column, const char *at,
                       struct error *err);
bool column_add_complex(struct columns *columns, struct column *column,
                        const struct json_scalar parts[2], const char *at, struct error *err);
bool column_add_tensor(struct columns *columns, struct column *column, const struct data *tensor,
                       const char *at, struct error *err);

/* Adds a list, whose `extent` items have gone to `items`, to a column that was readied for it. */
bool column_add_list(struct column *column, int64_t extent, struct error *err);

/* Gives a column of strings its lexicon, if it has none yet. */
bool column_begin_lexicon(struct columns *columns, struct column *column, struct error *err);

/* The number in a lexicon of the well-formed string at `at`. Any thread may call it. */
int32_t column_number_string(struct lexicon *lexicon, const char *at, struct budget *budget);

/* Says, to go on from "field 'name' ", that the string at `at` is no number. Returns a hint or
 * NULL.
 */
const char *column_blame_string(const struct columns *columns, const char *at,
                                char problem[COLUMN_PROBLEM_SIZE]);

/* Adds `count` missing entries, which may be 0, to any column. */
bool column_add_missing(struct column *column, int64_t count, struct error *err);

/* Gives a column of lists its `offsets`, if it has none yet. */
bool column_list_offsets(struct column *column, struct error *err);

/* The column of a key in a column of records, or NULL with `err` set. Equal keys must have one
 * address, and outlive the reading. `position` is where the key stands in its object. */
struct column *column_field(struct columns *columns, struct column *column, const char *key,
                            size_t position, struct error *err);

/* Makes a data tree of a column that has one entry. */
bool column_finish(struct columns *columns, struct column *column, struct data *data,
                   struct error *err);

#endif
