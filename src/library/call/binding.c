/* Positions, keywords and their synonyms, and defaults. */
#include "library/call/binding.h"

#include <string.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "value/record.h"

static bool show_usage(const struct call *call)
{
    return error_hint(call->cx->err, "it is called as %s(%s)", call->entry->name.text,
                      call->function->parameters);
}

/* The name that the row has for one of PyTorch's or NumPy's keywords. */
static const char *own_keyword(const struct entry *entry, const char *keyword)
{
    static const struct {
        const char *other, *own;
    } synonyms[] = {{"dim", "axis"},    {"keepdim", "keepdims"}, {"a_min", "min"},
                    {"a_max", "max"},   {"newshape", "shape"},   {"arrays", "tensors"},
                    {"tup", "tensors"}, {"dims", "axes"}};
    static const struct {
        const char *other;
        int index;
    } operands[] = {{"a", 0}, {"x1", 0}, {"m", 0}, {"arr", 0}, {"input", 0}, {"b", 1}, {"x2", 1}};
    for (int i = 0; i < entry->count; i++)
        if (strcmp(keyword, entry->parameters[i]) == 0)
            return keyword;
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(keyword, synonyms[i].other) == 0)
            return synonyms[i].own;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const char *own = entry->parameters[operands[i].index];
        if (strcmp(keyword, operands[i].other) == 0 && own &&
            (strcmp(own, "x") == 0 || strcmp(own, "y") == 0))
            return own;
    }
    return keyword;
}

static bool bind_keyword(struct call *call, const struct argument *argument)
{
    const struct entry *entry = call->entry;
    const char *keyword =
        entry->collects_keywords ? argument->keyword : own_keyword(entry, argument->keyword);
    struct spelling spelling = {.word = keyword};
    call->says_dim |= strcmp(argument->keyword, "dim") == 0;
    for (int i = 0; i < entry->count - entry->collects_keywords; i++) {
        if (strcmp(keyword, entry->parameters[i]) != 0 ||
            (entry->collects && i == entry->positional_count - 1 && entry->collects_keywords))
            continue;
        if (call->given[i])
            return error_set(call->cx->err, "%s is given '%s' twice", call->entry->name.text,
                             keyword);
        call->arguments[i] = argument->value;
        return call->given[i] = true;
    }
    if (entry->collects_keywords)
        return record_add(call->cx, (struct record *)call->arguments[entry->count - 1].record,
                          keyword, argument->value);
    for (int i = 0; i < entry->count; i++)
        spelling_offer(&spelling, entry->parameters[i]);
    error_set(call->cx->err, "%s has no parameter '%s'", call->entry->name.text, argument->keyword);
    show_usage(call);
    return spelling_hint(&spelling, call->cx->err);
}

/* Makes one list of the arguments from number `first` on, for the parameter with that number. */
static bool collect(struct call *call, const struct argument *arguments, size_t first, size_t count)
{
    struct list *list = list_create(call->cx, count - first, &call->arguments[first]);
    for (size_t i = first; list && i < count; i++)
        if (!list_append(call->cx, list, arguments[i].value))
            return false;
    return call->given[first] = list != NULL;
}

/* x.reshape(2, 3) is reshape(x, [2, 3]), and likewise for the axes of transpose. */
static bool bind_positions(struct call *call, const struct argument *arguments, size_t count)
{
    const struct entry *entry = call->entry;
    const char *second = entry->parameters[1];
    size_t most = (size_t)entry->positional_count;
    call->spread = call->is_method && count > 2 && most == 2 &&
                   (strcmp(second, "shape") == 0 || strcmp(second, "axes") == 0);
    bool collects = call->spread || (entry->collects && count + 1 >= most);
    if (!collects && count > most)
        return error_set(call->cx->err, "%s takes at most %zu argument%s by position, not %zu",
                         call->entry->name.text, most, most == 1 ? "" : "s", count) ||
               show_usage(call);
    call->positional_count = (int)(collects ? most : count);
    for (int i = 0; i < call->positional_count - collects; i++) {
        call->arguments[i] = arguments[i].value;
        call->given[i] = true;
    }
    return !collects || collect(call, arguments, most - 1, count);
}

bool bind_arguments(struct call *call, const struct argument *arguments, size_t count)
{
    const struct entry *entry = call->entry;
    struct error *err = call->cx->err;
    size_t positional = 0;
    while (positional < count && !arguments[positional].keyword)
        positional++;
    call->count = entry->count;
    if (!bind_positions(call, arguments, positional) ||
        (entry->collects_keywords && !(call->given[entry->count - 1] = record_create(
                                           call->cx, 0, &call->arguments[entry->count - 1]))))
        return false;
    for (size_t i = positional; i < count; i++) {
        if (!arguments[i].keyword)
            return error_set(err, "an argument without a keyword follows one with a keyword");
        if (!bind_keyword(call, &arguments[i]))
            return false;
    }
    for (int i = 0; i < entry->count; i++)
        if (!call->given[i] && (call->arguments[i] = entry->defaults[i]).kind == VALUE_UNSET)
            return error_set(err, "%s needs the argument '%s'", entry->name.text,
                             entry->parameters[i]) ||
                   show_usage(call);
    return true;
}
