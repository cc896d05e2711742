/* A deflated member. Reads that go forward share one pass of the inflater. Going back starts a new
 * pass, and after a few of those the member is unpacked for good, so the work stays linear. */
#include <inttypes.h>
#include <libdeflate.h>

#include "base/sizes.h"
#include "io/compression/zlib_memory.h"
#include "io/zip/entry.h"

enum {
    STEP_SIZE = 64 << 10,
    PACKED_SPARE = 512,     /* read beyond what is wanted: the tables of a block take about that */
    INFLATED_MAX = 1 << 30, /* at one call, as zlib counts in 32 bits */
    PASSES_MAX = 3
};

/* It must not move while it is open. */
struct inflater {
    z_stream stream;
    int64_t taken, given;
    uint32_t crc; /* of what it has given */
    bool ended;
};

struct deflated {
    struct member member;
    struct zip_entry entry;

    pthread_mutex_t lock;
    struct inflater *pass; /* NULL between passes */
    int pass_count;
    bool is_checked; /* a pass has gone to the end */

    atomic_bool unpacked;
    struct spill_room room;
};

static bool open_inflater(const struct zip_entry *entry, struct inflater *inflater,
                          struct error *err)
{
    *inflater = (struct inflater){.stream = zlib_stream(entry->input->arena->budget)};
    return inflateInit2(&inflater->stream, -MAX_WBITS) == Z_OK ||
           zlib_fail_memory(entry->name, err);
}

/* Gives `size` bytes, unless the stream ends first. */
static bool inflate_some(const struct zip_entry *entry, struct inflater *inflater, void *bytes,
                         size_t size, struct error *err)
{
    z_stream *stream = &inflater->stream;
    Bytef packed[STEP_SIZE];
    /* What the inflater leaves is read again, so a step is sized by the member's ratio. */
    int64_t ratio = size_max(1, entry->size / entry->packed_size);
    for (Bytef *to = bytes, *end = to + size; to < end && !inflater->ended; to = stream->next_out) {
        int64_t step = size_min(size_min(STEP_SIZE, (end - to) / ratio + PACKED_SPARE),
                                entry->packed_size - inflater->taken);
        if (!input_read(entry->input, entry->start + inflater->taken, packed, (size_t)step, err))
            return false;
        stream->avail_in = (uInt)step;
        stream->next_in = packed;
        stream->avail_out = (uInt)size_min(end - to, INFLATED_MAX);
        stream->next_out = to;
        int status = inflate(stream, Z_NO_FLUSH);
        stream->next_in = NULL;
        inflater->taken += step - stream->avail_in;
        inflater->given += stream->next_out - to;
        inflater->crc = libdeflate_crc32(inflater->crc, to, (size_t)(stream->next_out - to));
        inflater->ended = status == Z_STREAM_END;
        if (status == Z_MEM_ERROR)
            return zlib_fail_memory(entry->name, err);
        if (status != Z_OK && !inflater->ended)
            return error_set(err, "%s: corrupt: the deflated data fails at byte %" PRId64 ": %s",
                             entry->name, entry->start + inflater->taken,
                             stream->msg ? stream->msg : "it is cut short");
    }
    return true;
}

static bool inflate_next(const struct zip_entry *entry, struct inflater *inflater, void *bytes,
                         size_t size, struct error *err)
{
    int64_t end = inflater->given + (int64_t)size;
    return inflate_some(entry, inflater, bytes, size, err) &&
           (inflater->given == end ||
            error_set(err,
                      "%s: corrupt: it inflates to %" PRId64 " bytes, not the %" PRId64
                      " that the archive states",
                      entry->name, inflater->given, entry->size));
}

/* What it passes is put in `room`, unless that is NULL. */
static bool inflate_to(const struct zip_entry *entry, struct inflater *inflater, int64_t offset,
                       const struct spill_room *room, struct error *err)
{
    char bytes[STEP_SIZE];
    for (int64_t at; (at = inflater->given) < offset;) {
        size_t size = (size_t)size_min(STEP_SIZE, offset - at);
        if (!inflate_next(entry, inflater, bytes, size, err) ||
            (room && !spill_write(room, at, bytes, size, err)))
            return false;
    }
    return true;
}

/* Goes to the end, and checks the length and the CRC. */
static bool inflate_rest(const struct zip_entry *entry, struct inflater *inflater,
                         const struct spill_room *room, struct error *err)
{
    char excess;
    if (!inflate_to(entry, inflater, entry->size, room, err) ||
        !inflate_some(entry, inflater, &excess, 1, err))
        return false;
    if (inflater->given > entry->size)
        return error_set(err,
                         "%s: corrupt: it inflates to more than the %" PRId64
                         " bytes that the archive states",
                         entry->name, entry->size);
    return entry_check_crc(entry, inflater->crc, err);
}

