/* The stack machine that runs the steps of expressions.
 *
 * The stack holds its values (see value/hold.h), and a step's operands stay on it until the step
 * has ended. Between statements, and between the rounds of a loop, everything that is still needed
 * is on the stack or has a name, so the rest is freed there. */
#include "lang/evaluate.h"

#include <inttypes.h>

#include "lang/comprehension.h"
#include "lang/index.h"
#include "library/call/call.h"
#include "library/call/tuples.h"
#include "value/hold.h"
#include "value/read.h"
#include "value/strict.h"

struct machine {
    struct scope *scope;
    struct context *cx;
    struct value *stack;
    size_t depth, capacity;
};

/* The value stays on the stack too, if it has anything to hold. */
static bool evaluate_steps(struct machine *m, const struct step *steps, struct value *value);

static bool push(struct machine *m, struct value value)
{
    if (m->depth == m->capacity) {
        struct value *grown =
            arena_grow(m->cx->arena, m->stack, m->capacity, sizeof value, m->cx->err);
        if (!grown)
            return false;
        m->stack = grown;
        m->capacity++;
    }
    value_hold(m->cx, value, 1);
    m->stack[m->depth++] = value;
    return true;
}

static void unwind(struct machine *m, size_t depth)
{
    while (m->depth > depth)
        value_hold(m->cx, m->stack[--m->depth], -1);
}

/* Puts values in the place of those from `depth` on. The new are held before the old are let go, so
 * that what they have in common stays as it is. */
static bool replace(struct machine *m, size_t depth, const struct value *values, int count)
{
    for (int i = 0; i < count; i++)
        value_hold(m->cx, values[i], 1);
    unwind(m, depth);
    for (int i = 0; i < count; i++) {
        if (!push(m, values[i]))
            return false;
        value_hold(m->cx, values[i], -1);
    }
    return true;
}

static struct value literal_value(const struct literal *literal)
{
    if (literal->kind == LITERAL_IMAGINARY)
        return (struct value){VALUE_COMPLEX, .number = {0, literal->real}};
    return literal->kind == LITERAL_REAL ? value_real(literal->real)
                                         : value_integer(literal->integer);
}

static bool evaluate_list(struct machine *m, const struct step *step, struct value *value)
{
    struct list *list = list_create(m->cx, step->count, value);
    if (!list)
        return false;
    list->is_plain = step->is_plain;
    list->is_tuple = step->is_tuple;
    for (const struct item *item = step->items; item; item = item->next) {
        struct value element;
        if (!evaluate_steps(m, item->steps, &element) || !list_append(m->cx, list, element))
            return false;
    }
    return true;
}

static bool evaluate_record(struct machine *m, const struct step *step, struct value *value)
{
    struct record *record = record_create(m->cx, step->count, value);
    for (const struct item *item = step->items; record && item; item = item->next) {
        struct value field;
        if (!evaluate_steps(m, item->steps, &field) ||
            !record_add(m->cx, record, item->name, field))
            return error_place(m->cx->err, item->place);
    }
    return record != NULL;
}

static bool evaluate_slice(struct machine *m, const struct step *step, struct value *value)
{
    struct value *parts = arena_alloc(m->cx->arena, step->count, sizeof *parts, m->cx->err);
    for (size_t i = 0; parts && i < step->count; i++)
        if (step->items[i].steps && !evaluate_steps(m, step->items[i].steps, &parts[i]))
            return false;
    *value = (struct value){VALUE_SLICE, .slice = parts};
    return parts != NULL;
}

static bool bind_targets(struct machine *m, const struct item *targets, bool unpacks,
                         struct value value)
{
    if (!unpacks)
        return scope_bind(m->scope, targets->name, value);
    const struct list *list;
    int64_t count = 0;
    for (const struct item *target = targets; target; target = target->next)
        count++;
    if (!list_from(m->cx, value, &list))
        return false;
    if (list->count != count)
        return error_set(m->cx->err, "cannot bind %" PRId64 " items to %" PRId64 " names",
                         list->count, count);
    for (int64_t i = 0; targets; targets = targets->next, i++)
        if (!list_item(m->cx, list, i, &value) || !scope_bind(m->scope, targets->name, value))
            return false;
    return true;
}

