/* A hash table that is read without a lock. One that has been outgrown stays, for its readers. */
#include "io/lexicon.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 16,
    FIRST_CHUNK_SIZE = 512, /* a document may have thousands of small columns */
    FREE_SHARE = 4          /* this fraction of the budget is left for the rest of the run */
};

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

struct lexicon_word {
    uint64_t hash;
    uint32_t size;
    int32_t number;
    char text[];
};

/* At most half full. */
struct lexicon_index {
    size_t mask;
    _Atomic(struct lexicon_word *) slots[];
};

struct lexicon {
    struct dictionary dictionary;
    struct source source;
    const int32_t *numbers;
    int32_t *codes; /* by number */

    _Atomic(struct lexicon_index *) index;
    _Atomic(const char *) problem;
    pthread_mutex_t lock;
    struct arena arena; /* its own, as any thread may fill it */
    int32_t count;
};

static void release(void *object)
{
    arena_release(&((struct lexicon *)object)->arena);
}

/* No two strings of one size, up to eight bytes, have the same hash. */
static inline uint64_t hash_of(const char *bytes, size_t size)
{
    uint64_t hash = size, word = 0;
    if (size >= sizeof word) {
        for (size_t at = 0; at + sizeof word < size; at += sizeof word) {
            memcpy(&word, bytes + at, sizeof word);
            hash = (hash ^ word) * GOLDEN_RATIO;
            hash ^= hash >> 32;
        }
        memcpy(&word, bytes + size - sizeof word, sizeof word);
    } else if (size >= sizeof(uint32_t)) {
        uint32_t first, last;
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + size - sizeof last, sizeof last);
        word = (uint64_t)first << 32 | last;
    } else if (size > 0) {
        const unsigned char *few = (const unsigned char *)bytes;
        word = (uint64_t)few[0] << 16 | (uint64_t)few[size / 2] << 8 | few[size - 1];
    }
    hash ^= word;
    hash = (hash ^ hash >> 32) * GOLDEN_RATIO;
    return hash ^ hash >> 32;
}

/* For two strings of one size and hash. The hash settles their last eight bytes if the others
 * agree. */
static inline bool are_same(const char *a, const char *b, size_t size)
{
    enum { WORD = sizeof(uint64_t) };
    return size <= WORD || (size <= 2 * WORD ? memcmp(a, b, WORD) : memcmp(a, b, size)) == 0;
}

static inline const struct lexicon_word *find(struct lexicon_index *index, uint64_t hash,
                                              const char *bytes, size_t size)
{
    for (size_t i = hash; index; i++) {
        const struct lexicon_word *word = index->slots[i & index->mask];
        if (!word ||
            (word->hash == hash && word->size == size && are_same(word->text, bytes, size)))
            return word;
    }
    return NULL;
}

static void place(struct lexicon_index *index, struct lexicon_word *word)
{
    size_t i = word->hash;
    while (index->slots[i & index->mask])
        i++;
    atomic_store_explicit(&index->slots[i & index->mask], word, memory_order_release);
}

static void *take_room(struct lexicon *lexicon, size_t size)
{
    const struct budget *budget = lexicon->arena.budget;
    struct error ignored;
    return size + budget->limit / FREE_SHARE <= budget_left(budget)
               ? arena_alloc(&lexicon->arena, 1, size, &ignored)
               : NULL;
}

static bool make_room(struct lexicon *lexicon)
{
    struct lexicon_index *old = lexicon->index;
    size_t capacity = old ? old->mask + 1 : 0;
    if (2 * (size_t)lexicon->count < capacity)
        return true;
    size_t grown = old ? 2 * capacity : FIRST_CAPACITY;
    struct lexicon_index *index = take_room(lexicon, sizeof *index + grown * sizeof *index->slots);
    if (!index)
        return false;
    index->mask = grown - 1;
    for (size_t i = 0; i < capacity; i++)
        if (old->slots[i])
            place(index, old->slots[i]);
    lexicon->index = index;
    return true;
}

int32_t lexicon_spoil(struct lexicon *lexicon)
{
    lexicon->problem = "out of memory: its different strings would pass the budget";
    return 0;
}

