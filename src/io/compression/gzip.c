/* Reading takes any number of members. Writing makes one, of blocks that threads deflate apart and
 * that each end on a byte, so that they can be joined. */
#include "io/compression/gzip.h"

#include <endian.h>
#include <libdeflate.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "io/compression/zlib_memory.h"
#include "io/output.h"

enum {
    GZIP_WRAPPER = 16,  /* added to the window's bits */
    STEP_MAX = 1 << 30, /* zlib counts in 32 bits */
    MEMORY_LEVEL = 8,
    BLOCK_SIZE = 512 << 10,
    BLOCK_ROOM = BLOCK_SIZE + BLOCK_SIZE / 64, /* for one that grows */
    BLOCKS_MAX = 16                            /* at a time */
};

struct gunzip {
    struct decompressor decompressor;
    const char *name;
    z_stream stream;
};

static bool step(struct decompressor *decompressor, struct byte_flow *flow, struct error *err)
{
    struct gunzip *gunzip = (struct gunzip *)decompressor;
    z_stream *stream = &gunzip->stream;
    /* Tapes and tar pad a file with zeros. */
    for (; flow->may_end && flow->from_size > 0 && !*flow->from; flow->from_size--)
        flow->from++;
    if (flow->may_end && flow->from_size == 0)
        return true;
    if (flow->may_end)
        inflateReset(stream);
    stream->next_in = (Bytef *)flow->from;
    stream->avail_in = (uInt)flow->from_size;
    stream->next_out = (Bytef *)flow->to;
    stream->avail_out = flow->to_size < STEP_MAX ? (uInt)flow->to_size : STEP_MAX;
    int status = inflate(stream, Z_NO_FLUSH);
    *flow = (struct byte_flow){
        (const char *)stream->next_in, stream->avail_in, (char *)stream->next_out,
        flow->to_size - (size_t)((char *)stream->next_out - flow->to), status == Z_STREAM_END};
    if (status == Z_MEM_ERROR)
        return zlib_fail_memory(gunzip->name, err);
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ||
           error_set(err, "%s: corrupt: the gzip data fails: %s", gunzip->name,
                     stream->msg ? stream->msg : "it is not valid");
}

static void close_gunzip(struct decompressor *decompressor)
{
    struct gunzip *gunzip = (struct gunzip *)decompressor;
    inflateEnd(&gunzip->stream);
    budget_free(gunzip->stream.opaque, gunzip);
}

static struct decompressor *open_gunzip(const char *name, struct budget *budget, struct error *err)
{
    struct gunzip *gunzip = budget_alloc(budget, sizeof *gunzip, err);
    if (!gunzip)
        return NULL;
    *gunzip = (struct gunzip){{step, close_gunzip}, name, zlib_stream(budget)};
    if (inflateInit2(&gunzip->stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK)
        return &gunzip->decompressor;
    budget_free(budget, gunzip);
    zlib_fail_memory(name, err);
    return NULL;
}

struct gzip {
    struct compressor compressor;
    struct output *output;
    struct buffer plain, packed;
    size_t packed_sizes[BLOCKS_MAX]; /* 0 if there was no memory */
    uint32_t crc, size;
};

static void deflate_block(void *context, int index)
{
    struct gzip *gzip = context;
    size_t start = (size_t)index * BLOCK_SIZE;
    z_stream stream = zlib_stream(gzip->plain.budget);
    gzip->packed_sizes[index] = 0;
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return;
    stream.next_in = (Bytef *)gzip->plain.bytes + start;
    stream.avail_in = (uInt)size_min(BLOCK_SIZE, (int64_t)(gzip->plain.size - start));
    stream.next_out = (Bytef *)gzip->packed.bytes + (size_t)index * BLOCK_ROOM;
    stream.avail_out = BLOCK_ROOM;
    if (deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0)
        gzip->packed_sizes[index] = stream.total_out;
    deflateEnd(&stream);
}

static bool flush_blocks(struct gzip *gzip, struct error *err)
{
    int count = (int)size_divide_up((int64_t)gzip->plain.size, BLOCK_SIZE);
    if (count == 0)
        return true;
    if (!buffer_reserve(&gzip->packed, (size_t)count * BLOCK_ROOM, err))
        return false;
    threads_run(count, deflate_block, gzip);
    gzip->crc = libdeflate_crc32(gzip->crc, gzip->plain.bytes, gzip->plain.size);
    gzip->size += (uint32_t)gzip->plain.size;
    gzip->plain.size = 0;
    for (int i = 0; i < count; i++)
        if (gzip->packed_sizes[i] == 0
                ? !zlib_fail_memory(gzip->output->name, err)
                : !output_emit(gzip->output, gzip->packed.bytes + (size_t)i * BLOCK_ROOM,
                               gzip->packed_sizes[i], err))
            return false;
    return true;
}

static bool write_gzip(struct compressor *compressor, const void *bytes, size_t size,
                       struct error *err)
{
    static const char last_block[] = {3, 0};
    struct gzip *gzip = (struct gzip *)compressor;
    size_t batch = (size_t)size_clamp(gzip->output->threads, 1, BLOCKS_MAX) * BLOCK_SIZE;
    for (size_t done = 0, part; done < size; done += part) {
        part = (size_t)size_min((int64_t)(size - done), (int64_t)(batch - gzip->plain.size));
        if (!buffer_append(&gzip->plain, (const char *)bytes + done, part, err) ||
            (gzip->plain.size == batch && !flush_blocks(gzip, err)))
            return false;
    }
    if (size > 0 || !flush_blocks(gzip, err))
        return size > 0;
    const uint32_t trailer[] = {htole32(gzip->crc), htole32(gzip->size)};
    return output_emit(gzip->output, last_block, sizeof last_block, err) &&
           output_emit(gzip->output, trailer, sizeof trailer, err);
}

static void close_gzip(struct compressor *compressor)
{
    struct gzip *gzip = (struct gzip *)compressor;
    buffer_free(&gzip->plain);
    buffer_free(&gzip->packed);
    budget_free(gzip->plain.budget, gzip);
}

static struct compressor *open_gzip(struct output *output, struct error *err)
{
    /* No flags and no time, from an unknown system. */
    static const char header[] = GZIP_MAGIC "\0\0\0\0\0\0\xff";
    struct budget *budget = output->arena->budget;
    struct gzip *gzip = output_emit(output, header, sizeof header - 1, err)
                            ? budget_alloc(budget, sizeof *gzip, err)
                            : NULL;
    if (!gzip)
        return NULL;
    *gzip = (struct gzip){{write_gzip, close_gzip}, output, {budget}, .packed = {budget}};
    return &gzip->compressor;
}

const struct compression_calls *gzip_load(const char *name, struct error *err)
{
    static const struct compression_calls calls = {open_gunzip, open_gzip};
    (void)name;
    (void)err;
    return &calls;
}
