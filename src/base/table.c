/* A hash table with linear probing, at most half full. */
#include "base/table.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word ^ (word >> 32)) * GOLDEN_RATIO + 1;
    return hash ^ (hash >> 32);
}

uint64_t table_hash(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t word;
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *at++;
    return mix(hash, word);
}

void *table_find(const struct table *table, uint64_t hash,
                 bool (*matches)(const void *item, const void *key), const void *key)
{
    if (table->count == 0)
        return NULL;
    size_t mask = table->capacity - 1;
    for (size_t i = hash & mask; table->slots[i].item; i = (i + 1) & mask)
        if (table->slots[i].hash == hash && matches(table->slots[i].item, key))
            return table->slots[i].item;
    return NULL;
}

static void place(struct table_slot *slots, size_t capacity, struct table_slot slot)
{
    size_t i = slot.hash & (capacity - 1);
    while (slots[i].item)
        i = (i + 1) & (capacity - 1);
    slots[i] = slot;
}

bool table_add(struct table *table, struct arena *arena, uint64_t hash, void *item,
               struct error *err)
{
    if (2 * table->count >= table->capacity) {
        size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
        struct table_slot *slots = arena_alloc(arena, capacity, sizeof *slots, err);
        if (!slots)
            return false;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].item)
                place(slots, capacity, table->slots[i]);
        table->slots = slots;
        table->capacity = capacity;
    }
    place(table->slots, table->capacity, (struct table_slot){hash, item});
    table->count++;
    return true;
}

void table_take_all(struct table *table, struct table_slot *taken)
{
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].item)
            *taken++ = table->slots[i];
        table->slots[i] = (struct table_slot){0};
    }
    table->count = 0;
}
