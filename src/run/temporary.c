/* Where temporaries go, and how they pass to their nodes. */
#include "run/temporary.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "base/scratch_file.h"
#include "graph/holds.h"

enum {
    /* Temporaries leave this fraction of the budget to the buffers of tasks, and to whatever has to
     * be in memory. Small ones take at most the second fraction of what is left, or the third if
     * they outlive their plan. */
    FREE_SHARE = 2,
    FREE_SIZE_MIN = 16 << 20,
    SMALL_SHARE = 4,
    KEPT_SHARE = 32,
    TINY_SIZE = 256 /* bytes that are less than what it takes to free them */
};

struct temporary {
    struct source source;
    struct sink sink;
    struct budget *budget;
    size_t size;
    struct scratch_file file;
    void *mapping;
    struct executor *executor;
    void *held; /* by the executor */

    /* What its node had before. */
    struct source *replaced;
    struct temporary *earlier;
};

static bool read_file(struct source *source, int64_t first, int64_t count, void *buffer,
                      struct error *err)
{
    size_t size = dtype_size(source->dtype), wanted = (size_t)count * size, got;
    return file_read(((struct temporary *)source)->file.fd, SCRATCH_FILE_NAME,
                     first * (int64_t)size, buffer, wanted, &got, err) &&
           (got == wanted || error_set(err, "%s was cut short", SCRATCH_FILE_NAME));
}

static const void *map_file(struct source *source)
{
    struct temporary *temporary = (struct temporary *)source;
    if (!temporary->mapping) {
        void *mapping =
            mmap(NULL, temporary->size, PROT_READ | PROT_WRITE, MAP_SHARED, temporary->file.fd, 0);
        temporary->mapping = mapping == MAP_FAILED ? NULL : mapping;
    }
    return temporary->mapping;
}

static bool write_file(struct sink *sink, int64_t first, const void *bytes, size_t size,
                       struct error *err)
{
    struct temporary *temporary =
        (struct temporary *)((char *)sink - offsetof(struct temporary, sink));
    return file_write(temporary->file.fd, SCRATCH_FILE_NAME,
                      first * (int64_t)dtype_size(temporary->source.dtype), bytes, size, err);
}

static bool read_freed(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *err)
{
    (void)source, (void)first, (void)count, (void)buffer;
    return error_set(err, "internal fault in the plan: a value has been freed");
}

static void release(void *object)
{
    struct temporary *temporary = object;
    budget_free(temporary->budget, temporary->sink.memory);
    if (temporary->held)
        temporary->executor->release(temporary->executor, temporary->held, temporary->size);
    if (temporary->mapping)
        munmap(temporary->mapping, temporary->size);
    scratch_file_close(&temporary->file);
    temporary->sink.memory = temporary->mapping = temporary->held = NULL;
    temporary->source = (struct source){"memory", temporary->source.dtype, .read = read_freed};
}

static struct temporary *create(struct arena *arena, enum dtype dtype, int64_t count,
                                struct error *err)
{
    struct temporary model = {
        .source = {SCRATCH_FILE_NAME, dtype, count, .read = read_file, .map = map_file},
        .sink = {SCRATCH_FILE_NAME, .write = write_file},
        .budget = arena->budget,
        .size = (size_t)count * dtype_size(dtype)};
    struct temporary *temporary = arena_copy(arena, &model, sizeof model, err);
    return temporary && arena_defer(arena, release, temporary, err) ? temporary : NULL;
}

static bool take_memory(struct temporary *temporary, struct error *err)
{
    temporary->source.name = "memory";
    temporary->source.memory = temporary->sink.memory =
        budget_alloc(temporary->budget, temporary->size, err);
    return temporary->sink.memory != NULL;
}

static bool has_room(const struct budget *budget, size_t size, bool is_kept,
                     const struct plan_options *options)
{
    size_t left = budget_left(budget);
    if (size <= (size_t)options->cache_size && size <= left / (is_kept ? KEPT_SHARE : SMALL_SHARE))
        return true;
    return !options->spills && size <= left && left - size >= budget->limit / FREE_SHARE &&
           left - size >= FREE_SIZE_MIN;
}

