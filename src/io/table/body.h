/* Parsing the values of a table, on all threads. */
#ifndef TENSQ_IO_TABLE_BODY_H
#define TENSQ_IO_TABLE_BODY_H

#include "io/input.h"
#include "io/lexicon.h"
#include "io/table/header.h"

/* The dtypes that are tried in turn. Integers that fit no integer dtype need a float among them. */
enum rung { RUNG_BOOL, RUNG_I64, RUNG_U64, RUNG_OVERSIZED, RUNG_F64, RUNG_C128 };

/* The first cell of some kind. `at` is NULL while there is none. */
struct sighting {
    _Atomic(const char *) at;
    int64_t column;
};

/* The cells that share a dtype: a column under a header, or else all of them, row by row. */
struct table_series {
    bool is_stated;  /* it has the dtype of the request, and not one that its cells choose */
    bool is_unnamed; /* it is of interest whether it has any cell that is not empty */
    bool is_skipped; /* its cells are not even looked at */
    const char *key; /* or NULL */

    enum dtype dtype;
    struct lexicon *lexicon; /* if it has text; the elements are then its numbers */
    char *elements;          /* NULL if it is refused, and has no text */
    bool *present;           /* of integers that have absent cells among them; or NULL */
    struct sighting refused, oversized;
    struct sighting changed; /* an integer whose digits float64 would change */
    atomic_bool is_filled;   /* kept only if it is unnamed */

    enum rung rung;
    _Atomic(enum rung) needed;           /* by the cells that are not absent */
    atomic_bool has_absent, has_inexact; /* the second: an integer that float64 cannot hold */
    bool saturates;                      /* as in struct decimal */
    enum dtype quick;   /* the dtype, or DTYPE_COUNT if each cell needs a closer look */
    bool takes_strings; /* or passes over them, in place of that */
};

/* Set the first group, with the first group of each series, and leave the rest zero. */
struct table_body {
    struct input *input;
    struct sheet *sheet;
    const struct header *header;
    struct table_series *series; /* one for each cell of the header's span, or one */
    struct arena *scratch;

    int64_t rows, width;
    const char *empty_row; /* the first row of separators alone that was skipped, or NULL */
    bool has_comment;
    atomic_bool has_overflowed; /* as in struct data */
};

/* The input's arena gets the elements. A row of the wrong length is an error; a cell that is no
 * value only makes its series `refused`, and perhaps one of text. */
bool body_parse(struct table_body *body, struct error *err);

#endif
