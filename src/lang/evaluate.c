/* The stack machine that runs the steps of expressions. */
#include "lang/evaluate.h"

#include <assert.h>
#include <inttypes.h>

#include "lang/comprehension.h"
#include "lang/index.h"
#include "library/call/call.h"
#include "library/call/tuples.h"
#include "value/read.h"
#include "value/strict.h"

struct machine {
    struct scope *scope;
    struct context *cx;
    struct value *stack;
    size_t depth, capacity;
};

static bool evaluate_steps(struct machine *m, const struct step *steps, struct value *value);

static bool push(struct machine *m, struct value value)
{
    if (m->depth == m->capacity) {
        m->stack = arena_grow(m->cx->arena, m->stack, m->capacity++, sizeof value, m->cx->err);
        if (!m->stack)
            return false;
    }
    m->stack[m->depth++] = value;
    return true;
}

/* The parser puts every step after its operands. */
static struct value pop(struct machine *m)
{
    assert(m->stack && m->depth > 0);
    return m->stack[--m->depth];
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
    m->depth = depth;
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
        copy->next = hidden;
        hidden = copy;
    }
    bool ran = run_comprehension(m, step, source, value);
    for (; hidden; hidden = hidden->next) {
        struct binding *binding = scope_entry(m->scope, hidden->field.key);
        *binding = (struct binding){hidden->field, hidden->is_bound, binding->next};
    }
    return ran;
}

static bool evaluate_call(struct machine *m, const struct step *step, struct value *value)
{
    bool is_method = step->kind == STEP_METHOD;
    size_t count = 0;
    struct argument *arguments =
        arena_alloc(m->cx->arena, step->count + is_method, sizeof *arguments, m->cx->err);
    if (!arguments)
        return false;
    if (is_method)
        arguments[count++].value = pop(m);
    for (const struct item *item = step->items; item; item = item->next, count++) {
        arguments[count].keyword = item->name;
        if (!evaluate_steps(m, item->steps, &arguments[count].value))
            return false;
    }
    return call_function(m->cx, step->text, arguments, count, is_method, value);
}

static bool evaluate_binary(struct machine *m, const struct step *step, struct value *value)
{
    struct value right = pop(m), left = pop(m), outcome;
    bool done;
    if (!tuples_operate(m->cx, step->text, left, right, &outcome, &done) ||
        (!done && !call_simply(m->cx, step->text, left, &right, &outcome)))
        return false;
    *value = outcome;
    if (step->is_joined && !call_simply(m->cx, "logical_and", pop(m), &outcome, value))
        return false;
    if (!step->continues)
        return true;
    outcome = *value;
    *value = right;
    return push(m, outcome);
}

/* Takes the step's operands from the stack, and gives the value to push. */
static bool evaluate_step(struct machine *m, const struct step *step, struct value *value)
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
        return evaluate_call(m, step, value);
    case STEP_ATTRIBUTE:
        return index_attribute(m->cx, pop(m), step->text, value);
    case STEP_INDEX:
        return evaluate_list(m, step, &subscripts) &&
               index_value(m->cx, pop(m), subscripts.list, step->is_tuple, value);
    case STEP_UNARY:
        return call_simply(m->cx, step->text, pop(m), NULL, value);
    default:
        return evaluate_binary(m, step, value);
    }
}

/* There is at least one step. */
static bool evaluate_steps(struct machine *m, const struct step *steps, struct value *value)
{
    const struct step *step = steps;
    do {
        if (!evaluate_step(m, step, value) || (step->next && !push(m, *value)))
            return error_place(m->cx->err, step->place);
    } while ((step = step->next));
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
    if (sound && evaluate(&scope, &tree, result))
        return true;
    cx->err->has_place = false;
    return false;
}

bool evaluate(struct scope *scope, const struct tree *tree, struct value *result)
{
    struct machine m = {.scope = scope, .cx = scope->cx};
    m.cx->evaluate = evaluate_text;
    for (const struct statement *statement = tree->statements; statement;
         statement = statement->next)
        if (!evaluate_steps(&m, statement->steps, result) ||
            (statement->targets &&
             !bind_targets(&m, statement->targets, statement->unpacks, *result)))
            return error_place(m.cx->err, statement->place);
    return true;
}
