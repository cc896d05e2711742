/* Reading a concatenation. It is a matrix with a row for each point of the axes outside the joined
 * one, and each part is a band of its columns. */
#include "run/joined.h"

#include "base/sizes.h"

/* Rows that start less than NARROW_SIZE bytes apart are read many at a time, through a buffer. */
enum { NARROW_SIZE = 4 << 10, BUFFER_SIZE = 64 << 10 };

struct joined {
    struct source source;
    const struct storage_part *parts;
    size_t count;
    int64_t starts[]; /* the first column of each part, then the width */
};

static int64_t part_width(const struct joined *joined, size_t index)
{
    return joined->starts[index + 1] - joined->starts[index];
}

/* Reads on from one of the part's own columns, and so through its gaps. */
static bool read_part(const struct joined *joined, size_t index, int64_t row, int64_t column,
                      int64_t count, void *buffer, struct error *err)
{
    const struct storage_part *part = &joined->parts[index];
    int64_t first = part->offset + row * (part_width(joined, index) + part->gap) + column;
    return source_read(part->storage->source, first, count, buffer, err);
}

/* Reads columns `column` to `end` of one row. */
static bool read_in_row(const struct joined *joined, int64_t row, int64_t column, int64_t end,
                        char *buffer, struct error *err)
{
    size_t part = (size_t)size_find_range(joined->starts, (int64_t)joined->count, column);
    for (; column < end; part++) {
        int64_t count = size_min(end, joined->starts[part + 1]) - column;
        if (!read_part(joined, part, row, column - joined->starts[part], count, buffer, err))
            return false;
        buffer += (size_t)count * dtype_size(joined->source.dtype);
        column += count;
    }
    return true;
}

static inline void scatter_rows(char *to, size_t pitch, const char *from, size_t from_pitch,
                                size_t size, int64_t rows)
{
    for (int64_t row = 0; row < rows; row++)
        memcpy(to + (size_t)row * pitch, from + (size_t)row * from_pitch, size);
}

static bool read_band(const struct joined *joined, size_t part, int64_t row, int64_t rows,
                      char *buffer, struct error *err)
{
    size_t element = dtype_size(joined->source.dtype);
    int64_t width = part_width(joined, part), gap = joined->parts[part].gap;
    size_t size = (size_t)width * element, pitch = (size_t)joined->starts[joined->count] * element;
    size_t own_pitch = (size_t)(width + gap) * element;
    bool narrow = own_pitch < NARROW_SIZE;
    _Alignas(DTYPE_MAX_SIZE) char band[BUFFER_SIZE];
    buffer += (size_t)joined->starts[part] * element;
    for (int64_t step; rows > 0; row += step, rows -= step, buffer += (size_t)step * pitch) {
        step = narrow ? size_min(rows, (int64_t)(BUFFER_SIZE / own_pitch)) : 1;
        if (!read_part(joined, part, row, 0, step * (width + gap) - gap, narrow ? band : buffer,
                       err))
            return false;
        if (!narrow)
            continue;
        /* With a constant size the copy is one instruction. */
        if (size == sizeof(float))
            scatter_rows(buffer, pitch, band, own_pitch, sizeof(float), step);
        else if (size == sizeof(double))
            scatter_rows(buffer, pitch, band, own_pitch, sizeof(double), step);
        else
            scatter_rows(buffer, pitch, band, own_pitch, size, step);
    }
    return true;
}

static bool read_joined(struct source *source, int64_t first, int64_t count, void *buffer,
                        struct error *err)
{
    const struct joined *joined = (const struct joined *)source;
    int64_t width = joined->starts[joined->count];
    for (char *at = buffer; count > 0;) {
        int64_t row = first / width, column = first % width, done;
        if (column == 0 && count >= width) {
            done = count / width * width;
            for (size_t part = 0; part < joined->count; part++)
                if (!read_band(joined, part, row, count / width, at, err))
                    return false;
        } else {
            done = size_min(count, width - column);
            if (!read_in_row(joined, row, column, column + done, at, err))
                return false;
        }
        at += (size_t)done * dtype_size(source->dtype);
        first += done;
        count -= done;
    }
    return true;
}

struct constant {
    struct source source;
    const void *element;
};

static bool read_constant(struct source *source, int64_t first, int64_t count, void *buffer,
                          struct error *err)
{
    (void)first, (void)err;
    size_t done = dtype_size(source->dtype), size = (size_t)count * done;
    memcpy(buffer, ((const struct constant *)source)->element, size > 0 ? done : 0);
    for (; done < size; done *= 2)
        memcpy((char *)buffer + done, buffer, done < size - done ? done : size - done);
    return true;
}

static bool open_part(struct arena *arena, struct storage *part, struct error *err)
{
    if (part->kind != STORAGE_CONSTANT)
        return part->kind != STORAGE_JOINED || joined_open(arena, part, err);
    const struct node *node = part->node;
    struct constant constant = {{"constant", node->dtype, node->count, .read = read_constant},
                                node->constant};
    return (part->source = arena_copy(arena, &constant, sizeof constant, err)) != NULL;
}

bool joined_open(struct arena *arena, struct storage *storage, struct error *err)
{
    const struct node *node = storage->node;
    for (size_t i = 0; i < node->input_count; i++)
        if (!open_part(arena, storage->parts[i].storage, err))
            return false;
    struct joined *joined =
        arena_alloc(arena, 1, sizeof *joined + (node->input_count + 1) * sizeof(int64_t), err);
    if (!joined)
        return false;
    joined->source = (struct source){"concat", node->dtype, node->count, .read = read_joined};
    joined->parts = storage->parts;
    joined->count = node->input_count;
    int64_t rows = shape_count_between(node->shape, 0, node->axis);
    for (size_t i = 0; i < joined->count; i++)
        joined->starts[i + 1] = joined->starts[i] + node->inputs[i]->count / rows;
    storage->source = &joined->source;
    return true;
}
