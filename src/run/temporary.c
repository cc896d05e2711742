/* Temporaries between stages. */
#include "run/temporary.h"

#include <sys/mman.h>

#include "base/file.h"
#include "base/scratch_file.h"

/* A temporary takes at most this fraction of the memory that is left. */
enum { BUDGET_SHARE = 4 };

struct temporary {
    struct source source;
    struct sink sink;
    struct budget *budget;
    size_t size;
    struct scratch_file file;
    void *mapping;
    struct executor *executor;
    void *held; /* by the executor */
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
        void *mapping = mmap(NULL, temporary->size, PROT_READ, MAP_SHARED, temporary->file.fd, 0);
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
}

bool temporary_open(struct arena *arena, struct storage *storage, struct executor *executor,
                    int64_t held_size, struct error *err)
{
    const struct node *node = storage->node;
    struct temporary model = {
        .source = {SCRATCH_FILE_NAME, node->dtype, node->count, .read = read_file, .map = map_file},
        .sink = {SCRATCH_FILE_NAME, .write = write_file},
        .budget = arena->budget,
        .size = (size_t)node->count * dtype_size(node->dtype),
        .executor = executor};
    struct temporary *temporary = arena_copy(arena, &model, sizeof model, err);
    if (!temporary || !arena_defer(arena, release, temporary, err))
        return false;
    storage->source = &temporary->source;
    storage->sink = &temporary->sink;
    storage->address = temporary->held =
        storage->on_device ? executor->hold(executor, model.size) : NULL;
    if ((storage->on_device = temporary->held != NULL)) {
        temporary->source.map = NULL;
        return true;
    }
    if (model.size > (size_t)held_size || model.size > budget_left(arena->budget) / BUDGET_SHARE)
        return scratch_file_open(&temporary->file, arena->budget, err) &&
               scratch_file_grow(&temporary->file, model.size, err) &&
               file_reserve(temporary->file.fd, SCRATCH_FILE_NAME, (int64_t)model.size, err);
    temporary->source.memory = temporary->sink.memory =
        budget_alloc(arena->budget, model.size, err);
    return temporary->sink.memory != NULL;
}

void temporary_close(struct storage *storage)
{
    release(storage->source);
}
