/* Between codes and strings. */
#include "value/text_tensor.h"

#include <stdlib.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "base/utf8.h"
#include "value/list.h"
#include "value/number.h"
#include "value/ragged.h"
#include "value/text.h"

bool text_tensor_wrap(struct context *cx, const struct text_tensor *model, struct value codes,
                      struct value *value)
{
    struct text_tensor text = {model->name, model->dictionary, codes};
    text.codes.alias = NULL;
    *value = codes;
    if (codes.kind == VALUE_NONE)
        return true;
    if (codes.kind == VALUE_RAGGED || codes.node->shape->rank > 0) {
        *value =
            (struct value){VALUE_TEXT, .text = arena_copy(cx->arena, &text, sizeof text, cx->err)};
        return value->text != NULL;
    }
    if (!dictionary_load(text.dictionary, cx->err) || !number_force(cx, codes.node, &codes))
        return false;
    *value = value_string(text.dictionary->words[codes.integer]);
    return true;
}

/* A text's structure, with its codes and what is missing in memory. */
struct expansion {
    struct context *cx;
    const char **words;
    struct ragged r;
    const int32_t *codes;
    const bool *present[RANK_MAX];
};

static bool expand_list(const struct expansion *e, int axis, int64_t number, struct value *value)
{
    const struct level *level = &e->r.levels[axis];
    int64_t count = level_list_length(level, number);
    int64_t first = level->offsets ? offsets_array(level->offsets)[number] : number * count;
    struct list *list = list_create(e->cx, (size_t)count, value);
    for (int64_t i = first; list && i < first + count; i++) {
        struct value item = {VALUE_NONE};
        bool is_present = !e->present[axis] || e->present[axis][i];
        if (is_present && axis + 1 == e->r.rank)
            item = value_string(e->words[e->codes[i]]);
        else if (is_present && !expand_list(e, axis + 1, i, &item))
            return false;
        if (!list_append(e->cx, list, item))
            return false;
    }
    return list != NULL;
}

bool text_tensor_expand(struct context *cx, const struct text_tensor *text, struct value *list)
{
    struct expansion e = {.cx = cx};
    if (!dictionary_load(text->dictionary, cx->err) || !ragged_of(cx, text->codes, &e.r))
        return false;
    e.words = text->dictionary->words;
    for (int axis = 0; axis < e.r.rank; axis++)
        if (e.r.levels[axis].present &&
            !(e.present[axis] = vector_force(cx, e.r.levels[axis].present)))
            return false;
    return (e.codes = vector_force(cx, e.r.values)) && expand_list(&e, 0, 0, list);
}

/* Twice the word's code, or the odd number between those of its neighbours. */
static int64_t rank_of(const struct dictionary *dictionary, const char *word)
{
    int64_t low = 0, high = dictionary->count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        int order = strcmp(dictionary->words[middle], word);
        if (order == 0)
            return 2 * middle;
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return 2 * low - 1;
}

static bool rank_among(struct context *cx, const struct dictionary *model, struct value *value)
{
    struct graph *g = cx->graph;
    if (value->kind == VALUE_STRING) {
        *value = value_integer(rank_of(model, value->string));
        return true;
    }
    struct text_tensor text;
    struct ragged r;
    if (!text_tensor_from(cx, *value, &text) || !ragged_of(cx, text.codes, &r))
        return false;
    struct dictionary *own = text.dictionary;
    r.values = graph_cast(g, r.values, DTYPE_I64);
    if (own == model || own->count == 0) {
        r.values = graph_binary(g, OP_ADD, r.values, r.values);
        return ragged_value(cx, &r, value);
    }
    int64_t *ranks = arena_alloc(cx->arena, (size_t)own->count, sizeof *ranks, cx->err);
    for (int64_t i = 0; ranks && i < own->count; i++)
        ranks[i] = rank_of(model, own->words[i]);
    r.values = vector_gather(g, vector_in_memory(g, DTYPE_I64, own->count, ranks), r.values);
    return ragged_value(cx, &r, value);
}

bool text_tensor_rank(struct context *cx, struct value *a, struct value *b)
{
    const struct value *text = a->kind == VALUE_TEXT ? a : b, *other = text == a ? b : a;
    struct dictionary *model = text->text->dictionary;
    if (other->kind != VALUE_TEXT && other->kind != VALUE_STRING && !text_tensor_suits(*other))
        return value_refuse(cx, other->kind == VALUE_UNUSABLE ? *other : *text,
                            "numbers to compare with numbers");
    return dictionary_load(model, cx->err) && rank_among(cx, model, a) && rank_among(cx, model, b);
}

