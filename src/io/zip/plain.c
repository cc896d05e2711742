/* A member that is stored as it is. Threads read it straight from the input, and each adds the CRC
 * of its run to the whole. Once as many bytes have been read as the member has, or else at the
 * end, the gaps between the runs that were counted are read for their share. A plain pass leaves
 * only the header. */
#include "base/sizes.h"
#include "io/zip/crc.h"
#include "io/zip/entry.h"

enum {
    LONG_RUN_SIZE = 4 << 10, /* a shorter run is left to be read again among the gaps */
    SPANS_MAX = 1024,
    STEP_SIZE = 64 << 10
};

struct checked_span {
    int64_t start, end;
};

struct plain {
    struct member member;
    struct zip_entry entry;
    _Atomic int64_t unread; /* the member is checked when this reaches 0 */
    atomic_bool is_used;
    atomic_bool complete; /* `crc` is that of all the bytes, and no longer changes */

    pthread_mutex_t lock;
    struct buffer spans; /* whose shares are in `crc`; in order, and none touches another */
    uint32_t crc;
};

/* False if the run overlaps a span, or there is no room for it. */
static bool add_span(struct buffer *buffer, struct checked_span run)
{
    struct error ignored;
    if (!buffer_reserve(buffer, sizeof run, &ignored))
        return false;
    struct checked_span *spans = (struct checked_span *)buffer->bytes;
    size_t count = buffer->size / sizeof run, first = 0;
    while (first < count && spans[first].end < run.start)
        first++;
    size_t end = first;
    if (end < count && spans[end].end == run.start)
        end++;
    if (end < count && spans[end].start < run.end)
        return false;
    if (end < count && spans[end].start == run.end)
        end++;
    if (end > first)
        run = (struct checked_span){size_min(run.start, spans[first].start),
                                    size_max(run.end, spans[end - 1].end)};
    else if (count == SPANS_MAX)
        return false;
    memmove(&spans[first + 1], &spans[end], (count - end) * sizeof run);
    spans[first] = run;
    buffer->size = (first + 1 + count - end) * sizeof run;
    return true;
}

static void count_run(struct plain *plain, struct checked_span run, const void *bytes)
{
    uint32_t share = crc_share(bytes, (size_t)(run.end - run.start), plain->entry.size - run.end);
    pthread_mutex_lock(&plain->lock);
    if (!plain->complete && add_span(&plain->spans, run))
        plain->crc ^= share;
    pthread_mutex_unlock(&plain->lock);
}

static bool count_gap(const struct zip_entry *entry, struct checked_span gap, uint32_t *crc,
                      struct error *err)
{
    char bytes[STEP_SIZE];
    while (gap.start < gap.end) {
        size_t size = (size_t)size_min(STEP_SIZE, gap.end - gap.start);
        if (!input_read(entry->input, entry->start + gap.start, bytes, size, err))
            return false;
        gap.start += (int64_t)size;
        *crc ^= crc_share(bytes, size, entry->size - gap.start);
    }
    return true;
}

static bool count_gaps(struct plain *plain, struct error *err)
{
    const struct checked_span *spans = (const struct checked_span *)plain->spans.bytes;
    size_t count = plain->spans.size / sizeof *spans;
    uint32_t crc = plain->crc;
    for (size_t i = 0; i <= count; i++) {
        struct checked_span gap = {i > 0 ? spans[i - 1].end : 0,
                                   i < count ? spans[i].start : plain->entry.size};
        if (!count_gap(&plain->entry, gap, &crc, err))
            return false;
    }
    buffer_free(&plain->spans);
    plain->crc = crc;
    plain->complete = true;
    return true;
}

static bool check_whole(struct plain *plain, struct error *err)
{
    pthread_mutex_lock(&plain->lock);
    bool counted = plain->complete || count_gaps(plain, err);
    pthread_mutex_unlock(&plain->lock);
    return counted && entry_check_crc(&plain->entry, plain->crc, err);
}

static bool verify_plain(struct member *member, struct error *err)
{
    struct plain *plain = (struct plain *)member;
    return !plain->is_used || check_whole(plain, err);
}

static bool admit_plain(struct member *member, int64_t offset, const void *bytes, size_t size,
                        struct error *err)
{
    struct plain *plain = (struct plain *)member;
    if (plain->complete)
        return entry_check_crc(&plain->entry, plain->crc, err);
    plain->is_used = true;
    if (size >= LONG_RUN_SIZE)
        count_run(plain, (struct checked_span){offset, offset + (int64_t)size}, bytes);
    return atomic_fetch_sub(&plain->unread, (int64_t)size) > (int64_t)size ||
           check_whole(plain, err);
}

static bool read_plain(struct member *member, int64_t offset, void *bytes, size_t size,
                       struct error *err)
{
    return input_read(((struct plain *)member)->entry.input, member->start + offset, bytes, size,
                      err) &&
           admit_plain(member, offset, bytes, size, err);
}

static bool peek_plain(struct member *member, int64_t offset, void *bytes, size_t size, size_t *got,
                       struct error *err)
{
    struct plain *plain = (struct plain *)member;
    *got = (size_t)size_clamp(member->size - offset, 0, (int64_t)size);
    plain->unread -= (int64_t)*got;
    return input_read(plain->entry.input, plain->entry.start + offset, bytes, *got, err);
}

static void release(void *object)
{
    buffer_free(&((struct plain *)object)->spans);
}

struct member *entry_open_plain(const struct zip_entry *entry, struct error *err)
{
    struct arena *arena = entry->input->arena;
    struct plain *plain = arena_alloc(arena, 1, sizeof *plain, err);
    if (!plain)
        return NULL;
    *plain = (struct plain){
        .member = {.size = entry->size,
                   .peek = peek_plain,
                   .read = read_plain,
                   .admit = admit_plain,
                   .start = entry->start,
                   .verify = verify_plain},
        .entry = *entry,
        .unread = entry->size - ENTRY_SMALL_SIZE,
        .complete = entry->lacks_crc,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .spans.budget = arena->budget,
    };
    return arena_defer(arena, release, plain, err) ? &plain->member : NULL;
}
