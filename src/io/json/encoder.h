/* The JSON text of a tensor. What surrounds an element follows from its index alone, so any run of
 * them can be encoded by itself, on any thread. */
#ifndef TENSQ_IO_JSON_ENCODER_H
#define TENSQ_IO_JSON_ENCODER_H

#include "io/format.h"

enum json_layout {
    JSON_NESTED,
    JSON_FLAT,
    JSON_LINES /* a line for each item of the first axis, which there must be */
};

bool json_write_tensor(struct output *output, const struct result *tensor, enum json_layout layout,
                       const struct writing *writing, struct error *err);

/* For RESULT_RAGGED, which cannot be JSON_FLAT. */
bool json_write_ragged(struct output *output, const struct result *ragged, enum json_layout layout,
                       const struct writing *writing, struct error *err);

#endif
