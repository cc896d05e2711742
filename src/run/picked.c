/* Runs that follow one another in the file are one read. */
#include "run/picked.h"

#include "base/sizes.h"

enum { DEPTH_MAX = 8 }; /* each level of reading is a call within the one before */

struct picked {
    struct source source;
    struct source *whole;
    const int64_t *starts;
    int64_t width;
};

static bool read_picked(struct source *source, int64_t first, int64_t count, void *buffer,
                        struct error *err)
{
    const struct picked *picked = (const struct picked *)source;
    const int64_t width = picked->width;
    for (char *at = buffer; count > 0;) {
        const int64_t *start = &picked->starts[first / width];
        int64_t from = *start + first % width, length = width - first % width;
        for (; length < count && start[1] == start[0] + width; start++)
            length += width;
        length = size_min(length, count);
        if (!source_read(picked->whole, from, length, at, err))
            return false;
        at += (size_t)length * dtype_size(source->dtype);
        first += length;
        count -= length;
    }
    return true;
}

bool picked_can_read(const struct source *whole)
{
    int depth = 0;
    for (const struct source *source = whole; source->read == read_picked; depth++)
        source = ((const struct picked *)source)->whole;
    return !whole->memory && depth < DEPTH_MAX;
}

struct source *picked_source(struct arena *arena, struct source *whole, const int64_t *starts,
                             int64_t count, int64_t width, struct error *err)
{
    bool spools = whole->sequential;
    if (spools && !whole->spool(whole, err))
        return NULL;
    struct picked picked = {{whole->name, whole->dtype, count * width, .read = read_picked,
                             .was_spooled = spools || whole->was_spooled},
                            whole,
                            starts,
                            width};
    return arena_copy(arena, &picked, sizeof picked, err);
}

struct stretches {
    struct source source;
    struct source *whole;
    const int64_t *starts, *offsets;
    int64_t count;
};

static bool read_stretches(struct source *source, int64_t first, int64_t count, void *buffer,
                           struct error *err)
{
    const struct stretches *all = (const struct stretches *)source;
    char *at = buffer;
    for (int64_t i = size_find_range(all->offsets, all->count, first); count > 0; i++) {
        int64_t length = size_min(all->offsets[i + 1] - first, count);
        if (!source_read(all->whole, all->starts[i] + first - all->offsets[i], length, at, err))
            return false;
        at += (size_t)length * dtype_size(source->dtype);
        first += length;
        count -= length;
    }
    return true;
}

struct source *picked_stretches(struct arena *arena, struct source *whole, const int64_t *starts,
                                const int64_t *offsets, int64_t count, struct error *err)
{
    struct stretches all = {{whole->name, whole->dtype, offsets[count], .read = read_stretches},
                            whole,
                            starts,
                            offsets,
                            count};
    return arena_copy(arena, &all, sizeof all, err);
}
