/* Arenas: many allocations with one owner, released together. One thread at a time. */
#ifndef TENSQ_BASE_ARENA_H
#define TENSQ_BASE_ARENA_H

#include "base/budget.h"
#include "base/heap.h"

/* Set `budget` and leave the rest zero. */
struct arena {
    struct budget *budget;
    struct arena_chunk *chunks;
    struct arena_cleanup *cleanups;
    char *next;
    size_t left, chunk_size;
    struct heap *heap; /* from which a collected arena takes everything; otherwise NULL */
};

/* An arena whose objects can also be freed earlier, as in base/heap.h. The parent owns it. NULL
 * with `err` set. */
struct arena *arena_create_collected(struct arena *parent, struct error *err);

/* In place of heap_sweep. First calls the cleanups of the objects that it frees. */
size_t arena_sweep(struct arena *arena);

/* Zeroed room for `count` items, aligned for any type, or NULL with `err` set. */
void *arena_alloc(struct arena *arena, size_t count, size_t size, struct error *err);

/* Room that is not zeroed, for bytes that point to nothing. NULL with `err` set. */
void *arena_alloc_plain(struct arena *arena, size_t size, struct error *err);

/* A copy of `length` bytes with a NUL after them, or NULL with `err` set. */
void *arena_copy(struct arena *arena, const void *bytes, size_t length, struct error *err);

/* Text as printf writes it, or NULL with `err` set. */
char *arena_print(struct arena *arena, struct error *err, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Makes room for item number `count` in an array that only this function has allocated, and
 * returns the array, which may have moved, or NULL with `err` set. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size, struct error *err);

/* Has `cleanup(object)` called on release, last registered first. On failure it is called now. */
bool arena_defer(struct arena *arena, void (*cleanup)(void *), void *object, struct error *err);

/* Takes over a block from budget_alloc. On failure it is freed now. */
bool arena_adopt(struct arena *arena, void *block, struct error *err);

/* A block as from budget_alloc, which the arena owns: aligned for vectors, and not zeroed. */
void *arena_block(struct arena *arena, size_t size, struct error *err);

/* Frees everything. The arena may be used again. */
void arena_release(struct arena *arena);

#endif
