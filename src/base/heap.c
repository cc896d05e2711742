/* Chunks of equal slots, each with the time of its object's birth, and a mark-and-sweep over them.
 */
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"

enum {
    FINE_STEP = 32, /* between the size classes up to FINE_SIZE_MAX; then four to each doubling */
    FINE_SIZE_MAX = 256,
    CLASS_SIZE_MAX = 32 << 10, /* a larger object has a chunk of its own */
    FIRST_CHUNK_SIZE = 2 << 10,
    LAST_CHUNK_SIZE = 32 << 10,
    NO_CLASS = -1,
    SCRIBBLE = 0xdd
};

#define MARK (UINT64_C(1) << 63)

struct heap_chunk {
    struct heap_chunk *next, *next_open;
    char *slots;
    size_t slot_size, count;
    size_t cursor; /* the slots before it are taken */
    int size_class;
    bool is_plain;
    uint64_t births[]; /* 0 for a free slot, and with MARK once it is found in use */
};

/* Where a chunk's slots lie, so that a search need not visit the chunks. */
struct heap_span {
    uintptr_t start, end;
    struct heap_chunk *chunk;
};

/* Rounds the size up to that of its class. */
static int class_of(size_t *size)
{
    size_t last = *size - (*size > 0);
    if (last < FINE_SIZE_MAX) {
        *size = (last / FINE_STEP + 1) * FINE_STEP;
        return (int)(last / FINE_STEP);
    }
    if (last >= CLASS_SIZE_MAX) {
        *size = (last / FINE_STEP + 1) * FINE_STEP;
        return NO_CLASS;
    }
    int doublings = __builtin_clzll(FINE_SIZE_MAX) - __builtin_clzll(last);
    size_t step = (size_t)(FINE_SIZE_MAX / 4) << doublings, steps = last >> __builtin_ctzll(step);
    *size = (steps + 1) * step;
    return FINE_SIZE_MAX / FINE_STEP + 4 * doublings + (int)steps % 4;
}

static struct heap_chunk *add_chunk(struct heap *heap, int size_class, size_t slot_size,
                                    struct error *err)
{
    size_t count = 1;
    if (size_class != NO_CLASS) {
        size_t *wanted = &heap->classes[size_class].chunk_size;
        *wanted = (size_t)size_clamp(2 * (int64_t)*wanted, FIRST_CHUNK_SIZE, LAST_CHUNK_SIZE);
        count = (size_t)size_max((int64_t)(*wanted / slot_size), 1);
    }
    size_t header = sizeof(struct heap_chunk) + count * sizeof(uint64_t);
    header = (header + FINE_STEP - 1) / FINE_STEP * FINE_STEP;
    struct heap_chunk *chunk = (slot_size < BUDGET_MAPPED_SIZE ? budget_alloc : budget_alloc_fresh)(
        heap->budget, header + count * slot_size, err);
    if (!chunk)
        return NULL;
    *chunk = (struct heap_chunk){heap->chunks, NULL, (char *)chunk + header, slot_size, count, 0,
                                 size_class};
    memset(chunk->births, 0, count * sizeof *chunk->births);
    heap->chunk_count++;
    if (size_class != NO_CLASS)
        heap->classes[size_class].open = chunk;
    return heap->chunks = chunk;
}

/* A chunk with its cursor at a free slot, or NULL. */
static struct heap_chunk *find_room(struct heap_class *size_class)
{
    for (struct heap_chunk *chunk; (chunk = size_class->open); size_class->open = chunk->next_open)
        for (; chunk->cursor < chunk->count; chunk->cursor++)
            if (!chunk->births[chunk->cursor])
                return chunk;
    return NULL;
}

static inline char *take_slot(struct heap *heap, size_t *size, bool is_plain, struct error *err)
{
    int size_class = class_of(size);
    size_class += is_plain && size_class != NO_CLASS ? HEAP_SIZE_CLASSES : 0;
    struct heap_chunk *chunk =
        size_class == NO_CLASS ? NULL : find_room(&heap->classes[size_class]);
    if (!chunk && !(chunk = add_chunk(heap, size_class, *size, err)))
        return NULL;
    chunk->is_plain = is_plain;
    chunk->births[chunk->cursor] = ++heap->clock;
    heap->size += *size;
    return chunk->slots + chunk->cursor++ * *size;
}

void *heap_alloc(struct heap *heap, size_t size, struct error *err)
{
    char *object = take_slot(heap, &size, false, err);
    /* Left untouched, the pages of a large object are faulted in by the threads that fill it. */
    return object && size < BUDGET_MAPPED_SIZE ? memset(object, 0, size) : object;
}

void *heap_alloc_plain(struct heap *heap, size_t size, struct error *err)
{
    return take_slot(heap, &size, true, err);
}

static inline bool may_be_object(const struct heap *heap, uintptr_t address)
{
    return heap->chunk_count > 0 && address >= heap->by_address->start &&
           address < heap->by_address[heap->chunk_count - 1].end;
}

/* The birth of the young and unmarked object at an address, or NULL. Sets `object` to what of it
 * may point to others. */
