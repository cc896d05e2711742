/* Building data trees, in an arena. */
#ifndef TENSQ_IO_TREE_H
#define TENSQ_IO_TREE_H

#include "io/input.h"

/* Lists and records in a file nest no deeper than this. */
enum { TREE_DEPTH_MAX = 128 };

/* A dense tensor of elements in memory, which the arena owns. */
bool tree_tensor(struct arena *arena, const char *name, enum dtype dtype, const struct shape *shape,
                 const void *elements, struct data *data, struct error *err);

/* One of Python's numbers, from an element, which is copied. */
bool tree_number(struct arena *arena, const char *name, enum dtype dtype, const void *element,
                 struct data *data, struct error *err);

/* A copy of the bytes. With a NUL among them it is unusable. */
bool tree_string(struct arena *arena, const char *name, const char *bytes, size_t size,
                 struct data *data, struct error *err);

/* Adds an item, DATA_NULL until it is filled, under a copy of the key if there is one. The earlier
 * items may move. NULL with `err` set. */
struct data *tree_add(struct arena *arena, struct data *parent, const char *key, struct error *err);

/* NULL unless it is a record with that key. */
struct data *tree_find(const struct data *record, const char *key);

/* Adds an entry under a copy of the key. */
bool tree_note(struct arena *arena, struct metadata *metadata, const char *key,
               const struct data *value, struct error *err);

/* NULL if there is no such entry, or no metadata. */
const struct metadata_entry *tree_find_note(const struct metadata *metadata, const char *key);

/* Where a part lies in its file: keys joined by '/'. The top has an empty path. */
struct tree_place {
    const char *name; /* FILE#PATH, for messages */
    const char *path;
    int depth;
};

static inline struct tree_place tree_top(const struct input *input)
{
    return (struct tree_place){input->name, "", 0};
}

/* Fails past TREE_DEPTH_MAX. */
bool tree_descend(struct arena *arena, const struct tree_place *place, const char *key,
                  struct tree_place *below, struct error *err);

/* The same for an item of a list. */
bool tree_descend_to_item(struct arena *arena, const struct tree_place *place, size_t index,
                          struct tree_place *below, struct error *err);

/* False if the request picks a member elsewhere, so that this path need not be looked at. */
bool tree_wants(const struct input *input, const char *path);

/* Makes an item unusable, for the reason that `err` holds, and clears that. */
enum refusal { REFUSED_TYPE, REFUSED_DAMAGE };
bool tree_refuse(struct arena *arena, struct data *item, enum refusal refusal, struct error *err);

/* The same for a type, which `what` names, as in "a sparse tensor". */
bool tree_refuse_type(struct arena *arena, const char *name, const char *what, struct data *item,
                      struct error *err);

#endif