/* `condition` is NULL if the chosen items need meet none. */
static bool run_item_by_item(struct machine *m, const struct step *step, const struct list *source,
                             struct choice choice, const struct item *condition,
                             struct list *results)
{
    if (!push(m, (struct value){VALUE_LIST, .list = results}))
        return false;
    size_t depth = m->depth, first = m->cx->graph->nodes.count;
    for (int64_t i = 0; i < choice.count; i++) {
        struct value value;
        bool wanted = true;
        if (!list_item(m->cx, source, choice.places ? choice.places[i] : i, &value) ||
            !bind_targets(m, step->targets, step->unpacks, value))
            return false;
        if (condition && !(evaluate_steps(m, condition->steps, &value) &&
                           read_truth(m->cx, value, "the condition", &wanted)))
            return error_place(m->cx->err, condition->place);
        if (wanted &&
            !(evaluate_steps(m, step->items->steps, &value) && list_append(m->cx, results, value)))
            return false;
        unwind(m, depth);
        value_collect(m->cx, first);
    }
    return true;
}

struct loop {
    struct machine *m;
    const struct step *step;
    const struct item *part; /* its body or its condition */
};

/* A call that fails may leave operands behind, and the caller may go on. */
static bool evaluate_part(void *context, struct value item, struct value *value)
{
    const struct loop *loop = context;
    struct machine *m = loop->m;
    size_t depth = m->depth;
    bool evaluated = bind_targets(m, loop->step->targets, loop->step->unpacks, item) &&
                     evaluate_steps(m, loop->part->steps, value);
    unwind(m, depth);
    return evaluated;
}

static bool run_comprehension(struct machine *m, const struct step *step, const struct list *source,
                              struct value *value)
{
    const struct item *condition = step->items->next->next;
    struct body body = {evaluate_part, &(struct loop){m, step, step->items}};
    struct body test = {evaluate_part, &(struct loop){m, step, condition}};
    struct choice choice = {.count = source->count};
    bool is_chosen = !condition, done = false;
    if (condition && !comprehension_choose(m->cx, source, test, &choice, &is_chosen))
        return error_place(m->cx->err, condition->place);
    if (is_chosen && !comprehension_at_once(m->cx, source, choice, body, value, &done))
        return false;
    if (done)
        return true;
    struct list *results = list_create(m->cx, (size_t)choice.count, value);
    return results &&
           run_item_by_item(m, step, source, choice, is_chosen ? NULL : condition, results);
}

/* The loop's names hide others only while it runs. */
static bool evaluate_comprehension(struct machine *m, const struct step *step, struct value *value)
{
    struct value source_value;
    const struct list *source;
    if (!evaluate_steps(m, step->items->next->steps, &source_value) ||
        !strict_check_operand(m->cx, source_value) || !list_from(m->cx, source_value, &source))
        return false;
    struct binding *hidden = NULL;
    for (const struct item *target = step->targets; target; target = target->next) {
        struct binding *binding = scope_entry(m->scope, target->name);
        struct binding *copy =
            binding ? arena_copy(m->cx->arena, binding, sizeof *copy, m->cx->err) : NULL;
        if (!copy)
            return false;
        value_hold(m->cx, copy->field.value, 1);
        copy->next = hidden;
        hidden = copy;
    }
    bool ran = run_comprehension(m, step, source, value);
    for (; hidden; hidden = hidden->next)
        scope_restore(m->scope, hidden);
    return ran;
}

static bool evaluate_call(struct machine *m, const struct step *step, const struct value *operands,
                          struct value *value)
{
    bool is_method = step->kind == STEP_METHOD;
    size_t count = 0;
    struct argument *arguments =
        arena_alloc(m->cx->arena, step->count + is_method, sizeof *arguments, m->cx->err);
    if (!arguments)
        return false;
    if (is_method)
        arguments[count++].value = *operands;
    for (const struct item *item = step->items; item; item = item->next, count++) {
        arguments[count].keyword = item->name;
        if (!evaluate_steps(m, item->steps, &arguments[count].value))
            return false;
    }
    return call_function(m->cx, step->text, arguments, count, is_method, value);
}

