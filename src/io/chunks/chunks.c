/* A run of bytes is a few boxes, and each box is copied from the chunks that it meets. */
#include "io/chunks/chunks.h"

#include "base/sizes.h"
#include "io/chunks/cache.h"
#include "io/stored.h"
#include "tensor/strided.h"

enum {
    SLAB_SIZE = 1 << 20,
    POSTPONED_MAX = 32 /* chunks of a box that other threads are decoding */
};

struct byte_box {
    int64_t start[RANK_MAX], end[RANK_MAX];
    char *bytes; /* of its first point, with the strides of the array */
};

/* In the scratch file, the part that a box has of a chunk is one run, but for padding. */
static bool copy_part(const struct chunks *chunks, const struct spill_room *room,
                      struct layout part, char *to, const struct access *to_access,
                      struct error *err)
{
    if (room->memory) {
        strided_copy(&part.shape, 1, to, to_access, room->memory, &part.access);
        return true;
    }
    struct budget *budget = chunks->input->arena->budget;
    struct span span = layout_span(&part);
    char *bytes = budget_alloc(budget, (size_t)span.length, err);
    bool is_read = bytes && spill_read(room, span.first, bytes, (size_t)span.length, err);
    part.access.offset = 0;
    if (is_read)
        strided_copy(&part.shape, 1, to, to_access, bytes, &part.access);
    budget_free(budget, bytes);
    return is_read;
}

/* Leaves `done` false if another thread is decoding the chunk, and this one does not wait. */
static bool copy_chunk(struct chunks *chunks, const struct byte_box *box, int64_t number,
                       bool waits, bool *done, struct error *err)
{
    struct cached_chunk *chunk;
    if (!cache_take(chunks, number, waits, &chunk, err))
        return false;
    if (!(*done = chunk != NULL))
        return true;
    struct layout part = chunks->chunk_bytes;
    struct access to = chunks->array_bytes.access;
    for (int axis = part.shape.rank; axis-- > 0;) {
        int64_t step = part.shape.extent[axis];
        int64_t across = size_divide_up(chunks->array_bytes.shape.extent[axis], step);
        int64_t origin = number % across * step, start = size_max(box->start[axis], origin);
        number /= across;
        part.shape.extent[axis] = size_min(box->end[axis] - origin, step) - (start - origin);
        part.access.offset += (start - origin) * part.access.stride[axis];
        to.offset += (start - box->start[axis]) * to.stride[axis];
    }
    bool is_copied = copy_part(chunks, &chunk->room, part, box->bytes, &to, err);
    cache_give_back(chunk, shape_count(&part.shape));
    return is_copied;
}

/* The numbers of the chunks that a box meets. */
static struct layout chunks_met(const struct chunks *chunks, const struct byte_box *box)
{
    struct layout met = {.shape.rank = chunks->array_bytes.shape.rank};
    int64_t stride = 1;
    for (int axis = met.shape.rank; axis-- > 0;) {
        int64_t step = chunks->chunk_bytes.shape.extent[axis], first = box->start[axis] / step;
        met.shape.extent[axis] = (box->end[axis] - 1) / step - first + 1;
        met.access.offset += first * stride;
        met.access.stride[axis] = stride;
        stride *= size_divide_up(chunks->array_bytes.shape.extent[axis], step);
    }
    return met;
}

static bool copy_box(struct chunks *chunks, const struct byte_box *box, struct error *err)
{
    struct layout met = chunks_met(chunks, box);
    int64_t postponed[POSTPONED_MAX], number = 0;
    int count = 0;
    bool done;
    for (int64_t i = 0, total = shape_count(&met.shape); i < total; i++) {
        number = layout_position(&met, i);
        if (!copy_chunk(chunks, box, number, count == POSTPONED_MAX, &done, err))
            return false;
        if (!done)
            postponed[count++] = number;
    }
    for (bool waits = false; count > 0; count -= done) {
        if (!copy_chunk(chunks, box, postponed[count - 1], waits, &done, err))
            return false;
        waits = !done && !(chunks->is_streamed && cache_work_ahead(chunks, number));
    }
    return true;
}

static bool read_chunks(struct member *member, int64_t offset, void *bytes, size_t size,
                        struct error *err)
{
    struct chunks *chunks = (struct chunks *)member;
    const struct shape *shape = &chunks->array_bytes.shape;
    const int64_t *strides = chunks->array_bytes.access.stride;
    struct byte_box box = {.bytes = bytes};
    for (int64_t left = (int64_t)size, taken; left > 0;
         left -= taken, offset += taken, box.bytes += taken) {
        taken = 0;
        for (int axis = 0; axis < shape->rank; axis++) {
            int64_t start = box.start[axis] = offset / strides[axis] % shape->extent[axis];
            box.end[axis] = taken ? shape->extent[axis] : start + 1;
            if (taken || offset % strides[axis] != 0 || left < strides[axis])
                continue;
            box.end[axis] = size_min(start + left / strides[axis], shape->extent[axis]);
            taken = (box.end[axis] - start) * strides[axis];
        }
        if (!copy_box(chunks, &box, err))
            return false;
    }
    return true;
}

/* An element's bytes, and any last axes that a chunk has whole, join the axis before. */
static void merge_axes(struct chunks *chunks)
{
    struct shape array = chunks->shape, chunk = chunks->chunk;
    int64_t unit = chunks->element_size;
    while (array.rank > 1 && array.extent[array.rank - 1] == chunk.extent[array.rank - 1])
        unit *= array.extent[--array.rank];
    if (array.rank == 0)
        array = chunk = (struct shape){1, {1}};
    chunk.rank = array.rank;
    array.extent[array.rank - 1] *= unit;
    chunk.extent[array.rank - 1] *= unit;
    chunks->array_bytes = layout_contiguous(&array);
    chunks->chunk_bytes = layout_contiguous(&chunk);
}

bool chunks_open(struct chunks *chunks, struct medium *medium, struct error *err)
{
    int64_t size;
    if (!stored_size(chunks->name, &chunks->shape, chunks->element_size, &size, err) ||
        !stored_size(chunks->name, &chunks->chunk, chunks->element_size, &chunks->size, err))
        return false;
    if (chunks->chunk.rank != chunks->shape.rank || (size > 0 && chunks->size == 0) ||
        chunks->size > INT64_MAX / 2)
        return error_set(err, "%s: corrupt: chunks of shape %s cannot make the shape %s",
                         chunks->name, shape_text(&chunks->chunk).text,
                         shape_text(&chunks->shape).text);
    chunks->member = (struct member){size, .read = read_chunks};
    *medium = (struct medium){chunks->name, chunks->input, .member = &chunks->member};
    if (size == 0)
        return true;
    chunks->count = 1;
    for (int axis = 0; axis < chunks->shape.rank; axis++)
        chunks->count *= size_divide_up(chunks->shape.extent[axis], chunks->chunk.extent[axis]);
    merge_axes(chunks);
    return cache_prepare(chunks->input, err);
}

void chunks_fill(const struct chunks *chunks, const void *element, char *bytes)
{
    if (element)
        strided_fill(bytes, element, (size_t)chunks->element_size,
                     chunks->size / chunks->element_size);
    else
        memset(bytes, 0, (size_t)chunks->size);
}

struct shape chunks_slab(const struct shape *shape, int64_t element_size)
{
    struct shape slab = *shape;
    int64_t room = SLAB_SIZE / size_max(element_size, 1);
    for (int axis = slab.rank; axis-- > 0; room /= slab.extent[axis])
        slab.extent[axis] = size_clamp(room, 1, slab.extent[axis]);
    return slab;
}
