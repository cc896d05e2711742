/* Building the record of a file that holds named tensors, any of which may be unusable. */
#ifndef TENSQ_IO_ARCHIVE_H
#define TENSQ_IO_ARCHIVE_H

#include "base/table.h"
#include "io/tree.h"

struct archive {
    struct input *input;
    struct data record;
    struct table keys;
};

/* Makes room for `count` items, in the input's arena. */
bool archive_begin(struct archive *archive, struct input *input, size_t count, struct error *err);

/* Takes a finished record, to find its items. A key that comes twice is an error. */
bool archive_adopt(struct archive *archive, struct input *input, const struct data *record,
                   struct error *err);

static inline bool archive_check_keys(struct input *input, const struct data *record,
                                      struct error *err)
{
    return archive_adopt(&(struct archive){0}, input, record, err);
}

/* NULL if there is none. */
struct data *archive_find(const struct archive *archive, const char *key);

/* Adds an item, DATA_NULL until it is filled, under a copy of a new key. NULL with `err` set. */
struct data *archive_add(struct archive *archive, const char *key, struct error *err);

/* NAME#KEY, for messages, or NULL with `err` set. */
const char *archive_name(struct arena *arena, const char *name, const char *key, struct error *err);

#endif
