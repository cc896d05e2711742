/* Finding functions by name. */
#include "library/call/function.h"

#include <stdio.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "tensor/dtypes.h"

const struct function_group *function_group_at(size_t index)
{
    static const struct function_group *const groups[] = {
        &arithmetic_functions, &maths_functions,     &logic_functions,    &reduction_functions,
        &statistics_functions, &order_functions,     &quantile_functions, &search_functions,
        &unique_functions,     &histogram_functions, &scan_functions,     &product_functions,
        &shape_functions,      &join_functions,      &piece_functions,    &selection_functions,
        &repetition_functions, &diagonal_functions,  &tile_functions,     &list_functions,
        &missing_functions,    &creation_functions,  &random_functions,   &record_functions};
    return index < COUNT_OF(groups) ? groups[index] : NULL;
}

/* Copies the name at `*names` and moves past it. False if none is left. */
static bool next_name(const char **names, struct function_name *name)
{
    size_t length = strcspn(*names, " ");
    snprintf(name->text, sizeof name->text, "%.*s", (int)length, *names);
    *names += length + ((*names)[length] == ' ');
    return length > 0;
}

struct function_name function_name(const struct function *function)
{
    struct function_name name;
    next_name(&(const char *){function->names}, &name);
    return name;
}

static bool has_name(const char *names, const char *name, size_t length)
{
    for (const char *at = names; at; at = strchr(at, ' '), at += at != NULL)
        if (*at == *name && strncmp(at, name, length) == 0 && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool refuse_name(const char *word, struct error *err)
{
    struct spelling spelling = {.word = word};
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++)
        spelling_offer(&spelling, dtype_name(dtype));
    struct function_name name, nearest;
    const struct function_group *group;
    for (size_t i = 0; (group = function_group_at(i)); i++) {
        for (size_t j = 0; j < group->count; j++) {
            for (const char *names = group->functions[j].names; next_name(&names, &name);) {
                spelling_offer(&spelling, name.text);
                if (spelling.nearest == name.text) {
                    nearest = name;
                    spelling.nearest = nearest.text;
                }
            }
        }
    }
    error_set(err, "unknown function '%s'", word);
    if (strcmp(word, "int") == 0 || strcmp(word, "float") == 0)
        return error_hint(err, "a cast names its width, as in %c64(x)", *word);
    error_hint(err, "`tensq help` lists the functions");
    return spelling_hint(&spelling, err);
}

bool function_find(const char *name, const struct function **function,
                   const struct function_group **group, struct error *err)
{
    size_t length = strlen(name);
    for (size_t i = 0; (*group = function_group_at(i)); i++) {
        for (size_t j = 0; j < (*group)->count; j++) {
            *function = &(*group)->functions[j];
            if (has_name((*function)->names, name, length))
                return true;
        }
    }
    return refuse_name(name, err);
}
