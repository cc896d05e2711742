/* Replicas: empty copies of a tree of columns, which one thread fills with a block of items that
 * are like those before them. */
#ifndef TENSQ_IO_JSON_REPLICA_H
#define TENSQ_IO_JSON_REPLICA_H

#include "io/json/column.h"

struct replica {
    struct column column; /* its `items` and `fields` are those of other replicas */
    struct column *original;
    size_t key_size; /* of a field; SIZE_MAX if JSON cannot spell its key plainly */
};

/* NULL if it would have over `*allowed` columns, which are counted off, or they are of kinds that
 * need the reader, or memory is short. The arena frees it. */
struct replica *replica_create(struct column *original, int64_t *allowed, struct arena *arena);

/* Adds the value at `at` and returns its end. NULL if it is anything but plain, and then the
 * replica must be emptied. */
const char *replica_read(struct replica *replica, const char *at);

void replica_empty(struct replica *replica);

/* Adds its entries to the original's. */
bool replica_hand_over(const struct replica *replica, struct error *err);

#endif
