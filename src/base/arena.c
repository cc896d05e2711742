/* Arenas, as a list of chunks that double in size. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_CHUNK_SIZE = 16 << 10, LAST_CHUNK_SIZE = 1 << 20, FIRST_CAPACITY = 4 };

struct arena_chunk {
    struct arena_chunk *next;
    max_align_t bytes[];
};

struct arena_cleanup {
    struct arena_cleanup *next;
    void (*call)(void *); /* NULL for an adopted block */
    void *object;
};

static char *add_chunk(struct arena *arena, size_t size, struct error *err)
{
    struct arena_chunk *chunk = (size < BUDGET_MAPPED_SIZE ? budget_alloc : budget_alloc_fresh)(
        arena->budget, sizeof *chunk + size, err);
    if (!chunk)
        return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

static char *take(struct arena *arena, size_t size, struct error *err)
{
    if (size > arena->left) {
        if (arena->chunk_size < LAST_CHUNK_SIZE)
            arena->chunk_size = arena->chunk_size ? 2 * arena->chunk_size : FIRST_CHUNK_SIZE;
        if (size > arena->chunk_size / 4)
            return add_chunk(arena, size, err);
        char *chunk = add_chunk(arena, arena->chunk_size, err);
        if (!chunk)
            return NULL;
        arena->next = chunk;
        arena->left = arena->chunk_size;
    }
    char *bytes = arena->next;
    arena->next += size;
    arena->left -= size;
    return bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size, struct error *err)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX) {
        error_set(err, "out of memory: %zu items of %zu bytes are too many", count, size);
        return NULL;
    }
    if (arena->heap)
        return heap_alloc(arena->heap, total, err);
    size_t unit = alignof(max_align_t);
    char *bytes = take(arena, total ? (total + unit - 1) / unit * unit : unit, err);
    /* Left untouched, the pages of a large block are faulted in by the threads that fill it. */
    return bytes && total < BUDGET_MAPPED_SIZE ? memset(bytes, 0, total) : bytes;
}

void *arena_alloc_plain(struct arena *arena, size_t size, struct error *err)
{
    return arena->heap ? heap_alloc_plain(arena->heap, size, err)
                       : arena_alloc(arena, size, 1, err);
}

void *arena_copy(struct arena *arena, const void *bytes, size_t length, struct error *err)
{
    void *copy = arena_alloc(arena, length + 1, 1, err);
    return copy && length ? memcpy(copy, bytes, length) : copy;
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size, struct error *err)
{
    /* The capacity is implied: the next power of two. */
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY, size, err);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    void *grown = arena_alloc(arena, 2 * count, size, err);
    return grown ? memcpy(grown, items, count * size) : NULL;
}

static void clean(struct arena *arena, void (*call)(void *), void *object)
{
    if (call)
        call(object);
    else
        budget_free(arena->budget, object);
}

bool arena_defer(struct arena *arena, void (*cleanup)(void *), void *object, struct error *err)
{
    struct arena_cleanup *entry = arena_alloc(arena, 1, sizeof *entry, err);
    if (!entry) {
        clean(arena, cleanup, object);
        return false;
    }
    *entry = (struct arena_cleanup){arena->cleanups, cleanup, object};
    arena->cleanups = entry;
    return true;
}

bool arena_adopt(struct arena *arena, void *block, struct error *err)
{
    return arena_defer(arena, NULL, block, err);
}

void *arena_block(struct arena *arena, size_t size, struct error *err)
{
    void *block = budget_alloc(arena->budget, size, err);
    return block && arena_adopt(arena, block, err) ? block : NULL;
}

void arena_release(struct arena *arena)
{
    for (struct arena_cleanup *entry = arena->cleanups; entry; entry = entry->next)
        clean(arena, entry->call, entry->object);
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        budget_free(arena->budget, chunk);
    }
    if (arena->heap)
        heap_release(arena->heap);
    *arena = (struct arena){.budget = arena->budget, .heap = arena->heap};
}

static void release_child(void *arena)
{
    arena_release(arena);
}

struct arena *arena_create_collected(struct arena *parent, struct error *err)
{
    struct arena *arena = arena_alloc(parent, 1, sizeof *arena, err);
    if (!arena || !(arena->heap = arena_alloc(parent, 1, sizeof *arena->heap, err)))
        return NULL;
    arena->budget = arena->heap->budget = parent->budget;
    return arena_defer(parent, release_child, arena, err) ? arena : NULL;
}

size_t arena_sweep(struct arena *arena)
{
    for (struct arena_cleanup **link = &arena->cleanups, *entry; (entry = *link);) {
        if (heap_survives(arena->heap, entry->object)) {
            heap_spare(arena->heap, entry);
            link = &entry->next;
        } else {
            clean(arena, entry->call, entry->object);
            *link = entry->next;
        }
    }
    return heap_sweep(arena->heap);
}

char *arena_print(struct arena *arena, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size, 1, err);
    va_start(arguments, format);
    if (text)
        vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
