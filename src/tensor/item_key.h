/* The keys that the items of a list get in an archive: arr_0, arr_1 and so on, as in NumPy. */
#ifndef TENSQ_TENSOR_ITEM_KEY_H
#define TENSQ_TENSOR_ITEM_KEY_H

#include <stdio.h>

#include "base/arena.h"

/* NULL with `err` set. */
static inline const char *item_key(struct arena *arena, size_t index, struct error *err)
{
    char key[sizeof "arr_18446744073709551615"];
    return arena_copy(arena, key, (size_t)snprintf(key, sizeof key, "arr_%zu", index), err);
}

#endif
