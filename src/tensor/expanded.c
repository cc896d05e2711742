/* Reading whole blocks, a few at a time. */
#include "tensor/expanded.h"

#include "base/sizes.h"
#include "tensor/strided.h"

enum { BLOCK_MAX = 256, STEP_COUNT = 8 * BLOCK_MAX };

struct expanded {
    struct source source;
    struct source *whole;
    struct layout view; /* its first axis counts the blocks */
};

bool expanded_suits(const struct source *whole, const struct layout *view)
{
    struct layout block = layout_merged(view);
    bool suits = !whole->sequential && block.shape.rank > 1;
    for (int axis = 0; axis < block.shape.rank; axis++)
        suits &= block.access.stride[axis] >= 0;
    if (!suits)
        return false;
    int64_t stride = block.access.stride[0];
    layout_remove_axis(&block, 0);
    int64_t count = shape_count(&block.shape);
    return count <= BLOCK_MAX && stride <= count && layout_span(&block).length <= count;
}

static bool read_expanded(struct source *source, int64_t first, int64_t count, void *buffer,
                          struct error *err)
{
    const struct expanded *expanded = (const struct expanded *)source;
    int64_t each = source->count / expanded->view.shape.extent[0], end = first + count;
    size_t size = dtype_size(source->dtype);
    _Alignas(double) char stored[STEP_COUNT * DTYPE_MAX_SIZE], spread[sizeof stored];
    for (int64_t taken; first < end; first += taken) {
        struct layout blocks = expanded->view;
        layout_slice(&blocks, 0, first / each,
                     size_min(size_divide_up(end, each) - first / each, STEP_COUNT / each), 1);
        struct span span = layout_span(&blocks);
        struct layout flat = layout_contiguous(&blocks.shape);
        if (!source_read(expanded->whole, span.first, span.length, stored, err))
            return false;
        blocks.access.offset = 0;
        strided_copy(&blocks.shape, size, spread, &flat.access, stored, &blocks.access);
        taken = size_min(end - first, shape_count(&blocks.shape) - first % each);
        buffer = mempcpy(buffer, spread + (size_t)(first % each) * size, (size_t)taken * size);
    }
    return true;
}

struct source *expanded_source(struct arena *arena, struct source *whole, const struct layout *view,
                               struct error *err)
{
    struct expanded expanded = {{whole->name, whole->dtype, shape_count(&view->shape),
                                 .read = read_expanded, .was_spooled = whole->was_spooled},
                                whole,
                                layout_merged(view)};
    return arena_copy(arena, &expanded, sizeof expanded, err);
}