/* The lock is held. */
static const struct lexicon_word *insert(struct lexicon *lexicon, uint64_t hash, const char *bytes,
                                         size_t size)
{
    struct lexicon_word *word = NULL;
    if (memchr(bytes, '\0', size))
        lexicon->problem = "text with a NUL character is not read";
    else if (lexicon->count == INT32_MAX || size > INT32_MAX)
        lexicon->problem = "its strings are over the limit of 2^31 - 1, in number or in bytes";
    else if (!make_room(lexicon) || !(word = take_room(lexicon, sizeof *word + size + 1)))
        lexicon_spoil(lexicon);
    if (!word)
        return NULL;
    *word = (struct lexicon_word){hash, (uint32_t)size, lexicon->count++};
    memcpy(word->text, bytes, size);
    place(lexicon->index, word);
    return word;
}

int32_t lexicon_add(struct lexicon *lexicon, const char *bytes, size_t size)
{
    uint64_t hash = hash_of(bytes, size);
    const struct lexicon_word *word = find(lexicon->index, hash, bytes, size);
    if (!word && !lexicon->problem) {
        pthread_mutex_lock(&lexicon->lock);
        if (!(word = find(lexicon->index, hash, bytes, size)))
            word = insert(lexicon, hash, size > 0 ? bytes : "", size);
        pthread_mutex_unlock(&lexicon->lock);
    }
    return word ? word->number : 0;
}

bool lexicon_check(struct lexicon *lexicon, struct error *err)
{
    if (!lexicon->problem)
        return true;
    lexicon->index = NULL;
    arena_release(&lexicon->arena);
    return error_set(err, "%s: %s", lexicon->source.name, lexicon->problem);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool sort_words(struct dictionary *dictionary, struct error *err)
{
    struct lexicon *lexicon = (struct lexicon *)dictionary;
    struct lexicon_index *index = lexicon->index;
    size_t count = 0;
    const char **texts = arena_alloc(&lexicon->arena, (size_t)lexicon->count, sizeof *texts, err);
    /* A missing element has the number 0, even where there is no word. */
    if (!texts || !(lexicon->codes = arena_alloc(&lexicon->arena, (size_t)lexicon->count + 1,
                                                 sizeof *lexicon->codes, err)))
        return false;
    for (size_t i = 0; index && i <= index->mask; i++) {
        const struct lexicon_word *word = index->slots[i];
        if (word)
            texts[count++] = word->text;
    }
    qsort(texts, count, sizeof *texts, compare_texts);
    for (size_t i = 0; i < count; i++) {
        const void *word = texts[i] - offsetof(struct lexicon_word, text);
        lexicon->codes[((const struct lexicon_word *)word)->number] = (int32_t)i;
    }
    lexicon->dictionary.words = texts;
    lexicon->dictionary.count = (int64_t)count;
    return true;
}

static bool read_codes(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *err)
{
    struct lexicon *lexicon = (struct lexicon *)((char *)source - offsetof(struct lexicon, source));
    if (!dictionary_load(&lexicon->dictionary, err))
        return false;
    const int32_t *numbers = lexicon->numbers + first, *codes = lexicon->codes;
    for (int64_t i = 0; i < count; i++)
        ((int32_t *)buffer)[i] = codes[numbers[i]];
    return true;
}

struct lexicon *lexicon_create(struct arena *arena, const char *name, struct error *err)
{
    struct lexicon model = {{sort_words},
                            {name, DTYPE_I32, .read = read_codes},
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .arena = {arena->budget, .chunk_size = FIRST_CHUNK_SIZE}};
    struct lexicon *lexicon = arena_copy(arena, &model, sizeof model, err);
    return lexicon && arena_defer(arena, release, lexicon, err) ? lexicon : NULL;
}

void lexicon_attach(struct lexicon *lexicon, struct data *data)
{
    lexicon->numbers = data->source->memory;
    lexicon->source.count = data->source->count;
    data->source = &lexicon->source;
    data->dictionary = &lexicon->dictionary;
}
