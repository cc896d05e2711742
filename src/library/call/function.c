/* Finding functions by name. */
#include "library/call/function.h"

#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/absent.h"
#include "tensor/dtypes.h"

const struct function_group *function_group_at(size_t index)
{
    static const struct function_group *const groups[] = {
        &arithmetic_functions, &maths_functions,     &logic_functions,     &reduction_functions,
        &statistics_functions, &order_functions,     &quantile_functions,  &search_functions,
        &unique_functions,     &histogram_functions, &scan_functions,      &product_functions,
        &shape_functions,      &join_functions,      &piece_functions,     &selection_functions,
        &list_functions,       &missing_functions,   &creation_functions,  &dtype_functions,
        &record_functions,     &table_functions,     &iterator_functions,  &conversion_functions,
        &string_functions,     &pattern_functions,   &primitive_functions, &numeric_functions,
        &reading_functions};
    if (index < COUNT_OF(groups))
        return groups[index];
    const struct function_group *group = defined_functions;
    for (index -= COUNT_OF(groups); index > 0 && group->title; index--)
        group++;
    return group->title ? group : NULL;
}

bool function_next_name(const char **names, struct function_name *name)
{
    size_t length = strcspn(*names, " ");
    *(char *)mempcpy(name->text, *names, length) = '\0';
    *names += length + ((*names)[length] == ' ');
    return length > 0;
}

struct function_name function_name(const struct function *function)
{
    struct function_name name;
    function_next_name(&(const char *){function->names}, &name);
    return name;
}

const struct function *function_find(const char *name, const struct function_group **group)
{
    for (size_t i = 0; (*group = function_group_at(i)); i++)
        for (size_t j = 0; j < (*group)->count; j++)
            if (spelling_is_among(name, (*group)->functions[j].names))
                return &(*group)->functions[j];
    return NULL;
}

/* A name with a prefix is offered only for a word that has one. */
static void offer_names(struct spelling *spelling, const struct function *function,
                        struct function_name *nearest)
{
    struct function_name name;
    for (const char *names = function->names;
         function_is_public(function) && function_next_name(&names, &name);) {
        if (!strchr(name.text, '.') == !strchr(spelling->word, '.') &&
            !absent_is_other_word(spelling->word, name.text))
            spelling_offer(spelling, name.text);
        if (spelling->nearest == name.text) {
            *nearest = name;
            spelling->nearest = nearest->text;
        }
    }
}

bool function_refuse_name(const char *name, struct error *err)
{
    const char *way_out = absent_way_out(name);
    error_set(err, "unknown function '%s'", name);
    if (way_out)
        return error_hint(err, "%s", way_out);
    struct spelling spelling = {.word = name};
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (!absent_is_other_word(name, dtype_name(dtype)))
            spelling_offer(&spelling, dtype_name(dtype));
    struct function_name nearest;
    const struct function_group *group;
    for (size_t i = 0; (group = function_group_at(i)); i++)
        for (size_t j = 0; j < group->count; j++)
            offer_names(&spelling, &group->functions[j], &nearest);
    error_hint(err, "`tensq help` lists the functions");
    return spelling_hint(&spelling, err);
}