static uint64_t *find_unmarked(const struct heap *heap, uintptr_t address, struct heap_root *object)
{
    const struct heap_span *span = heap->by_address;
    if (!may_be_object(heap, address))
        return NULL;
    for (size_t count = heap->chunk_count; count > 1; count -= count / 2)
        span += span[count / 2].start <= address ? count / 2 : 0;
    if (address >= span->end)
        return NULL;
    struct heap_chunk *chunk = span->chunk;
    size_t slot = (address - span->start) / chunk->slot_size;
    uint64_t *birth = &chunk->births[slot];
    *object = (struct heap_root){chunk->slots + slot * chunk->slot_size,
                                 chunk->is_plain ? 0 : chunk->slot_size};
    return *birth > heap->since && !(*birth & MARK) ? birth : NULL;
}

/* Marks all that the memory leads to. `waiting` has room for every young object. */
static void mark_from(const struct heap *heap, struct heap_root memory, struct heap_root *waiting)
{
    for (size_t count = 0;; memory = waiting[--count]) {
        for (size_t at = 0; at + sizeof(uintptr_t) <= memory.size; at += sizeof(uintptr_t)) {
            uintptr_t word;
            memcpy(&word, (const char *)memory.start + at, sizeof word);
            uint64_t *birth =
                may_be_object(heap, word) ? find_unmarked(heap, word, &waiting[count]) : NULL;
            if (birth) {
                *birth |= MARK;
                count++;
            }
        }
        if (count == 0)
            return;
    }
}

static int compare_addresses(const void *a, const void *b)
{
    uintptr_t left = ((const struct heap_span *)a)->start,
              right = ((const struct heap_span *)b)->start;
    return (left > right) - (left < right);
}

/* The list of chunks is followed by the room for marking. */
static struct heap_root *index_chunks(struct heap *heap, struct error *err)
{
    size_t slots = 1, count = 0;
    for (const struct heap_chunk *chunk = heap->chunks; chunk; chunk = chunk->next)
        slots += chunk->count;
    heap->by_address = budget_alloc(
        heap->budget,
        heap->chunk_count * sizeof *heap->by_address + slots * sizeof(struct heap_root), err);
    if (!heap->by_address)
        return NULL;
    for (struct heap_chunk *chunk = heap->chunks; chunk; chunk = chunk->next)
        heap->by_address[count++] =
            (struct heap_span){(uintptr_t)chunk->slots,
                               (uintptr_t)chunk->slots + chunk->count * chunk->slot_size, chunk};
    qsort(heap->by_address, count, sizeof *heap->by_address, compare_addresses);
    return (struct heap_root *)(heap->by_address + count);
}

bool heap_mark(struct heap *heap, uint64_t since, const struct heap_root *roots, size_t count,
               struct error *err)
{
    struct heap_root *waiting = index_chunks(heap, err);
    if (!waiting)
        return false;
    heap->since = since;
    for (size_t i = 0; i < count; i++)
        mark_from(heap, roots[i], waiting);
    for (const struct heap_chunk *chunk = heap->chunks; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count && !chunk->is_plain; i++)
            if (chunk->births[i] > 0 && chunk->births[i] <= since)
                mark_from(heap,
                          (struct heap_root){chunk->slots + i * chunk->slot_size, chunk->slot_size},
                          waiting);
    return true;
}

bool heap_survives(const struct heap *heap, const void *pointer)
{
    return !find_unmarked(heap, (uintptr_t)pointer, &(struct heap_root){0});
}

void heap_spare(struct heap *heap, const void *pointer)
{
    uint64_t *birth = find_unmarked(heap, (uintptr_t)pointer, &(struct heap_root){0});
    if (birth)
        *birth |= MARK;
}

/* Returns the number of objects that are left, and adds the bytes of the young ones. */
static size_t sweep_chunk(struct heap *heap, struct heap_chunk *chunk, size_t *young_size)
{
    size_t left = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        uint64_t *birth = &chunk->births[i];
        if (*birth & MARK) {
            *birth &= ~MARK;
            *young_size += chunk->slot_size;
        } else if (*birth > heap->since) {
            *birth = 0;
            heap->size -= chunk->slot_size;
            if (heap->scribbles)
                memset(chunk->slots + i * chunk->slot_size, SCRIBBLE, chunk->slot_size);
        }
        left += *birth > 0;
    }
    chunk->cursor = 0;
    return left;
}

size_t heap_sweep(struct heap *heap)
{
    size_t young_size = 0;
    for (int i = 0; i < 2 * HEAP_SIZE_CLASSES; i++)
        heap->classes[i].open = NULL;
    for (struct heap_chunk **link = &heap->chunks, *chunk; (chunk = *link);) {
        size_t left = sweep_chunk(heap, chunk, &young_size);
        if (left == 0) {
            *link = chunk->next;
            heap->chunk_count--;
            budget_free(heap->budget, chunk);
            continue;
        }
        if (left < chunk->count) {
            chunk->next_open = heap->classes[chunk->size_class].open;
            heap->classes[chunk->size_class].open = chunk;
        }
        link = &chunk->next;
    }
    budget_free(heap->budget, heap->by_address);
    heap->by_address = NULL;
    return young_size;
}

void heap_release(struct heap *heap)
{
    for (struct heap_chunk *chunk; (chunk = heap->chunks);) {
        heap->chunks = chunk->next;
        budget_free(heap->budget, chunk);
    }
    *heap = (struct heap){.budget = heap->budget};
}