/* In a chain of comparisons, the truth so far comes before the operands. */
static bool evaluate_binary(struct machine *m, const struct step *step,
                            const struct value *operands, struct value *value)
{
    struct value left = operands[step->is_joined], right = operands[step->is_joined + 1], outcome;
    bool done = false,
         may_be_tuples = left.kind != VALUE_SELECTIONS && right.kind != VALUE_SELECTIONS;
    if ((may_be_tuples && !tuples_operate(m->cx, step->text, left, right, &outcome, &done)) ||
        (!done && !call_simply(m->cx, step->text, left, &right, &outcome)))
        return false;
    *value = outcome;
    return !step->is_joined || call_simply(m->cx, "logical_and", operands[0], &outcome, value);
}

enum { OPERANDS_MAX = 3 };

/* The parser puts every step after its operands. */
static size_t operand_count(const struct step *step)
{
    switch (step->kind) {
    case STEP_BINARY:
        return 2 + (size_t)step->is_joined;
    case STEP_METHOD:
    case STEP_ATTRIBUTE:
    case STEP_INDEX:
    case STEP_UNARY:
        return 1;
    default:
        return 0;
    }
}

static bool evaluate_step(struct machine *m, const struct step *step, const struct value *operands,
                          struct value *value)
{
    struct value subscripts;
    switch (step->kind) {
    case STEP_NUMBER:
        *value = literal_value(&step->literal);
        return true;
    case STEP_STRING:
        *value = (struct value){VALUE_STRING, .string = step->text};
        return true;
    case STEP_ELLIPSIS:
        *value = (struct value){.kind = VALUE_ELLIPSIS};
        return true;
    case STEP_NAME:
        return scope_look_up(m->scope, step->text, value);
    case STEP_LIST:
        return evaluate_list(m, step, value);
    case STEP_RECORD:
        return evaluate_record(m, step, value);
    case STEP_SLICE:
        return evaluate_slice(m, step, value);
    case STEP_COMPREHENSION:
        return evaluate_comprehension(m, step, value);
    case STEP_CALL:
    case STEP_METHOD:
        return evaluate_call(m, step, operands, value);
    case STEP_ATTRIBUTE:
        return index_attribute(m->cx, *operands, step->text, value);
    case STEP_INDEX:
        return evaluate_list(m, step, &subscripts) &&
               index_value(m->cx, *operands, subscripts.list, step->is_tuple, value);
    case STEP_UNARY:
        return call_simply(m->cx, step->text, *operands, NULL, value);
    default:
        return evaluate_binary(m, step, operands, value);
    }
}

/* There is at least one step. A comparison that continues leaves its right operand for the next. */
static bool evaluate_steps(struct machine *m, const struct step *steps, struct value *value)
{
    const struct step *step = steps;
    do {
        struct value operands[OPERANDS_MAX] = {0};
        size_t count = operand_count(step), depth = m->depth - count;
        bool continues = step->kind == STEP_BINARY && step->continues;
        for (size_t i = 0; m->stack && i < count; i++)
            operands[i] = m->stack[depth + i];
        if (!evaluate_step(m, step, operands, value) ||
            !replace(m, depth, (struct value[]){*value, operands[continues ? count - 1 : 0]},
                     1 + continues))
            return error_place(m->cx->err, step->place);
    } while ((step = step->next));
    m->depth -= value_is_number(*value);
    return true;
}

/* An error has no place in the user's program yet. */
static bool evaluate_text(struct context *cx, const char *text, const struct field *names,
                          size_t count, struct value *result)
{
    struct scope scope = {.cx = cx};
    struct tree tree;
    bool sound = syntax_parse(cx->arena, text, strlen(text), &tree, cx->err);
    for (size_t i = 0; sound && i < count; i++)
        sound = scope_bind(&scope, names[i].key, names[i].value);
    size_t first = cx->graph->nodes.count;
    sound = sound && evaluate(&scope, &tree, result);
    scope_close(&scope, sound ? *result : (struct value){0}, first);
    cx->err->has_place = false;
    return sound;
}

bool evaluate(struct scope *scope, const struct tree *tree, struct value *result)
{
    struct machine m = {.scope = scope, .cx = scope->cx};
    m.cx->evaluate = evaluate_text;
    size_t first = m.cx->graph->nodes.count;
    for (const struct statement *statement = tree->statements; statement;
         statement = statement->next) {
        value_collect(m.cx, first);
        bool evaluated = evaluate_steps(&m, statement->steps, result) &&
                         (!statement->targets ||
                          bind_targets(&m, statement->targets, statement->unpacks, *result));
        unwind(&m, 0);
        if (!evaluated)
            return error_place(m.cx->err, statement->place);
    }
    return true;
}
