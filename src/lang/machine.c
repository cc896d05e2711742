/* The stack's room, and the places of errors. */
#include "lang/machine.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 32,
    C_STACK_MAX = 5 << 20 /* of the 8 MiB that the command makes sure of */
};

bool machine_grow(struct machine *m)
{
    size_t capacity = m->capacity ? 2 * m->capacity : FIRST_CAPACITY;
    struct value *stack = arena_alloc(m->cx->arena, capacity, sizeof *stack, m->cx->err);
    if (!stack)
        return false;
    m->stack = m->depth > 0 ? memcpy(stack, m->stack, m->depth * sizeof *stack) : stack;
    m->capacity = capacity;
    return true;
}

void machine_write_place(struct machine *m, size_t place)
{
    struct error *err = m->cx->err;
    if (err->has_place || !m->unit->scope)
        return;
    err->text = &m->unit->text;
    for (const struct activation *each = m->activation; each; each = each->outer, err->call_count++)
        if (err->call_count < ERROR_CALLS_MAX)
            err->calls[err->call_count] = each->call;
    error_place(err, place);
}

bool machine_check_stack(const struct machine *m)
{
    return (uintptr_t)__builtin_frame_address(0) + C_STACK_MAX > m->stack_start ||
           error_set(
               m->cx->err,
               "calls, generators and brackets together nest too deep: the limit is %d for each",
               SYNTAX_DEPTH_MAX);
}
