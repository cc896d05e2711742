/* One array of a store: what its document says, and its chunks. */
#ifndef TENSQ_IO_ZARR_ARRAY_H
#define TENSQ_IO_ZARR_ARRAY_H

#include <cjson/cJSON.h>

#include "io/chunks/chunks.h"
#include "io/chunks/codecs.h"
#include "io/stored.h"
#include "io/words.h"

struct zarr_array {
    struct chunks chunks;
    const char *folder;

    struct element_format storage;
    struct fixed_text text; /* of size 0 for numbers */
    _Alignas(double) char fill[DTYPE_MAX_SIZE];

    bool has_prefix; /* a key begins with "c" */
    char separator;
    int order[RANK_MAX]; /* the axis of the array that each axis of a stored chunk is */
    struct codecs codecs;

    /* A *shard* is a file of several chunks, with an index of their offsets and sizes. */
    bool is_sharded, index_comes_first, index_is_big_endian;
    struct shape shard; /* in chunks */
    struct codecs index_codecs;
    _Atomic int64_t
        *checked; /* the numbers, from 1, of some shards whose index has passed its checksum */

    bool is_refused; /* what has failed is no damage, but something that is not read */
};

/* Fills it in from a .zarray or a zarr.json. Its name and input are set. */
bool zarr_describe(struct zarr_array *array, const cJSON *document, int version, struct error *err);

/* Then gives its data. */
bool zarr_open_array(struct zarr_array *array, struct data *data, struct error *err);

#endif
