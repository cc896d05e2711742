/* The metadata of an output. */
#ifndef TENSQ_CLI_METADATA_H
#define TENSQ_CLI_METADATA_H

#include <cjson/cJSON.h>

#include "cli/calculation.h"

/* An error if --meta is given, and the format cannot hold it. `format` is NULL for no output. */
bool metadata_check_format(const struct options *options, const struct format *format,
                           struct error *err);

/* That of the first input that has any, and then --meta; or NULL if the format holds none. */
bool metadata_for_output(struct calculation *c, const struct format *format,
                         const struct metadata **metadata);

/* An entry's value as JSON, for the caller to delete. A tensor of more than `most` elements is
 * a string that describes it. NULL with `err` set. */
cJSON *metadata_json(const struct metadata_entry *entry, int64_t most, struct error *err);

/* The same as text: a string as it is, and anything else as its JSON. NULL with `err` set. */
const char *metadata_text(struct arena *arena, const struct metadata_entry *entry, int64_t most,
                          struct error *err);

/* With no limit, as `spell` of struct writing. */
const char *metadata_whole_text(struct arena *arena, const struct metadata_entry *entry,
                                struct error *err);

#endif
