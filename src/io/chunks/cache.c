/* A hash table of chunks, and a queue of the idle ones in the order in which they are dropped. */
#include "io/chunks/cache.h"

#include <limits.h>

#include "base/sizes.h"

enum {
    CACHE_SIZE = 32 << 20,
    SPENT_SIZE = 4 << 20, /* past this, chunks that have been read whole give way at once */
    BUDGET_SHARE = 4,
    BUCKETS = 1 << 13,
    DROPPED_BITS = 1 << 20,
    ENTRY_COST = 2 * BUDGET_ALIGNMENT /* its elements follow an entry at this distance */
};

_Static_assert(sizeof(struct cached_chunk) <= ENTRY_COST, "an entry fits before its elements");

struct chunk_cache {
    struct budget *budget;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t size; /* of the chunks in memory */
    struct cached_chunk *oldest, *newest;
    struct cached_chunk *buckets[BUCKETS];
    uint8_t dropped[DROPPED_BITS / CHAR_BIT]; /* by hash; a false one only costs a copy */
};

static uint64_t hash_of(const struct chunks *chunks, int64_t number)
{
    return table_hash(0, &chunks, sizeof chunks) + (uint64_t)number;
}

static struct cached_chunk **find(struct chunk_cache *cache, const struct chunks *chunks,
                                  int64_t number)
{
    struct cached_chunk **link = &cache->buckets[hash_of(chunks, number) % BUCKETS];
    while (*link && ((*link)->chunks != chunks || (*link)->number != number))
        link = &(*link)->next_in_bucket;
    return link;
}

/* A chunk in the scratch file stays for good, and is never queued. */
static bool is_spilled(const struct cached_chunk *chunk)
{
    return chunk->is_ready && chunk->room.memory != (const char *)chunk + ENTRY_COST;
}

static void dequeue(struct chunk_cache *cache, struct cached_chunk *chunk)
{
    *(chunk->older ? &chunk->older->newer : &cache->oldest) = chunk->newer;
    *(chunk->newer ? &chunk->newer->older : &cache->newest) = chunk->older;
}

static void enqueue(struct chunk_cache *cache, struct cached_chunk *chunk)
{
    chunk->older = chunk->unread > 0 ? cache->newest : NULL;
    chunk->newer = chunk->unread > 0 ? NULL : cache->oldest;
    *(chunk->older ? &chunk->older->newer : &cache->oldest) = chunk;
    *(chunk->newer ? &chunk->newer->older : &cache->newest) = chunk;
}

static void unlink_chunk(struct chunk_cache *cache, struct cached_chunk *chunk)
{
    *find(cache, chunk->chunks, chunk->number) = chunk->next_in_bucket;
    cache->size -= ENTRY_COST + chunk->chunks->size;
}

static void release(void *object)
{
    struct chunk_cache *cache = object;
    for (int i = 0; i < BUCKETS; i++) {
        for (struct cached_chunk *chunk; (chunk = cache->buckets[i]);) {
            cache->buckets[i] = chunk->next_in_bucket;
            budget_free(cache->budget, chunk);
        }
    }
}

bool cache_prepare(struct input *input, struct error *err)
{
    if (*input->chunk_cache)
        return true;
    struct chunk_cache *cache = arena_alloc(input->arena, 1, sizeof *cache, err);
    if (!cache)
        return false;
    cache->budget = input->arena->budget;
    cache->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    cache->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    *input->chunk_cache = cache;
    return arena_defer(input->arena, release, cache, err);
}

static int64_t limit_for(const struct chunk_cache *cache, const struct chunks *chunks)
{
    int64_t share = (int64_t)(cache->budget->limit / BUDGET_SHARE);
    int64_t each = size_min(ENTRY_COST + chunks->size, share / (chunks->input->threads + 1));
    return size_min(size_max(CACHE_SIZE, each * (chunks->input->threads + 1)), share);
}

/* Drops idle chunks until one more fits. Gives the memory of one that has the right size, or NULL.
 */
static struct cached_chunk *make_room(struct chunk_cache *cache, const struct chunks *chunks,
                                      int64_t limit)
{
    struct cached_chunk *spare = NULL, *chunk;
    while ((chunk = cache->oldest) &&
           cache->size + ENTRY_COST + chunks->size >
               (chunk->unread > 0 || spare ? limit : size_min(limit, SPENT_SIZE))) {
        uint64_t bit = hash_of(chunk->chunks, chunk->number) % DROPPED_BITS;
        cache->dropped[bit / CHAR_BIT] |= (chunk->unread > 0) << bit % CHAR_BIT;
        dequeue(cache, chunk);
        unlink_chunk(cache, chunk);
        if (!spare && chunk->chunks->size == chunks->size)
            spare = chunk;
        else
            budget_free(cache->budget, chunk);
    }
    return spare;
}

