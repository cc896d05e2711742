/* What the parts of the evaluator share: a stack of values, and the names in reach.
 *
 * The stack holds its values (see value/hold.h), and a step's operands stay on it until the step
 * has ended. Between statements, rounds and calls, all that is still needed is on the stack or has
 * a name, so the rest is freed there. After a failure, whoever goes on unwinds the stack. */
#ifndef TENSQ_LANG_MACHINE_H
#define TENSQ_LANG_MACHINE_H

#include "lang/program.h"
#include "library/call/call.h"
#include "library/call/interpreter.h"
#include "value/callable.h"
#include "value/hold.h"
#include "value/record.h"

/* A name of a program or a module. Its value is unset while it is not bound. */
struct binding {
    struct field field;
    struct binding *next;
};

struct scope {
    struct table names;
    struct binding *bindings;
    const char *module; /* its name, or NULL for the program */
    bool is_python;     /* it imports numpy, so the calculator's departures are off */
    bool has_all_numpy; /* by `import *`, which hides Python's sum, min and so on */
};

/* A running call of one of a program's functions. */
struct activation {
    struct error_call call;
    const struct activation *outer;
};

/* Whether a call's value may be thrown away. */
enum call_yield {
    YIELD_VALUE,
    YIELD_OPTIONAL, /* its purpose may be an effect, as that of `pop` is */
    YIELD_NOTHING   /* it has none */
};

struct machine {
    struct interpreter interpreter;
    struct context *cx;
    struct host *host;
    struct scope *main;
    struct imported *imported; /* see lang/modules.h */

    struct value *stack;
    size_t depth, capacity;

    const struct unit *unit;
    struct frame *frame;
    const struct activation *activation;
    struct error_call last_call; /* the latest that a program's own text has made */
    int call_depth;
    enum call_yield yield; /* of the latest call */
    uintptr_t stack_start; /* of the C stack */
    int checks, failures;
};

/* The library has Python's operators too, but NumPy's sum, min and so on. */
static inline bool machine_is_python(const struct machine *m)
{
    return !m->unit->scope || m->unit->scope->is_python;
}

/* Whether the text that is running imports numpy. */
static inline bool machine_is_script(const struct machine *m)
{
    return m->unit->scope && m->unit->scope->is_python;
}

bool machine_grow(struct machine *m);

static inline bool machine_push(struct machine *m, struct value value)
{
    if (m->depth == m->capacity && !machine_grow(m))
        return false;
    m->stack[m->depth] = value;
    value_hold_at(m->cx, &m->stack[m->depth++], 1);
    return true;
}

/* The value is not on the stack, which may move. */
static inline bool machine_push_copy(struct machine *m, const struct value *value)
{
    if (m->depth == m->capacity && !machine_grow(m))
        return false;
    m->stack[m->depth++] = *value;
    value_hold_at(m->cx, value, 1);
    return true;
}

static inline void machine_unwind(struct machine *m, size_t depth)
{
    while (m->depth > depth)
        value_hold_at(m->cx, &m->stack[--m->depth], -1);
}

static inline struct value *machine_top(const struct machine *m)
{
    return &m->stack[m->depth - 1];
}

static inline void machine_pop(struct machine *m)
{
    machine_unwind(m, m->depth - 1);
}

/* Puts a value in the place of those from `depth` on. It is held before they are let go, so that
 * what they have in common stays as it is. */
static inline bool machine_replace(struct machine *m, size_t depth, const struct value *value)
{
    if (depth == m->depth)
        return machine_push_copy(m, value);
    value_hold_at(m->cx, value, 1);
    machine_unwind(m, depth);
    m->stack[m->depth++] = *value;
    return true;
}

/* Points the error at the text that is running, with the calls that led there, unless it has a
 * place or that text is the library's. */
void machine_write_place(struct machine *m, size_t place);

static inline bool machine_place(struct machine *m, size_t place)
{
    machine_write_place(m, place);
    return false;
}

/* An error if calls and brackets together have nearly used up the C stack. */
bool machine_check_stack(const struct machine *m);

/* In lang/evaluate.c: pushes the value of an expression. */
bool evaluate(struct machine *m, const struct step *steps);

bool evaluate_condition(struct machine *m, const struct step *steps, bool *truth);

/* Pushes each item, and for one with a star each of its own. */
bool evaluate_items(struct machine *m, const struct item *items);

/* Pushes all the items of a value that is held. */
bool machine_spread(struct machine *m, struct value items);

/* In lang/execute.c. A `return` leaves its value on the stack. */
enum flow { FLOW_FAILED, FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN };

enum flow execute_block(struct machine *m, const struct statement *block);

/* Runs a unit's statements in its scope. With `ending`, the last one may have a value. */
bool execute_unit(struct machine *m, const struct unit *unit, struct ending *ending);

#endif
