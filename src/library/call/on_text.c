/* Which functions take text, and where. */
#include "library/call/on_text.h"

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/call.h"
#include "value/list.h"
#include "value/number.h"
#include "value/text_tensor.h"

/* Which results are text again. Of several, most functions have their values first. */
enum text_results { TEXT_NONE, TEXT_FIRST, TEXT_ALL };

enum { ITEMS_OF_FIRST = 0, ITEMS_LOOKED_AT = 16 };

static const struct text_taker {
    const char *names;
    unsigned operands; /* a bit for each argument that is text, or ITEMS_OF_FIRST */
    enum text_results results;
} takers[] = {
    {"array asarray copy reshape ravel flatten transpose swapaxes moveaxis squeeze expand_dims "
     "broadcast_to flip flipud fliplr roll tile repeat take take_along_axis delete drop_none "
     "unflatten sort unique unique_values unique_counts unique_inverse unique_all",
     1, TEXT_FIRST},
    {"chunk split array_split unstack", 1, TEXT_ALL},
    {"argsort is_none num offsets", 1, TEXT_NONE},
    {"isin searchsorted array_equal", 3, TEXT_NONE},
    {"fill_none append union1d intersect1d setdiff1d", 3, TEXT_FIRST},
    {"where", 6, TEXT_FIRST},
    {"concat stack vstack hstack column_stack", ITEMS_OF_FIRST, TEXT_FIRST},
};

static bool is_text(struct value value)
{
    return value.kind == VALUE_TEXT || value.kind == VALUE_STRING || text_tensor_suits(value);
}

static const struct value *find_text(const struct value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_text(values[i]))
            return &values[i];
    return NULL;
}

static bool wrap(struct context *cx, const struct text_tensor *model, enum text_results which,
                 struct value *result)
{
    if (which == TEXT_NONE)
        return true;
    if (result->kind != VALUE_LIST)
        return text_tensor_wrap(cx, model, *result, result);
    const struct list *from = result->list;
    struct list *to = list_create(cx, (size_t)from->count, result);
    for (int64_t i = 0; to && i < from->count; i++) {
        struct value item;
        if (!list_item(cx, from, i, &item) ||
            ((i == 0 || which == TEXT_ALL) && !text_tensor_wrap(cx, model, item, &item)) ||
            !list_append(cx, to, item))
            return false;
    }
    if (to) {
        to->is_several = from->is_several;
        to->names = from->names;
    }
    return to != NULL;
}

/* Replaces the operands by codes of one dictionary. One that is empty may be anything. */
static bool encode(struct context *cx, struct value *operands, size_t count,
                   struct text_tensor *model)
{
    struct text_tensor *texts = arena_alloc(cx->arena, count, sizeof *texts, cx->err);
    for (size_t i = 0; texts && i < count; i++) {
        struct value x = operands[i];
        bool is_empty = (x.kind == VALUE_TENSOR && x.node->count == 0) ||
                        (x.kind == VALUE_LIST && x.list->count == 0);
        if (is_empty && !list_create(cx, 0, &x))
            return false;
        bool is_missing = x.kind == VALUE_LIST && x.list->count == 1 && x.list->items &&
                          x.list->items->kind == VALUE_NONE;
        if (!is_empty && !is_missing && !is_text(x))
            return value_refuse(cx, x.kind == VALUE_UNUSABLE ? x : *find_text(operands, count),
                                "numbers beside numbers");
        if (!text_tensor_from(cx, x, &texts[i]))
            return false;
    }
    if (!texts || !text_tensor_unite(cx, texts, count))
        return false;
    for (size_t i = 0; i < count; i++)
        operands[i] = texts[i].codes;
    *model = *texts;
    return true;
}

