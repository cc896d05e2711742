/* A heap whose objects are freed once nothing points to them. It backs an arena that is collected
 * (see base/arena.h). Objects never move.
 *
 * A collection frees only *young* objects: those born since a time that the caller names. All older
 * ones count as in use, and so does whatever they point to. So the functions that were already
 * running at that time need not tell what they have in hand.
 *
 * Any aligned word that points into an object keeps it, so no type has to be described. */
#ifndef TENSQ_BASE_HEAP_H
#define TENSQ_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/budget.h"
#include "base/error.h"

enum { HEAP_SIZE_CLASSES = 40 };

/* Set `budget` and leave the rest zero. */
struct heap {
    struct budget *budget;
    uint64_t clock; /* counts births */
    size_t size;    /* bytes of the objects that have not been freed */
    bool scribbles; /* for tests: what is freed is overwritten */

    struct heap_chunk *chunks;
    size_t chunk_count;
    struct heap_class {
        struct heap_chunk *open; /* the chunks that may have room */
        size_t chunk_size;
    } classes[2 * HEAP_SIZE_CLASSES]; /* the second half for plain objects */

    /* Between heap_mark and heap_sweep. */
    struct heap_span *by_address;
    uint64_t since;
};

/* Memory outside the heap that may point into it. */
struct heap_root {
    const void *start;
    size_t size;
};

/* Zeroed and aligned for any type, or NULL with `err` set. */
void *heap_alloc(struct heap *heap, size_t size, struct error *err);

/* The same for a *plain* object, which points to nothing and is not zeroed. */
void *heap_alloc_plain(struct heap *heap, size_t size, struct error *err);

/* Finds which of the objects born after the clock read `since` are in use. If this succeeds,
 * heap_sweep must follow before the next allocation. */
bool heap_mark(struct heap *heap, uint64_t since, const struct heap_root *roots, size_t count,
               struct error *err);

/* Whether the sweep will leave what this points to. It does if that is not in the heap. */
bool heap_survives(const struct heap *heap, const void *pointer);

/* Has the sweep leave an object, without regard to what it points to. */
void heap_spare(struct heap *heap, const void *pointer);

/* Frees what is not in use, and returns the bytes of the young objects that are left. */
size_t heap_sweep(struct heap *heap);

void heap_release(struct heap *heap);

#endif
