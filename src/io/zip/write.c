/* A member's CRC comes before its bytes, so in a file the header is filled in last,
 * and on the way to a pipe the member waits in memory or in a scratch file. */
#include "io/zip/write.h"

#include "base/sizes.h"
#include "io/spill.h"
#include "io/zip/crc.h"
#include "io/zip/records.h"

enum { STEP_SIZE = 256 << 10 };

struct zip_writer {
    struct output *output;
    struct producer *producer;
    const struct zip_part *parts;
    size_t count;
    struct record_member *members;
    struct summing *summings; /* for each member */
    struct pouring *later;    /* the members that wait for all the others */
    size_t later_count;
    char *bytes; /* room for a step, or a record */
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
    return output_is_ordered(summing->output)
               ? spill_write(&summing->room, offset, bytes, size, err)
               : output_fill(summing->output, sink->header_size, sink->header_size + summing->size,
                             sink->header_size + offset, bytes, size, err);
}

static int64_t elements_size(const struct zip_part *part)
{
    return part->tensor ? dump_size(part->tensor) : 0;
}

/* Puts the member's local header in `bytes`, and returns its size. `crc` is of the elements. */
static size_t make_record(struct zip_writer *writer, size_t index, uint32_t crc)
{
    const struct zip_part *part = &writer->parts[index];
    writer->members[index].crc =
        crc ^ crc_share(part->header, part->header_size, elements_size(part));
    return record_local(writer->bytes, &writer->members[index]);
}

static bool append_headers(struct zip_writer *writer, size_t index, uint32_t crc, struct error *err)
{
    const struct zip_part *part = &writer->parts[index];
    return output_write(writer->output, writer->bytes, make_record(writer, index, crc), err) &&
           output_write(writer->output, part->header, part->header_size, err);
}

static bool leave_room(struct zip_writer *writer, size_t index, struct summing *summing,
                       struct error *err)
{
    writer->later[writer->later_count++] =
        (struct pouring){writer->parts[index].tensor, &summing->sink};
    return append_headers(writer, index, 0, err) &&
           output_skip(writer->output, summing->size, &summing->sink.header_size, err);
}

static bool fill_rooms(struct zip_writer *writer, struct error *err)
{
    if (!writer->producer->pour(writer->producer, writer->later, writer->later_count, err))
        return false;
    for (size_t i = 0; i < writer->later_count; i++) {
        size_t index = (size_t)((struct summing *)writer->later[i].sink - writer->summings);
        if (!output_write_at(writer->output, writer->members[index].offset, writer->bytes,
                             make_record(writer, index, writer->summings[index].crc), err))
            return false;
    }
    return true;
}

static bool pour_to_pipe(struct zip_writer *writer, size_t index, struct summing *summing,
                         struct error *err)
{
    struct arena scratch = {.budget = writer->output->arena->budget};
    struct spill spill;
    bool ok = spill_init(&spill, &scratch, err) &&
              spill_reserve(&spill, summing->size, &summing->room, err) &&
              producer_pour(writer->producer, writer->parts[index].tensor, &summing->sink, err) &&
              append_headers(writer, index, summing->crc, err);
    for (int64_t offset = 0; ok && offset < summing->size; offset += STEP_SIZE) {
        size_t size = (size_t)size_min(STEP_SIZE, summing->size - offset);
        ok = spill_read(&summing->room, offset, writer->bytes, size, err) &&
             output_write(writer->output, writer->bytes, size, err);
    }
    arena_release(&scratch);
    return ok;
}

static bool write_member(struct zip_writer *writer, size_t index, struct error *err)
{
    const struct result *tensor = writer->parts[index].tensor;
    if (!tensor)
        return append_headers(writer, index, 0, err);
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
static bool lay_out(struct zip_writer *writer, bool is_aligned, int64_t *start, int64_t *end,
                    struct error *err)
{
    int64_t offset = 0, directory_size = 0;
    for (size_t i = 0; i < writer->count; i++) {
        const struct zip_part *part = &writer->parts[i];
        struct record_member *member = &writer->members[i];
        if (strlen(part->name) > UINT16_MAX)
            return error_set(err, "%s: the name '%.40s...' is over the limit of %d bytes",
                             writer->output->name, part->name, UINT16_MAX);
        *member = (struct record_member){part->name, offset,
                                         (int64_t)part->header_size + elements_size(part),
                                         .is_aligned = is_aligned};
        offset += (int64_t)record_local(writer->bytes, member) + member->size;
        directory_size += (int64_t)record_central(writer->bytes, &writer->members[i]);
    }
    *start = offset;
    *end = offset + directory_size;
    return true;
}

static bool write_archive(struct zip_writer *writer, bool is_aligned, struct error *err)
{
    struct output *output = writer->output;
    size_t count = writer->count;
    int64_t start, end;
    if (!lay_out(writer, is_aligned, &start, &end, err) || !output_allocate(output, end, err))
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

bool zip_write(struct output *output, const struct zip_part *parts, size_t count, bool is_aligned,
               struct producer *producer, struct error *err)
{
    _Static_assert((int)STEP_SIZE >= (int)RECORD_ROOM, "a step has room for a record");
    struct arena scratch = {.budget = output->arena->budget};
    struct zip_writer writer = {output, producer, parts, .count = count};
    bool written = (writer.members = arena_alloc(&scratch, count, sizeof *writer.members, err)) &&
                   (writer.summings = arena_alloc(&scratch, count, sizeof *writer.summings, err)) &&
                   (writer.later = arena_alloc(&scratch, count, sizeof *writer.later, err)) &&
                   (writer.bytes = arena_alloc(&scratch, STEP_SIZE, 1, err)) &&
                   write_archive(&writer, is_aligned, err);
    arena_release(&scratch);
    return written;
}
