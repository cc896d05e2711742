/* The data tree: what a reader found in a file. It lives in the arena that the reader was given. */
#ifndef TENSQ_TENSOR_DATA_H
#define TENSQ_TENSOR_DATA_H

#include "tensor/dictionary.h"
#include "tensor/metadata.h"
#include "tensor/nesting.h"
#include "tensor/source.h"

enum data_kind {
    DATA_DENSE,
    DATA_RAGGED, /* lists of unequal length, or with something missing */
    DATA_NULL,   /* a null that is no part of a tensor */
    DATA_LIST,
    DATA_RECORD,
    DATA_STRING,
    DATA_UNUSABLE /* a part that is an error only if the program uses it */
};

struct data {
    enum data_kind kind;
    const char *key; /* its name in the record that holds it */

    const struct metadata *metadata; /* or NULL */

    /* Of the file, at the top of its tree. */
    const char *note;    /* what the user should know of how it was read, or NULL */
    bool has_overflowed; /* a number did not fit its :DTYPE, and that was allowed */

    /* DATA_DENSE. The source has the dtype. */
    struct source *source;
    const struct shape *shape;
    bool fortran_order;
    bool is_binary; /* the file holds the elements themselves, not text */
    bool is_packed; /* and two of them in each byte */
    bool is_number; /* a scalar in memory that is one of Python's numbers, and so weak */

    /* If this is set it gives the elements, and the source has only a name, dtype and count. */
    const struct recipe *recipe;
    const char *stored_type; /* the file's name for a type that is no dtype, or NULL */
    int64_t stored_size;     /* the bytes of all the elements in that type */

    /* DATA_RAGGED. The source has the flat values. */
    const struct nesting *nesting;
    struct source *present; /* in place of the last axis's own, to be read when needed; or NULL */

    struct dictionary *dictionary; /* if a tensor's elements are codes for text */
    const char *text;              /* DATA_STRING */

    /* DATA_LIST and DATA_RECORD, in the file's order */
    struct data *items;
    size_t count;
    bool is_tuple;
    bool is_table;     /* a record of the columns under a header */
    bool has_index;    /* the first of them labels the rows */
    bool is_selection; /* holds the members of a file that a pattern matches */

    /* DATA_UNUSABLE: the whole message, with the file's name, and a hint or NULL */
    const char *reason, *hint;
    bool is_damaged; /* it is corrupt, cut short, missing or too large, and not merely of another
                        type */
};

#endif
