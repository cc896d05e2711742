/* The rows of `tensq info` and `tensq stats`, as JSON or as aligned text. */
#ifndef TENSQ_CLI_LISTING_H
#define TENSQ_CLI_LISTING_H

#include "cli/digest.h"
#include "compare/summary.h"
#include "tensor/metadata.h"

/* Of a tensor in metadata, only the dtype and shape are shown if it has more elements. */
enum { LISTING_ELEMENTS_MAX = 32 };

struct listing_row {
    const char *file, *name;
    const char *problem; /* why it is no tensor; the rest is then unset */
    const char *dtype;
    const struct shape *shape; /* with LENGTH_VARIES for a ragged axis */
    int64_t bytes;
    struct summary summary;
    const struct metadata *metadata; /* in the first row of a file that has any */
    const char *stored_type;         /* as in struct data */
    bool is_text;
    int64_t elements;
    struct digest digest; /* empty unless it was asked for */
};

struct listing {
    struct listing_row **rows;
    size_t count;
    bool with_stats, with_bins, with_digests, with_totals;
};

bool listing_print_json(const struct listing *listing, const struct listing_row *row,
                        struct error *err);

/* Leaves out the columns of files and names where they would say nothing. */
void listing_print_text(const struct listing *listing);

#endif
