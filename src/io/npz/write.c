/* Writing .npz. A member's CRC comes before its bytes, so in a file the header is filled in last,
 * and on the way to a pipe the member waits in memory or in a scratch file. */
#include "base/sizes.h"
#include "io/bundle.h"
#include "io/npy/header.h"
#include "io/npz/crc.h"
#include "io/npz/records.h"

enum { STEP_SIZE = 256 << 10 };

struct npz_writer {
    struct output *output;
    struct producer *producer;
    struct bundle bundle;
    struct record_member *members;
    struct summing *summings; /* for each member */
    struct pouring *later;    /* the members that wait for all the others */
    size_t later_count;
    char *bytes; /* room for a step, or a record with an .npy header */
};

/* Takes elements in any order, to the output or else to a room, and adds up their CRC. */
struct summing {
    struct sink sink;
    struct output *output;
    struct spill_room room;
    int64_t element_size, size;
    _Atomic uint32_t crc;
};

static bool write_summing(struct sink *sink, int64_t first, const void *bytes, size_t size,
                          struct error *err)
{
    struct summing *summing = (struct summing *)sink;
    int64_t offset = first * summing->element_size;
    summing->crc ^= crc_share(bytes, size, summing->size - offset - (int64_t)size);
    return output_is_in_place(summing->output)
               ? spill_write(&summing->room, offset, bytes, size, err)
               : output_write_at(summing->output, sink->header_size + offset, bytes, size, err);
}

/* Puts both headers of a member in `bytes`, and returns their size. `crc` is of the elements. */
static size_t make_headers(struct npz_writer *writer, size_t index, uint32_t crc)
{
    const struct result *tensor = &writer->bundle.tensors[index];
    struct record_member *member = &writer->members[index];
    char header[NPY_HEADER_ROOM];
    size_t header_size = npy_header_format(tensor->dtype, &tensor->shape, header);
    member->size = (int64_t)header_size + dump_size(tensor);
    member->crc = crc ^ crc_share(header, header_size, dump_size(tensor));
    size_t size = record_local(writer->bytes, member);
    memcpy(writer->bytes + size, header, header_size);
    return size + header_size;
}

static bool append_headers(struct npz_writer *writer, size_t index, uint32_t crc, struct error *err)
{
    return output_write(writer->output, writer->bytes, make_headers(writer, index, crc), err);
}

static bool leave_room(struct npz_writer *writer, size_t index, struct summing *summing,
                       struct error *err)
{
    int64_t headers_size = (int64_t)make_headers(writer, index, 0), offset;
    if (!output_skip(writer->output, headers_size + summing->size, &offset, err))
        return false;
    summing->sink.header_size = offset + headers_size;
    writer->later[writer->later_count++] =
        (struct pouring){&writer->bundle.tensors[index], &summing->sink};
    return true;
}

static bool fill_rooms(struct npz_writer *writer, struct error *err)
{
    if (!writer->producer->pour(writer->producer, writer->later, writer->later_count, err))
        return false;
    for (size_t i = 0; i < writer->later_count; i++) {
        size_t index = (size_t)(writer->later[i].tensor - writer->bundle.tensors);
        if (!output_write_at(writer->output, writer->members[index].offset, writer->bytes,
                             make_headers(writer, index, writer->summings[index].crc), err))
            return false;
    }
    return true;
}

static bool pour_to_pipe(struct npz_writer *writer, size_t index, struct summing *summing,
                         struct error *err)
{
    struct arena scratch = {.budget = writer->output->arena->budget};
    struct spill spill;
    bool ok =
        spill_init(&spill, &scratch, err) &&
        spill_reserve(&spill, summing->size, &summing->room, err) &&
        producer_pour(writer->producer, &writer->bundle.tensors[index], &summing->sink, err) &&
        append_headers(writer, index, summing->crc, err);
    for (int64_t offset = 0; ok && offset < summing->size; offset += STEP_SIZE) {
        size_t size = (size_t)size_min(STEP_SIZE, summing->size - offset);
        ok = spill_read(&summing->room, offset, writer->bytes, size, err) &&
             output_write(writer->output, writer->bytes, size, err);
    }
    arena_release(&scratch);
    return ok;
}

static bool write_member(struct npz_writer *writer, size_t index, struct error *err)
{
    const struct result *tensor = &writer->bundle.tensors[index];
    int64_t size = dump_size(tensor);
    if (tensor->elements)
        return append_headers(writer, index, crc_share(tensor->elements, (size_t)size, 0), err) &&
               dump_tensor(writer->output, tensor, writer->producer, err);
    struct summing *summing = &writer->summings[index];
    *summing = (struct summing){.sink = {.name = writer->output->name, .write = write_summing},
                                .output = writer->output,
                                .element_size = (int64_t)dtype_size(tensor->dtype),
                                .size = size};
    return (dump_can_wait(writer->output, tensor) ? leave_room : pour_to_pipe)(writer, index,
                                                                               summing, err);
}

/* Gives each member its place, and says where the directory starts and ends. */
static bool lay_out(struct npz_writer *writer, int64_t *start, int64_t *end, struct error *err)
{
    int64_t offset = 0, directory_size = 0;
    for (size_t i = 0; i < writer->bundle.count; i++) {
        const struct result *tensor = &writer->bundle.tensors[i];
        if (strlen(tensor->key) > RECORD_KEY_MAX)
            return error_set(err, "%s: the name '%.40s...' is over the limit of %d bytes",
                             writer->output->name, tensor->key, RECORD_KEY_MAX);
        writer->members[i] = (struct record_member){.key = tensor->key, .offset = offset};
        offset += (int64_t)make_headers(writer, i, 0) + dump_size(tensor);
        directory_size += (int64_t)record_central(writer->bytes, &writer->members[i]);
    }
    *start = offset;
    *end = offset + directory_size;
    return true;
}

static bool write_archive(struct npz_writer *writer, struct error *err)
{
    struct output *output = writer->output;
    size_t count = writer->bundle.count;
    int64_t start, end;
    if (!lay_out(writer, &start, &end, err) || !output_allocate(output, end, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!write_member(writer, i, err))
            return false;
    if (!fill_rooms(writer, err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!output_write(output, writer->bytes, record_central(writer->bytes, &writer->members[i]),
                          err))
            return false;
    return output_write(output, writer->bytes,
                        record_end(writer->bytes, (int64_t)count, start, end), err);
}

bool npz_write(struct output *output, const struct result *result, const struct writing *writing,
               struct error *err)
{
    _Static_assert(STEP_SIZE >= RECORD_ROOM + NPY_HEADER_ROOM, "a step has room for headers");
    struct arena scratch = {.budget = output->arena->budget};
    struct npz_writer writer = {.output = output, .producer = writing->producer};
    bool written =
        bundle_collect(output, result, writing->producer, "npz", &scratch, &writer.bundle, err) &&
        (writer.members =
             arena_alloc(&scratch, writer.bundle.count, sizeof *writer.members, err)) &&
        (writer.summings =
             arena_alloc(&scratch, writer.bundle.count, sizeof *writer.summings, err)) &&
        (writer.later = arena_alloc(&scratch, writer.bundle.count, sizeof *writer.later, err)) &&
        (writer.bytes = arena_alloc(&scratch, STEP_SIZE, 1, err)) && write_archive(&writer, err);
    arena_release(&scratch);
    return written;
}
