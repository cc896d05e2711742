/* Stand-ins for the arena and the budget. Few of their calls reach malloc in a small run, but in
 * a large one any may be the one that does. */
#include "base/arena.h"

#include "fault.h"

static bool grants(const char *call, struct error *err)
{
    return fault_meet("arena", call) != EFFECT_FAIL || budget_alloc(&(struct budget){0}, 1, err);
}

WRAPPER(void *, arena_alloc, struct arena *arena, size_t count, size_t size, struct error *err)
{
    return grants("arena_alloc", err) ? __real_arena_alloc(arena, count, size, err) : NULL;
}

WRAPPER(void *, arena_copy, struct arena *arena, const void *bytes, size_t size, struct error *err)
{
    return grants("arena_copy", err) ? __real_arena_copy(arena, bytes, size, err) : NULL;
}

WRAPPER(void *, arena_grow, struct arena *arena, void *items, size_t count, size_t size,
        struct error *err)
{
    bool may_allocate = (count & (count - 1)) == 0;
    return !may_allocate || grants("arena_grow", err)
               ? __real_arena_grow(arena, items, count, size, err)
               : NULL;
}

WRAPPER(bool, arena_defer, struct arena *arena, void (*cleanup)(void *), void *object,
        struct error *err)
{
    if (grants("arena_defer", err))
        return __real_arena_defer(arena, cleanup, object, err);
    cleanup(object);
    return false;
}

WRAPPER(bool, arena_adopt, struct arena *arena, void *block, struct error *err)
{
    if (grants("arena_adopt", err))
        return __real_arena_adopt(arena, block, err);
    budget_free(arena->budget, block);
    return false;
}

WRAPPER(bool, budget_charge, struct budget *budget, size_t size, struct error *err)
{
    return grants("budget_charge", err) && __real_budget_charge(budget, size, err);
}
