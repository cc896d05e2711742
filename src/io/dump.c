/* Sinks that write elements unchanged: in order to a pipe, and in any order to a file. */
#include "io/dump.h"

struct dump {
    struct sink sink;
    struct output *output;
    int64_t element_size, size;
};

static bool write_in_order(struct sink *sink, int64_t first, const void *bytes, size_t size,
                           struct error *err)
{
    (void)first;
    return output_write(((struct dump *)sink)->output, bytes, size, err);
}

static bool write_anywhere(struct sink *sink, int64_t first, const void *bytes, size_t size,
                           struct error *err)
{
    struct dump *dump = (struct dump *)sink;
    return output_fill(dump->output, sink->header_size, sink->header_size + dump->size,
                       sink->header_size + first * dump->element_size, bytes, size, err);
}

/* For the next `size` bytes of the output. */
static bool open_dump(struct dump *dump, struct output *output, enum dtype dtype, int64_t size,
                      struct error *err)
{
    bool ordered = output_is_ordered(output);
    *dump = (struct dump){
        .sink = {.name = output->name,
                 .ordered = ordered,
                 .write = ordered ? write_in_order : write_anywhere},
        .output = output,
        .element_size = (int64_t)dtype_size(dtype),
        .size = size,
    };
    return ordered || output_skip(output, size, &dump->sink.header_size, err);
}

bool dump_begin(struct output *output, const void *header, size_t header_size, enum dtype dtype,
                const struct shape *shape, struct sink **sink, struct error *err)
{
    int64_t size, total;
    if (!shape_bytes(shape, dtype, &size) || __builtin_add_overflow(size, header_size, &total))
        return error_set(err, "%s: a tensor of shape %s is too large for a file", output->name,
                         shape_text(shape).text);
    struct dump *dump = arena_alloc(output->arena, 1, sizeof *dump, err);
    if (!dump || !output_allocate(output, total, err) ||
        !output_write(output, header, header_size, err) ||
        !open_dump(dump, output, dtype, size, err))
        return false;
    *sink = &dump->sink;
    return true;
}

bool dump_tensor(struct output *output, const struct result *tensor, struct producer *producer,
                 struct error *err)
{
    if (tensor->elements)
        return output_write(output, tensor->elements, (size_t)dump_size(tensor), err);
    struct dump dump;
    return open_dump(&dump, output, tensor->dtype, dump_size(tensor), err) &&
           producer_pour(producer, tensor, &dump.sink, err);
}

bool dump_later(struct output *output, const struct result *tensor, struct arena *arena,
                struct pouring *pouring, struct error *err)
{
    struct dump *dump = arena_alloc(arena, 1, sizeof *dump, err);
    if (!dump)
        return false;
    *pouring = (struct pouring){tensor, &dump->sink};
    return open_dump(dump, output, tensor->dtype, dump_size(tensor), err);
}
