/* The decoded chunks of all inputs. They take a few tens of megabytes, or room for one on each
 * thread if that is more. A chunk that was dropped before all of it was read, and is wanted again,
 * is then kept in a scratch file, so the work stays linear however the chunks lie across the reads.
 *
 * Any thread may call all but cache_prepare. */
#ifndef TENSQ_IO_CHUNKS_CACHE_H
#define TENSQ_IO_CHUNKS_CACHE_H

#include "io/chunks/chunks.h"

struct cached_chunk {
    struct spill_room room;

    struct chunks *chunks;
    int64_t number;
    int64_t unread; /* of its bytes that lie within the array */
    int users;
    bool is_ready;
    struct cached_chunk *next_in_bucket, *older, *newer;
};

bool cache_prepare(struct input *input, struct error *err);

/* Gives the chunk, decoded by this thread if need be. If another is decoding it, and `waits` is
 * false, it gives NULL. */
bool cache_take(struct chunks *chunks, int64_t number, bool waits, struct cached_chunk **chunk,
                struct error *err);

/* `read` bytes of it have been copied. */
void cache_give_back(struct cached_chunk *chunk, int64_t read);

/* In place of waiting: decodes one of the chunks that come after this one, if any is missing and
 * there is room. Says whether it did. A fault in it is left for its reader to find. */
bool cache_work_ahead(struct chunks *chunks, int64_t number);

#endif