/* Its place in the grid, and how many of its bytes lie within the array. */
static int64_t locate(const struct chunks *chunks, int64_t number, int64_t *index)
{
    int64_t size = chunks->element_size;
    for (int axis = chunks->shape.rank; axis-- > 0;) {
        int64_t extent = chunks->shape.extent[axis], step = chunks->chunk.extent[axis];
        index[axis] = number % size_divide_up(extent, step);
        number /= size_divide_up(extent, step);
        size *= size_min(step, extent - index[axis] * step);
    }
    return size;
}

/* A new entry, without memory, for the same chunk in the scratch file. NULL if that has no room. */
static struct cached_chunk *spill_chunk(struct chunk_cache *cache, const struct cached_chunk *chunk)
{
    struct error ignored;
    struct cached_chunk *spilled = budget_alloc(cache->budget, sizeof *spilled, &ignored);
    if (!spilled)
        return NULL;
    *spilled =
        (struct cached_chunk){.chunks = chunk->chunks, .number = chunk->number, .is_ready = true};
    if (spill_reserve(chunk->chunks->input->spill, chunk->chunks->size, &spilled->room, &ignored) &&
        spill_write(&spilled->room, 0, chunk->room.memory, (size_t)chunk->chunks->size, &ignored))
        return spilled;
    budget_free(cache->budget, spilled);
    return NULL;
}

/* Called with the lock, which it lets go of meanwhile. The chunk is missing. NULL with `err` set.
 */
static struct cached_chunk *decode(struct chunk_cache *cache, struct chunks *chunks, int64_t number,
                                   struct error *err)
{
    int64_t index[RANK_MAX];
    size_t size = ENTRY_COST + (size_t)chunks->size;
    uint64_t bit = hash_of(chunks, number) % DROPPED_BITS;
    bool was_dropped = cache->dropped[bit / CHAR_BIT] >> bit % CHAR_BIT & 1;
    struct cached_chunk *chunk = make_room(cache, chunks, limit_for(cache, chunks));
    if (!chunk && !(chunk = budget_alloc(cache->budget, size, err)) &&
        !(chunk = make_room(cache, chunks, 0)) &&
        !(chunk = budget_alloc(cache->budget, size, err))) {
        struct error cause = *err;
        error_set(err, "%s: a chunk is decoded whole: %s", chunks->name, cause.message);
        error_hint(err, "%s", cause.hint);
        return NULL;
    }
    *chunk = (struct cached_chunk){
        {(char *)chunk + ENTRY_COST}, chunks, number, locate(chunks, number, index), .users = 1};
    *find(cache, chunks, number) = chunk;
    cache->size += (int64_t)size;
    pthread_mutex_unlock(&cache->lock);
    bool is_decoded = chunks->fetch(chunks, index, chunk->room.memory, err);
    struct cached_chunk *spilled = is_decoded && was_dropped ? spill_chunk(cache, chunk) : NULL;
    pthread_mutex_lock(&cache->lock);
    pthread_cond_broadcast(&cache->changed);
    chunk->is_ready = true;
    if (is_decoded && !spilled)
        return chunk;
    unlink_chunk(cache, chunk);
    budget_free(cache->budget, chunk);
    return *find(cache, chunks, number) = spilled;
}

bool cache_take(struct chunks *chunks, int64_t number, bool waits, struct cached_chunk **chunk,
                struct error *err)
{
    struct chunk_cache *cache = *chunks->input->chunk_cache;
    bool taken = true;
    pthread_mutex_lock(&cache->lock);
    while ((*chunk = *find(cache, chunks, number)) && !(*chunk)->is_ready && waits)
        pthread_cond_wait(&cache->changed, &cache->lock);
    if (!*chunk)
        taken = (*chunk = decode(cache, chunks, number, err)) != NULL;
    else if (!(*chunk)->is_ready)
        *chunk = NULL;
    else if (!is_spilled(*chunk) && (*chunk)->users++ == 0)
        dequeue(cache, *chunk);
    pthread_mutex_unlock(&cache->lock);
    return taken;
}

void cache_give_back(struct cached_chunk *chunk, int64_t read)
{
    struct chunk_cache *cache = *chunk->chunks->input->chunk_cache;
    if (is_spilled(chunk))
        return;
    pthread_mutex_lock(&cache->lock);
    if ((chunk->unread -= read) <= 0)
        chunk->chunks->is_streamed = true;
    if (--chunk->users == 0)
        enqueue(cache, chunk);
    pthread_mutex_unlock(&cache->lock);
}

bool cache_work_ahead(struct chunks *chunks, int64_t number)
{
    struct chunk_cache *cache = *chunks->input->chunk_cache;
    int64_t end = number + 1 + size_min(chunks->count - number - 1, chunks->input->threads);
    struct cached_chunk *chunk = NULL;
    struct error ignored;
    pthread_mutex_lock(&cache->lock);
    while (++number < end && *find(cache, chunks, number))
        continue;
    if (number < end && ((cache->oldest && cache->oldest->unread <= 0) ||
                         cache->size + ENTRY_COST + chunks->size <= limit_for(cache, chunks)))
        chunk = decode(cache, chunks, number, &ignored);
    pthread_mutex_unlock(&cache->lock);
    if (chunk)
        cache_give_back(chunk, 0);
    return chunk != NULL;
}
