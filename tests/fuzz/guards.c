/* What lets the sanitizers see more of the command, and keeps it in its place. */
#include "guards.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

#include "base/arena.h"
#include "base/heap.h"
#include "cli/signals.h"
#include "command.h"
#include "io/input.h"
#include "wrap.h"

enum { RED_ZONE_SIZE = 16, HEAP_ZONES_MAX = 1 << 16 };

static size_t bytes_held;
/* The red zones in the collected heap. */
static char *heap_zones[HEAP_ZONES_MAX];
static size_t heap_zone_count;

size_t guards_bytes_held(void)
{
    return bytes_held;
}

/* ASan sees only an arena's chunks, so each block in them gets a red zone here. A mapped block
 * gets none, because munmap would leave it poisoned. */
WRAP(arena_alloc);
void *wrapped_arena_alloc(struct arena *arena, size_t count, size_t size, struct error *err)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total >= BUDGET_MAPPED_SIZE / 2 ||
        (arena->heap && heap_zone_count == HEAP_ZONES_MAX))
        return real_arena_alloc(arena, count, size, err);
    char *block = real_arena_alloc(arena, total + RED_ZONE_SIZE, 1, err);
    if (block)
        ASAN_POISON_MEMORY_REGION(block + total, RED_ZONE_SIZE);
    if (block && arena->heap)
        heap_zones[heap_zone_count++] = block + total;
    return block;
}

/* A collection reads whole objects, so those before it lose their red zones. */
static void lift_heap_zones(void)
{
    while (heap_zone_count > 0)
        ASAN_UNPOISON_MEMORY_REGION(heap_zones[--heap_zone_count], RED_ZONE_SIZE);
}

WRAP(heap_mark);
bool wrapped_heap_mark(struct heap *heap, uint64_t since, const struct heap_root *roots,
                       size_t count, struct error *err)
{
    lift_heap_zones();
    return real_heap_mark(heap, since, roots, count, err);
}

WRAP(heap_release);
void wrapped_heap_release(struct heap *heap)
{
    lift_heap_zones();
    real_heap_release(heap);
}

WRAP(arena_copy);
void *wrapped_arena_copy(struct arena *arena, const void *bytes, size_t length, struct error *err)
{
    void *copy = wrapped_arena_alloc(arena, length + 1, 1, err);
    return copy && length ? memcpy(copy, bytes, length) : copy;
}

/* ASan would not see the use of a block that waits among the spares. */
WRAP(budget_free);
void wrapped_budget_free(struct budget *budget, void *block)
{
    real_budget_free(budget, block);
    if (block)
        budget_trim(budget, 0);
}

/* src/cli/main.c releases its arena last. The budget's count is then the only trace of a mapped
 * block that has leaked. */
WRAP(arena_release);
void wrapped_arena_release(struct arena *arena)
{
    real_arena_release(arena);
    if (arena->budget)
        bytes_held = atomic_load(&arena->budget->used);
}

/* The handlers stay the fuzzer's. */
WRAP(signals_install);
void wrapped_signals_install(void)
{
}

/* A shard's name is the only path that comes from a file's content. */
WRAP(input_open_other);
bool wrapped_input_open_other(struct input *input, const char *path, struct input **other,
                              struct error *err)
{
    if (strchr(path, '/') && strcmp(path, "./-") != 0)
        command_fail("a shard lies beside its index");
    return real_input_open_other(input, path, other, err);
}
