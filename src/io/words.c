/* Reading a binary file's strings into a lexicon, when they are first needed. */
#include "io/words.h"

#include <endian.h>

#include "base/utf8.h"
#include "io/cursor.h"
#include "io/lexicon.h"
#include "io/stored.h"
#include "io/tree.h"

struct words {
    struct dictionary dictionary;
    struct source source;
    words_reader *read;
    void *context;

    struct arena arena; /* its own, as any thread may fill it */
    struct lexicon *lexicon;
    int32_t *numbers;
    int64_t added;
    struct source *codes;
};

static bool fail_count(const struct words *words, struct error *err)
{
    return error_set(err, "%s: corrupt: the number of its strings is not that of its shape",
                     words->source.name);
}

bool words_add(struct words *words, const char *bytes, size_t size, struct error *err)
{
    if (words->added == words->source.count)
        return fail_count(words, err);
    words->numbers[words->added++] = lexicon_add(words->lexicon, bytes, size);
    return lexicon_check(words->lexicon, err);
}

static void forget(void *object)
{
    struct words *words = object;
    arena_release(&words->arena);
    words->added = 0;
}

static bool read_words(struct dictionary *dictionary, struct error *err)
{
    struct words *words = (struct words *)dictionary;
    int64_t count = words->source.count;
    forget(words);
    if (!(words->numbers = arena_block(&words->arena, (size_t)count * sizeof(int32_t), err)) ||
        !(words->lexicon = lexicon_create(&words->arena, words->source.name, err)))
        return error_set(err, "%s: %s", words->source.name, err->message);
    if ((count > 0 && !words->read(words->context, words, err)) ||
        (words->added != count && !fail_count(words, err)))
        return false;
    struct data text = {.source = &(struct source){.count = count, .memory = words->numbers}};
    lexicon_attach(words->lexicon, &text);
    if (!dictionary_load(text.dictionary, err))
        return false;
    words->codes = text.source;
    words->dictionary.words = text.dictionary->words;
    words->dictionary.count = text.dictionary->count;
    return true;
}

static bool read_codes(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *err)
{
    struct words *words = (struct words *)((char *)source - offsetof(struct words, source));
    return dictionary_load(&words->dictionary, err) &&
           source_read(words->codes, first, count, buffer, err);
}

bool words_tensor(struct input *input, const char *name, const struct shape *shape,
                  words_reader *read, void *context, struct data *data, struct error *err)
{
    struct arena *arena = input->arena;
    if (!stored_size(name, shape, 1, &(int64_t){0}, err))
        return false;
    struct words model = {{read_words},
                          {name, DTYPE_I32, shape_count(shape), .read = read_codes},
                          read,
                          context,
                          .arena.budget = arena->budget};
    if (shape->rank == 0) {
        const char *text = read_words(&model.dictionary, err) ? model.dictionary.words[0] : NULL;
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
