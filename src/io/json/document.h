/* JSON that describes data, such as a header, as a tree of cJSON within the budget. */
#ifndef TENSQ_IO_JSON_DOCUMENT_H
#define TENSQ_IO_JSON_DOCUMENT_H

#include <cjson/cJSON.h>
#include <stdint.h>

#include "base/arena.h"

/* Parses a JSON object, which lies at `offset` in the file `name` and has a NUL after it. The tree
 * is counted by the budget, and lasts as long as `scratch`. NULL with `err` set. */
const cJSON *document_parse(const char *name, int64_t offset, const char *text, size_t size,
                            struct arena *scratch, struct error *err);

/* Sets `*key` to one that an object has twice, or to NULL. Of such a pair cJSON would take the
 * first, and Python the last. */
bool document_find_repeated_key(const cJSON *object, struct arena *scratch, const char **key,
                                struct error *err);

/* A string as it is, and anything else as its JSON. NULL with `err` set. */
const char *document_text(struct arena *arena, const cJSON *item, struct error *err);

#endif