bool text_tensor_look_up(struct context *cx, const struct text_tensor *text, enum dtype dtype,
                         const void *table, struct value *value)
{
    struct graph *g = cx->graph;
    struct ragged r = {0};
    bool is_ragged = text->codes.kind == VALUE_RAGGED;
    if (is_ragged && !ragged_of(cx, text->codes, &r))
        return false;
    struct node *codes = is_ragged ? r.values : text->codes.node;
    int64_t count = text->dictionary->count;
    r.values = count == 0 ? graph_cast(g, codes, dtype)
                          : vector_gather(g, vector_in_memory(g, dtype, count, table),
                                          graph_cast(g, vector_flat(g, codes), DTYPE_I64));
    return is_ragged ? ragged_value(cx, &r, value)
                     : value_tensor(graph_reshape(g, r.values, codes->shape), value);
}

struct node *text_tensor_characters(struct context *cx, struct dictionary *dictionary,
                                    struct node *codes)
{
    struct shape shape = *codes->shape;
    const int32_t *each = vector_force(cx, codes);
    int64_t width = 1;
    if (!each || !dictionary_load(dictionary, cx->err) || !check_rank(cx, shape.rank + 1))
        return NULL;
    for (int64_t i = 0; i < codes->count; i++) {
        const char *word = dictionary->words[each[i]];
        if (!utf8_is_valid(word)) {
            error_set(cx->err, "the text '%.100s' is not UTF-8, which .npy needs", word);
            return NULL;
        }
        width = size_max(width, text_length(word));
    }
    shape.extent[shape.rank++] = width;
    uint32_t *characters =
        arena_alloc(cx->arena, (size_t)codes->count, (size_t)width * sizeof *characters, cx->err);
    for (int64_t i = 0; characters && i < codes->count; i++) {
        uint32_t *to = characters + i * width;
        for (const char *at = dictionary->words[each[i]]; *at;)
            at += utf8_decode(at, to++);
    }
    return graph_reshape(cx->graph,
                         vector_in_memory(cx->graph, DTYPE_U32, codes->count * width, characters),
                         &shape);
}

/* The first string, or NULL. */
static const char *find_example(struct context *cx, const struct text_tensor *text)
{
    struct node *codes = text->codes.kind == VALUE_TENSOR ? text->codes.node : NULL;
    struct dictionary *dictionary = text->dictionary;
    if (!dictionary_load(dictionary, cx->err) || dictionary->count == 0)
        return NULL;
    if (!codes || codes->count == 0)
        return codes ? NULL : dictionary->words[0];
    const int32_t *first =
        vector_force(cx, vector_slice(cx->graph, vector_flat(cx->graph, codes), 0, 1));
    return first ? dictionary->words[*first] : NULL;
}

void text_tensor_refuse(struct context *cx, const struct text_tensor *text, const char *wanted)
{
    const struct dictionary *dictionary = text->dictionary;
    const char *example = dictionary->reason ? NULL : find_example(cx, text);
    if (dictionary->reason)
        error_set(cx->err, "%s", dictionary->reason);
    else if (example)
        error_set(cx->err, "expected %s, found the text of %s, such as '%.100s'", wanted,
                  text->name, example);
    else
        error_set(cx->err, "expected %s, found the text of %s", wanted, text->name);
    if (dictionary->hint)
        error_hint(cx->err, "%s", dictionary->hint);
}

static bool is_numeral(const char *word)
{
    char *end;
    strtod(word, &end);
    return strpbrk(word, "0123456789") && end > word &&
           (!*end || (*end == ',' && !end[1 + strspn(end + 1, "0123456789")]));
}

bool text_tensor_is_doubtful(struct context *cx, struct value value, bool *is_doubtful)
{
    struct dictionary *dictionary = value.kind == VALUE_TEXT ? value.text->dictionary : NULL;
    int64_t numerals = 0;
    *is_doubtful = false;
    if (!dictionary || !dictionary->is_inferred)
        return true;
    if (!dictionary_load(dictionary, cx->err))
        return false;
    for (int64_t i = 0; i < dictionary->count; i++)
        numerals += is_numeral(dictionary->words[i]);
    *is_doubtful = 2 * numerals > dictionary->count;
    return true;
}

bool text_tensor_check_order(struct context *cx, struct value value)
{
    bool is_doubtful;
    return text_tensor_is_doubtful(cx, value, &is_doubtful) &&
           (!is_doubtful || value_refuse(cx, value, "numbers") ||
            error_hint(cx->err, "most of the column is numbers; to order it as text all the same, "
                                "first write x.name = x.name.strip()"));
}
