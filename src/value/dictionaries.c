/* Dictionaries that a program makes: of its own strings, and of those of several tensors. */
#include <stdlib.h>

#include "array/vector.h"
#include "value/convert.h"
#include "value/list.h"
#include "value/ragged.h"
#include "value/text_tensor.h"

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorts the words in place. NULL with the error set. */
static struct dictionary *create(struct context *cx, const char **words, size_t count)
{
    struct dictionary model = {.words = words};
    qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(words[i], words[i - 1]) != 0)
            words[model.count++] = words[i];
    return arena_copy(cx->arena, &model, sizeof model, cx->err);
}

static int32_t code_of(const struct dictionary *dictionary, const char *word)
{
    const char **found =
        bsearch(&word, dictionary->words, (size_t)dictionary->count, sizeof word, compare_words);
    return (int32_t)(found - dictionary->words);
}

/* `words` stand for those that the text has now, and are all in the new dictionary. */
static bool recode(struct context *cx, struct text_tensor *text, const char **words,
                   struct dictionary *dictionary)
{
    int64_t count = text->dictionary->count;
    bool is_same = true;
    int32_t *codes = arena_alloc_plain(cx->arena, (size_t)count * sizeof *codes, cx->err);
    for (int64_t i = 0; codes && i < count; i++)
        is_same &= (codes[i] = code_of(dictionary, words[i])) == i;
    if (!codes || (!is_same && !text_tensor_look_up(cx, text, DTYPE_I32, codes, &text->codes)))
        return false;
    text->dictionary = dictionary;
    return true;
}

bool text_tensor_respell(struct context *cx, const struct text_tensor *model, const char **words,
                         struct value *value)
{
    size_t count = (size_t)model->dictionary->count;
    struct text_tensor text = *model;
    const char **sorted = arena_copy(cx->arena, words, count * sizeof *words, cx->err);
    struct dictionary *dictionary = sorted ? create(cx, sorted, count) : NULL;
    return dictionary && recode(cx, &text, words, dictionary) &&
           text_tensor_wrap(cx, &text, text.codes, value);
}

bool text_tensor_unite(struct context *cx, struct text_tensor *texts, size_t count)
{
    size_t total = 0, used = 0;
    bool are_one = true;
    for (size_t i = 0; i < count; i++) {
        total += (size_t)texts[i].dictionary->count;
        are_one &= texts[i].dictionary == texts->dictionary;
    }
    if (are_one)
        return true;
    const char **words = arena_alloc(cx->arena, total, sizeof *words, cx->err);
    for (size_t i = 0; words && i < count; i++)
        for (int64_t j = 0; j < texts[i].dictionary->count; j++)
            words[used++] = texts[i].dictionary->words[j];
    struct dictionary *united = words ? create(cx, words, total) : NULL;
    for (size_t i = 0; united && i < count; i++) {
        const struct dictionary *own = texts[i].dictionary;
        if (own->reason && !united->reason)
            *united = (struct dictionary){NULL,        words,     united->count,
                                          own->reason, own->hint, own->is_inferred};
        if (!recode(cx, &texts[i], own->words, united))
            return false;
    }
    return united != NULL;
}

/* The strings in a value, or -1 if it has anything but those, nulls and lists. With `words`, they
 * are put there from number `count` on. */
static int64_t gather(struct value value, const char **words, int64_t count)
{
    if (value.kind == VALUE_STRING && words)
        words[count] = value.string;
    if (value.kind == VALUE_STRING || value.kind == VALUE_NONE)
        return count + (value.kind == VALUE_STRING);
    if (value.kind != VALUE_LIST || !value.list->items || value.list->weight > GRAPH_OPERATIONS_MAX)
        return -1;
    for (int64_t i = 0; count >= 0 && i < value.list->count; i++)
        count = gather(value.list->items[i], words, count);
    return count;
}

bool text_tensor_suits(struct value value)
{
    return value.kind == VALUE_LIST && gather(value, NULL, 0) > 0;
}

/* The same lists, with a number for each string. */
static bool encode(struct context *cx, const struct dictionary *dictionary, struct value *value)
{
    if (value->kind == VALUE_STRING)
        *value = value_integer(code_of(dictionary, value->string));
    if (value->kind != VALUE_LIST)
        return true;
    const struct list *from = value->list;
    struct list *to = list_create(cx, (size_t)from->count, value);
    for (int64_t i = 0; to && i < from->count; i++) {
        struct value item = from->items[i];
        if (!encode(cx, dictionary, &item) || !list_append(cx, to, item))
            return false;
    }
    return to != NULL;
}

bool text_tensor_from(struct context *cx, struct value value, struct text_tensor *text)
{
    if (value.kind == VALUE_TEXT) {
        *text = *value.text;
        return dictionary_load(text->dictionary, cx->err);
    }
    int64_t count = value.kind == VALUE_NONE ? -1 : gather(value, NULL, 0);
    if (count < 0)
        return value_refuse(cx, value, "text");
    const char **words = arena_alloc(cx->arena, (size_t)count, sizeof *words, cx->err);
    if (!words)
        return false;
    gather(value, words, 0);
    *text = (struct text_tensor){"a list", create(cx, words, (size_t)count)};
    if (!text->dictionary || !encode(cx, text->dictionary, &value) || !convert_to_array(cx, &value))
        return false;
    if (value.kind == VALUE_TENSOR)
        return value_tensor(graph_cast(cx->graph, value.node, DTYPE_I32), &text->codes);
    struct ragged r = *value.ragged;
    r.values = graph_cast(cx->graph, r.values, DTYPE_I32);
    return ragged_value(cx, &r, &text->codes);
}