static bool call_with_codes(struct call *call, const struct text_taker *taker,
                            bool (*run)(struct call *call, struct value *result),
                            struct value *result, bool *done)
{
    struct value *operands =
        call->arguments + (taker->operands ? __builtin_ctz(taker->operands) : 0);
    size_t count = (size_t)__builtin_popcount(taker->operands);
    struct text_tensor model;
    if (taker->operands == ITEMS_OF_FIRST) {
        const struct list *given = operands->kind == VALUE_LIST ? operands->list : NULL;
        if (!given || !given->items || !find_text(given->items, count = (size_t)given->count))
            return true;
        struct list *copy = list_copy(call->cx, given);
        if (!copy)
            return false;
        copy->is_plain = false;
        operands->list = copy;
        operands = copy->items;
    }
    *done = find_text(operands, count) != NULL;
    return !*done || (encode(call->cx, operands, count, &model) && run(call, result) &&
                      wrap(call->cx, &model, taker->results, result));
}

/* The two that filters use most are worth doing without the interpreter. */
static bool call_for_word(const struct call *call, const char *word, struct value *result)
{
    struct value part = call->arguments[1];
    const char *name = call->entry->name.text;
    bool starts = strcmp(name, "str.startswith") == 0;
    if (part.kind == VALUE_STRING && (starts || strcmp(name, "str.endswith") == 0)) {
        size_t size = strlen(word), wanted = strlen(part.string);
        *result = value_bool(size >= wanted &&
                             memcmp(word + (starts ? 0 : size - wanted), part.string, wanted) == 0);
        return true;
    }
    struct argument arguments[PARAMETERS_MAX] = {{NULL, value_string(word)}};
    size_t count = 1;
    for (int i = 1; i < call->count; i++)
        if (call->given[i])
            arguments[count++] = (struct argument){call->entry->parameters[i], call->arguments[i]};
    return call_entry(call->cx, call->entry, arguments, count, false, result);
}

static bool call_for_words(const struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct text_tensor text;
    struct value each;
    if (!text_tensor_from(cx, call->arguments[0], &text))
        return false;
    int64_t count = text.dictionary->count;
    if (!call_for_word(call, count > 0 ? text.dictionary->words[0] : "", &each))
        return false;
    enum value_kind kind = each.kind;
    if (kind != VALUE_STRING && kind != VALUE_BOOL && kind != VALUE_INTEGER)
        return error_set(cx->err, "%s gives %s for each string, which makes no tensor",
                         call->entry->name.text, value_kind_name(each)) ||
               error_hint(cx->err, "call it in a comprehension: [... for s in x]");
    void *table = arena_alloc(cx->arena, (size_t)count, sizeof(int64_t), cx->err);
    for (int64_t i = 0; table && i < count; i++) {
        if (!call_for_word(call, text.dictionary->words[i], &each))
            return false;
        if (kind == VALUE_STRING)
            ((const char **)table)[i] = each.string;
        else if (kind == VALUE_BOOL)
            ((bool *)table)[i] = each.integer;
        else
            ((int64_t *)table)[i] = (int64_t)each.integer;
    }
    return table && (kind == VALUE_STRING
                         ? text_tensor_respell(cx, &text, table, result)
                         : text_tensor_look_up(cx, &text, number_dtype(each), table, result));
}

/* This spares most calls the search for their name. */
static bool may_have_text(const struct call *call)
{
    for (const struct value *x = call->arguments; x < call->arguments + call->count; x++) {
        if (is_text(*x))
            return true;
        bool has_items = x->kind == VALUE_LIST && x->list->items && !x->list->is_plain;
        if (has_items &&
            find_text(x->list->items, (size_t)size_min(x->list->count, ITEMS_LOOKED_AT)))
            return true;
    }
    return false;
}

bool on_text_call(struct call *call, bool (*run)(struct call *call, struct value *result),
                  struct value *result, bool *done)
{
    const char *name = call->entry->name.text;
    *done = call->arguments->kind == VALUE_TEXT && strcmp(name, "str.join") != 0 &&
            (strncmp(name, "str.", strlen("str.")) == 0 || strcmp(name, "fnmatch") == 0);
    if (*done)
        return call_for_words(call, result);
    if ((call->entry->traits & TRAIT_PASSES) || !may_have_text(call))
        return true;
    if (spelling_is_among(name, "sort argsort") &&
        !text_tensor_check_order(call->cx, call->arguments[0]))
        return false;
    for (size_t i = 0; i < COUNT_OF(takers); i++)
        if (spelling_is_among(name, takers[i].names))
            return call_with_codes(call, &takers[i], run, result, done);
    return true;
}
