/* The metadata of an output. */
#ifndef TENSQ_CLI_METADATA_H
#define TENSQ_CLI_METADATA_H

#include "cli/calculation.h"

/* An error if --meta is given, and the format cannot hold it. `format` is NULL for no output. */
bool metadata_check_format(const struct options *options, const struct format *format,
                           struct error *err);

/* That of the first input that has any, and then --meta; or NULL if the format holds none. */
bool metadata_for_output(struct calculation *c, const struct format *format,
                         const struct metadata **metadata);

#endif
