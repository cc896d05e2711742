/* A hash table of pointers. The caller hashes and compares, so any key will do. */
#ifndef TENSQ_BASE_TABLE_H
#define TENSQ_BASE_TABLE_H

#include <stdint.h>

#include "base/arena.h"

struct table_slot {
    uint64_t hash;
    void *item;
};

/* Starts zeroed. Its memory belongs to the arena given to table_add. */
struct table {
    struct table_slot *slots;
    size_t capacity, count;
};

/* Mixes bytes into a hash. Start from 0. */
uint64_t table_hash(uint64_t hash, const void *bytes, size_t size);

/* The item with this hash for which `matches(item, key)` holds, or NULL. */
void *table_find(const struct table *table, uint64_t hash,
                 bool (*matches)(const void *item, const void *key), const void *key);

/* Adds an item, which is not NULL, without looking for an equal one. */
bool table_add(struct table *table, struct arena *arena, uint64_t hash, void *item,
               struct error *err);

/* Empties the table into `taken`, which has room for all. They can be added again without failing.
 */
void table_take_all(struct table *table, struct table_slot *taken);

#endif