static void end_pass(void *object)
{
    struct deflated *deflated = object;
    if (deflated->pass)
        inflateEnd(&deflated->pass->stream);
    budget_free(deflated->entry.input->arena->budget, deflated->pass);
    deflated->pass = NULL;
}

static bool begin_pass(struct deflated *deflated, struct error *err)
{
    end_pass(deflated);
    deflated->pass_count++;
    deflated->pass =
        budget_alloc(deflated->entry.input->arena->budget, sizeof *deflated->pass, err);
    return deflated->pass && open_inflater(&deflated->entry, deflated->pass, err);
}

static bool unpack_locked(struct deflated *deflated, struct error *err)
{
    const struct zip_entry *entry = &deflated->entry;
    if (!deflated->unpacked)
        deflated->unpacked =
            spill_reserve(entry->input->spill, entry->size, &deflated->room, err) &&
            begin_pass(deflated, err) && inflate_rest(entry, deflated->pass, &deflated->room, err);
    end_pass(deflated);
    return deflated->unpacked;
}

static bool unpack(struct member *member, struct error *err)
{
    struct deflated *deflated = (struct deflated *)member;
    pthread_mutex_lock(&deflated->lock);
    bool unpacked = unpack_locked(deflated, err);
    pthread_mutex_unlock(&deflated->lock);
    return unpacked;
}

static bool read_locked(struct deflated *deflated, int64_t offset, void *bytes, size_t size,
                        struct error *err)
{
    const struct zip_entry *entry = &deflated->entry;
    bool continues = deflated->pass && deflated->pass->given <= offset;
    if (deflated->unpacked || (!continues && deflated->pass_count >= PASSES_MAX))
        return unpack_locked(deflated, err) &&
               spill_read(&deflated->room, offset, bytes, size, err);
    bool finishes = offset + (int64_t)size == entry->size || entry->size <= ENTRY_SMALL_SIZE;
    bool read = (continues || begin_pass(deflated, err)) &&
                inflate_to(entry, deflated->pass, offset, NULL, err) &&
                inflate_next(entry, deflated->pass, bytes, size, err) &&
                (!finishes || inflate_rest(entry, deflated->pass, NULL, err));
    deflated->is_checked |= finishes && read;
    if (finishes || !read)
        end_pass(deflated);
    return read;
}

static bool read_deflated(struct member *member, int64_t offset, void *bytes, size_t size,
                          struct error *err)
{
    struct deflated *deflated = (struct deflated *)member;
    if (deflated->unpacked)
        return spill_read(&deflated->room, offset, bytes, size, err);
    pthread_mutex_lock(&deflated->lock);
    bool read = read_locked(deflated, offset, bytes, size, err);
    pthread_mutex_unlock(&deflated->lock);
    return read;
}

static bool verify_deflated(struct member *member, struct error *err)
{
    struct deflated *deflated = (struct deflated *)member;
    if (deflated->pass_count == 0 || deflated->is_checked || deflated->unpacked)
        return true;
    deflated->is_checked = (deflated->pass || begin_pass(deflated, err)) &&
                           inflate_rest(&deflated->entry, deflated->pass, NULL, err);
    end_pass(deflated);
    return deflated->is_checked;
}

static bool peek_deflated(struct member *member, int64_t offset, void *bytes, size_t size,
                          size_t *got, struct error *err)
{
    const struct zip_entry *entry = &((struct deflated *)member)->entry;
    struct inflater inflater;
    *got = (size_t)size_clamp(entry->size - offset, 0, (int64_t)size);
    if (!open_inflater(entry, &inflater, err))
        return false;
    bool read = inflate_to(entry, &inflater, offset, NULL, err) &&
                inflate_next(entry, &inflater, bytes, *got, err);
    inflateEnd(&inflater.stream);
    return read;
}

struct member *entry_open_deflated(const struct zip_entry *entry, struct error *err)
{
    struct arena *arena = entry->input->arena;
    struct deflated *deflated = arena_alloc(arena, 1, sizeof *deflated, err);
    if (!deflated)
        return NULL;
    *deflated = (struct deflated){
        .member = {entry->size, peek_deflated, read_deflated, unpack, .verify = verify_deflated},
        .entry = *entry,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return arena_defer(arena, end_pass, deflated, err) ? &deflated->member : NULL;
}
