/* The JSON of a store. Its numbers are kept as they are written, since cJSON would round those past
 * 2^53, and refuse the NaN and Infinity that Python writes. */
#ifndef TENSQ_IO_ZARR_DOCUMENTS_H
#define TENSQ_IO_ZARR_DOCUMENTS_H

#include <cjson/cJSON.h>

#include "io/tree.h"

/* The tree lasts as long as `scratch`. It is NULL if the file is absent. */
bool zarr_load(struct input *store, const char *folder, const char *name, struct arena *scratch,
               const cJSON **root, struct error *err);

/* All of these take NULL. A field that is null counts as absent. */
const cJSON *zarr_field(const cJSON *object, const char *key);

/* NULL unless it is a string. */
const char *zarr_string(const cJSON *item);
bool zarr_says(const cJSON *item, const char *word);

/* These are false unless it is such a number. An integer is an int64, or failing that a uint64. */
bool zarr_integer(const cJSON *item, uint64_t *bits, bool *is_negative);
bool zarr_real(const cJSON *item, double *real);

/* The fields of an object as metadata, in the arena. NULL with `err` set. */
const struct metadata *zarr_attributes(struct arena *arena, const struct tree_place *place,
                                       const cJSON *object, struct error *err);

#endif
