/* A result as a writer sees it: a tree whose items and elements are produced on demand. */
#ifndef TENSQ_TENSOR_RESULT_H
#define TENSQ_TENSOR_RESULT_H

#include "tensor/dictionary.h"
#include "tensor/metadata.h"
#include "tensor/nesting.h"
#include "tensor/sink.h"

enum result_kind {
    RESULT_TENSOR,
    RESULT_RAGGED,
    RESULT_LIST,
    RESULT_RECORD,
    RESULT_STRING,
    RESULT_NULL
};

/* Lists and records nest no deeper than this, so a writer may recurse. */
enum { RESULT_DEPTH_MAX = 256 };

struct result {
    enum result_kind kind;
    const char *key;                 /* its name in the record that holds it */
    const struct metadata *metadata; /* of a record or an unchanged tensor from a file, or NULL */

    /* RESULT_TENSOR. `elements`, in C order, is set if they are already in memory. */
    enum dtype dtype;
    struct shape shape;
    const void *elements;
    bool is_number; /* as in struct data */

    /* RESULT_RAGGED. `dtype` and `elements`, which is always set, give the flat values. */
    const struct nesting *nesting;

    int64_t count;  /* RESULT_LIST and RESULT_RECORD */
    bool is_tuple;  /* RESULT_LIST */
    bool has_index; /* RESULT_RECORD: as in struct data */
    bool is_table;  /* RESULT_RECORD: its fields are columns of that many */
    int64_t rows;
    const char *text; /* RESULT_STRING */

    /* Set for a RESULT_LIST that is a tensor of text, with a `shape`. Its codes are the tensor, or
     * for a vector that lacks some strings the ragged tensor, that this describes otherwise. */
    const struct dictionary *dictionary;

    const void *handle; /* the producer's own */
};

struct pouring {
    const struct result *tensor;
    struct sink *sink;
};

/* An implementation embeds this as its first member. */
struct producer {
    bool (*item)(struct producer *producer, const struct result *parent, int64_t index,
                 struct result *item, struct error *err);

    /* The same for what a field of a table has in one row. A field that is a record is given whole.
     */
    bool (*cell)(struct producer *producer, const struct result *table, int64_t index, int64_t row,
                 struct result *cell, struct error *err);

    /* Computes tensors into their sinks together, on all threads. Works whether or not `elements`
     * is set. An ordered sink comes alone. */
    bool (*pour)(struct producer *producer, const struct pouring *pourings, size_t count,
                 struct error *err);

    /* Computes only the edges of a tensor, into `elements` in C order. Along an axis for which
     * `kept` says k, they are the first (k + 1) / 2 positions and the last k / 2. */
    bool (*edges)(struct producer *producer, const struct result *tensor, const struct shape *kept,
                  void *elements, struct error *err);

    /* Text that lacks no string as a tensor of UTF-32, with a further axis that the longest fills.
     */
    bool (*characters)(struct producer *producer, const struct result *text, struct result *tensor,
                       struct error *err);

    /* A writer sets this during a `pour` that is not its last of that tensor, or of an archive. */
    bool pours_again;
};

static inline bool producer_pour(struct producer *producer, const struct result *tensor,
                                 struct sink *sink, struct error *err)
{
    return producer->pour(producer, &(struct pouring){tensor, sink}, 1, err);
}

#endif
