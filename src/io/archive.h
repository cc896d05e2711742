/* Building the record of a file that holds named tensors, any of which may be unusable. */
#ifndef TENSQ_IO_ARCHIVE_H
#define TENSQ_IO_ARCHIVE_H

#include "base/table.h"
#include "io/input.h"

struct archive {
    struct input *input;
    struct data record;
    struct table keys;
};

/* Makes room for `count` items, in the input's arena. */
bool archive_begin(struct archive *archive, struct input *input, size_t count, struct error *err);

/* NULL if there is none. */
struct data *archive_find(const struct archive *archive, const char *key);

/* Adds an item, DATA_NULL until it is filled, under a copy of a new key. NULL with `err` set. */
struct data *archive_add(struct archive *archive, const char *key, struct error *err);

/* False if the request picks another member, so that this one need not be looked at. */
bool archive_wants(const struct archive *archive, const char *key);

/* NAME#KEY, for messages, or NULL with `err` set. */
const char *archive_name(struct arena *arena, const char *name, const char *key, struct error *err);

/* Makes an item unusable, for the reason that `err` holds, and clears that. */
enum refusal { REFUSED_TYPE, REFUSED_DAMAGE };
bool archive_refuse(struct arena *arena, struct data *item, enum refusal refusal,
                    struct error *err);

#endif