static bool take_room(struct temporary *temporary, bool is_kept, const struct plan_options *options,
                      struct error *err)
{
    if (has_room(temporary->budget, temporary->size, is_kept, options))
        return take_memory(temporary, err);
    return scratch_file_open(&temporary->file, temporary->budget, err) &&
           scratch_file_grow(&temporary->file, temporary->size, err) &&
           (file_reserve(temporary->file.fd, SCRATCH_FILE_NAME, (int64_t)temporary->size, err) ||
            error_hint(
                err,
                "what does not fit in memory goes to %s; set TMPDIR to a folder with more room",
                scratch_file_folder()));
}

/* Whatever keeps the device from having it, the host can have it instead. */
bool temporary_open(struct arena *arena, struct storage *storage, struct executor *executor,
                    const struct plan_options *options, struct error *err)
{
    struct temporary *temporary = create(arena, storage->node->dtype, storage->node->count, err);
    struct error ignored;
    if (!temporary)
        return false;
    temporary->executor = executor;
    storage->source = &temporary->source;
    storage->sink = &temporary->sink;
    storage->address = temporary->held =
        storage->on_device ? executor->hold(executor, temporary->size, true, &ignored) : NULL;
    if ((storage->on_device = temporary->held != NULL)) {
        temporary->source.map = NULL;
        return true;
    }
    return storage->needs_memory ? take_memory(temporary, err)
                                 : take_room(temporary, storage->owner != NULL, options, err);
}

void temporary_close(struct storage *storage)
{
    release(storage->source);
}

static void hand_over(struct graph *g, struct temporary *kept, struct node *node)
{
    kept->replaced = node->source;
    kept->earlier = node->kept;
    graph_keep(g, node, &kept->source, kept);
}

bool temporary_keep(struct graph *g, struct storage *storage)
{
    struct temporary *temporary = (struct temporary *)storage->source;
    struct node *node = storage->owner;
    const void *elements = temporary->source.memory;
    if (node_is_in_memory(node) || (node->source && !elements))
        return true;
    if (elements && temporary->size <= TINY_SIZE) {
        struct source *source = graph_memory_source(
            g, node->dtype, node->count, arena_copy(g->arena, elements, temporary->size, g->err));
        if (source)
            graph_keep(g, node, source, NULL);
        return source != NULL;
    }
    struct temporary *kept = create(g->arena, node->dtype, node->count, g->err);
    if (!kept)
        return false;
    struct temporary empty = *kept;
    *kept = *temporary;
    *temporary = empty;
    hand_over(g, kept, node);
    return true;
}

void *temporary_fill(struct graph *g, struct node *node)
{
    struct temporary *temporary = create(g->arena, node->dtype, node->count, g->err);
    if (!temporary || !take_memory(temporary, g->err))
        return NULL;
    hand_over(g, temporary, node);
    return temporary->sink.memory;
}

struct node *temporary_create(struct graph *g, enum dtype dtype, int64_t count)
{
    struct source freed = {"memory", dtype, count, .read = read_freed};
    return graph_source(g, arena_copy(g->arena, &freed, sizeof freed, g->err),
                        &(struct shape){1, {count}});
}

struct node *temporary_create_like(struct graph *g, const struct node *model,
                                   const struct plan_options *options, struct sink **sink)
{
    struct temporary *temporary = create(g->arena, model->dtype, model->count, g->err);
    struct node *node = temporary && take_room(temporary, true, options, g->err)
                            ? graph_new_source(g, &temporary->source, model->shape)
                            : NULL;
    if (!node)
        return NULL;
    *sink = &temporary->sink;
    graph_keep(g, node, node->source, temporary);
    return node;
}

struct node *temporary_move(struct graph *g, struct node *node)
{
    static const struct source freed = {"memory", .read = read_freed};
    struct node *heir = graph_new_source(g, node->source, node->shape);
    if (!heir)
        return NULL;
    graph_keep(g, heir, node->source, node->kept);
    node->source = (struct source *)&freed;
    node->kept = NULL;
    return heir;
}

void *temporary_elements(struct node *node, struct error *err)
{
    const void *elements = node->source->memory ? node->source->memory : map_file(node->source);
    if (!elements)
        error_set(err, "out of memory: %s cannot be mapped: %s", SCRATCH_FILE_NAME,
                  strerror(errno));
    return (void *)elements;
}

/* A node that has no formula to fall back on is left with a source that cannot be read. */
void temporary_drop(struct node *node)
{
    for (; node->kept; node->kept = node->kept->earlier) {
        if (node->kept->replaced || node->kind != NODE_SOURCE)
            node->source = node->kept->replaced;
        release(node->kept);
    }
}
