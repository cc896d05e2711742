/* Searching a tree for the free uses of a name. */
#include "syntax/uses.h"

#include <string.h>

#include "base/sizes.h"

static unsigned uses_in_steps(const struct step *step, const char *name, bool as_list);

static bool binds(const struct item *targets, const char *name)
{
    while (targets && strcmp(targets->name, name) != 0)
        targets = targets->next;
    return targets != NULL;
}

static bool takes_list(const char *function)
{
    static const char *const takers[] = {"len", "concat", "concatenate", "stack"};
    for (size_t i = 0; i < COUNT_OF(takers); i++)
        if (strcmp(function, takers[i]) == 0)
            return true;
    return false;
}

/* Whether the step would suit a list as the value just before it. */
static bool applies_to_list(const struct step *step)
{
    if (step->kind == STEP_INDEX)
        return !step->is_tuple && step->items->steps->kind != STEP_SLICE;
    return step->kind == STEP_METHOD && takes_list(step->text);
}

static unsigned uses_in_items(const struct step *step, const char *name)
{
    unsigned uses = 0;
    if (step->kind == STEP_SLICE) {
        for (size_t i = 0; i < step->count; i++)
            uses |= uses_in_steps(step->items[i].steps, name, false);
        return uses;
    }
    bool loops = step->kind == STEP_COMPREHENSION, hidden = loops && binds(step->targets, name);
    for (const struct item *item = step->items; item; item = item->next) {
        bool as_list =
            loops ? item == step->items->next
                  : item == step->items && step->kind == STEP_CALL && takes_list(step->text);
        if (as_list || !hidden)
            uses |= uses_in_steps(item->steps, name, as_list);
    }
    return uses;
}

/* `as_list` says what is done with the value of the whole expression. */
static unsigned uses_in_steps(const struct step *step, const char *name, bool as_list)
{
    unsigned uses = 0;
    for (; step; step = step->next) {
        if (step->kind == STEP_NAME && strcmp(step->text, name) == 0)
            uses |= (step->next ? applies_to_list(step->next) : as_list) ? USE_ANY | USE_AS_LIST
                                                                         : USE_ANY;
        else if (step->kind != STEP_NUMBER && step->kind != STEP_STRING)
            uses |= uses_in_items(step, name);
    }
    return uses;
}

unsigned syntax_uses(const struct tree *tree, const char *name)
{
    unsigned uses = 0;
    for (const struct statement *each = tree->statements; each; each = each->next) {
        uses |= uses_in_steps(each->steps, name, each->unpacks);
        if (binds(each->targets, name))
            break;
    }
    return uses;
}
