/* Numbering the distinct strings as they come, and then again in byte order. */
#include "io/words.h"

#include <endian.h>
#include <stdlib.h>

#include "base/table.h"
#include "base/utf8.h"
#include "io/cursor.h"
#include "io/stored.h"
#include "io/tree.h"

struct distinct_word {
    size_t size;
    int32_t first_code;
    const char *text;
};

struct words {
    struct dictionary dictionary;
    struct source source;
    words_reader *read;
    void *context;

    pthread_mutex_t lock;
    atomic_bool is_ready;
    struct arena arena; /* its own, as any thread may fill it */
    struct table index;
    struct distinct_word **distinct;
    int32_t *codes;
    int64_t added;
};

static bool is_same_word(const void *item, const void *key)
{
    const struct distinct_word *a = item, *b = key;
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

static bool fail_count(const struct words *words, struct error *err)
{
    return error_set(err, "%s: corrupt: the number of its strings is not that of its shape",
                     words->source.name);
}

bool words_add(struct words *words, const char *bytes, size_t size, struct error *err)
{
    struct arena *arena = &words->arena;
    size_t count = words->index.count;
    struct distinct_word key = {size, (int32_t)count, size ? bytes : ""};
    uint64_t hash = table_hash(0, key.text, size);
    struct distinct_word *word = table_find(&words->index, hash, is_same_word, &key);
    if (words->added == words->source.count)
        return fail_count(words, err);
    if (!word) {
        if (memchr(key.text, '\0', size))
            return error_set(err, "%s: text with a NUL character is not read", words->source.name);
        if (count == INT32_MAX)
            return error_set(err, "%s: its different strings are over the limit of 2^31 - 1",
                             words->source.name);
        if (!(key.text = arena_copy(arena, key.text, size, err)) ||
            !(word = arena_copy(arena, &key, sizeof key, err)) ||
            !(words->distinct = arena_grow(arena, words->distinct, count, sizeof word, err)) ||
            !table_add(&words->index, arena, hash, word, err))
            return false;
        words->distinct[count] = word;
    }
    words->codes[words->added++] = word->first_code;
    return true;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp((*(struct distinct_word *const *)a)->text,
                  (*(struct distinct_word *const *)b)->text);
}

static bool sort_words(struct words *words, struct error *err)
{
    size_t count = words->index.count;
    const char **texts = arena_alloc(&words->arena, count, sizeof *texts, err);
    int32_t *codes = texts ? arena_alloc(&words->arena, count, sizeof *codes, err) : NULL;
    if (!codes)
        return false;
    if (count > 0)
        qsort(words->distinct, count, sizeof *words->distinct, compare_words);
    for (size_t i = 0; i < count; i++) {
        texts[i] = words->distinct[i]->text;
        codes[words->distinct[i]->first_code] = (int32_t)i;
    }
    for (int64_t i = 0; i < words->added; i++)
        words->codes[i] = codes[words->codes[i]];
    words->dictionary.words = texts;
    words->dictionary.count = (int64_t)count;
    return true;
}

static void forget(void *object)
{
    struct words *words = object;
    arena_release(&words->arena);
    words->index = (struct table){0};
    words->distinct = NULL;
    words->added = 0;
}

static bool read_words(struct words *words, struct error *err)
{
    forget(words);
    words->codes = arena_block(&words->arena, (size_t)words->source.count * sizeof(int32_t), err);
    if (!words->codes)
        return error_set(err, "%s: %s", words->source.name, err->message);
    return (words->source.count == 0 || words->read(words->context, words, err)) &&
           (words->added == words->source.count || fail_count(words, err)) &&
           sort_words(words, err);
}

static bool load(struct dictionary *dictionary, struct error *err)
{
    struct words *words = (struct words *)dictionary;
    if (words->is_ready)
        return true;
    pthread_mutex_lock(&words->lock);
    bool is_ready = words->is_ready || read_words(words, err);
    words->is_ready = is_ready;
    pthread_mutex_unlock(&words->lock);
    return is_ready;
}

static bool read_codes(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *err)
{
    struct words *words = (struct words *)((char *)source - offsetof(struct words, source));
    if (!load(&words->dictionary, err))
        return false;
    memcpy(buffer, words->codes + first, (size_t)count * sizeof *words->codes);
    return true;
}

bool words_tensor(struct input *input, const char *name, const struct shape *shape,
                  words_reader *read, void *context, struct data *data, struct error *err)
{
    struct arena *arena = input->arena;
    if (!stored_size(name, shape, 1, &(int64_t){0}, err))
        return false;
    struct words model = {{load},
                          {name, DTYPE_I32, shape_count(shape), .read = read_codes},
                          read,
                          context,
                          PTHREAD_MUTEX_INITIALIZER,
                          .arena.budget = arena->budget};
    if (shape->rank == 0) {
        const char *text = read_words(&model, err) ? model.dictionary.words[0] : NULL;
        bool is_read = text && tree_string(arena, name, text, strlen(text), data, err);
        forget(&model);
        return is_read;
    }
    struct words *words = arena_copy(arena, &model, sizeof model, err);
    if (!words || !arena_defer(arena, forget, words, err))
        return false;
    *data = (struct data){DATA_DENSE, data->key, .source = &words->source,
                          .shape = arena_copy(arena, shape, sizeof *shape, err),
                          .dictionary = &words->dictionary};
    return data->shape != NULL;
}

struct fixed_words {
    struct medium medium;
    struct layout layout;
    struct fixed_text text;
};

/* In place, as no character is longer in UTF-8. */
static bool narrow(const struct fixed_words *fixed, char *bytes, size_t *size, struct error *err)
{
    char *to = bytes;
    for (size_t at = 0; at + sizeof(uint32_t) <= *size; at += sizeof(uint32_t)) {
        uint32_t code;
        memcpy(&code, bytes + at, sizeof code);
        code = fixed->text.encoding == FIXED_UTF32 ? le32toh(code) : be32toh(code);
        if (!utf8_is_character(code))
            return error_set(err, "%s: corrupt: its text is not UTF-32", fixed->medium.name);
        to = utf8_put(to, code);
    }
    *size = (size_t)(to - bytes);
    return true;
}

static bool read_fixed(void *context, struct words *words, struct error *err)
{
    const struct fixed_words *fixed = context;
    const struct layout *layout = &fixed->layout;
    struct cursor cursor = {fixed->medium, "a string", .end = medium_size(&fixed->medium)};
    char *bytes = arena_block(&words->arena, (size_t)fixed->text.size, err);
    for (int64_t i = 0; bytes && i < words->source.count; i++) {
        size_t size = (size_t)fixed->text.size;
        cursor.at = layout_position(layout, i);
        if (!cursor_take(&cursor, bytes, size, err) ||
            (fixed->text.encoding >= FIXED_UTF32 && !narrow(fixed, bytes, &size, err)))
            return false;
        size = strnlen(bytes, size);
        while (fixed->text.encoding == FIXED_SPACE_PADDED && size > 0 && bytes[size - 1] == ' ')
            size--;
        if (!words_add(words, bytes, size, err))
            return false;
    }
    return bytes != NULL;
}

bool words_fixed(const struct medium *medium, const struct layout *layout, struct fixed_text text,
                 struct data *data, struct error *err)
{
    struct fixed_words model = {*medium, *layout, text};
    struct fixed_words *fixed = arena_copy(medium->input->arena, &model, sizeof model, err);
    return fixed &&
           words_tensor(medium->input, medium->name, &layout->shape, read_fixed, fixed, data, err);
}
