/* Running the steps of expressions. */
#include "lang/machine.h"

#include "base/sizes.h"
#include "lang/calls.h"
#include "lang/comprehension.h"
#include "lang/index.h"
#include "lang/operators.h"
#include "lang/variables.h"
#include "value/format.h"
#include "value/iterator.h"
#include "value/loop.h"

static bool push_literal(struct machine *m, const struct literal *literal)
{
    static const struct value zero = {VALUE_INTEGER};
    if (!machine_push_copy(m, &zero))
        return false;
    struct value *top = machine_top(m);
    if (literal->kind == LITERAL_INTEGER) {
        top->integer = literal->integer;
    } else {
        top->kind = literal->kind == LITERAL_REAL ? VALUE_REAL : VALUE_COMPLEX;
        *(literal->kind == LITERAL_REAL ? &top->number.re : &top->number.im) = literal->real;
    }
    return true;
}

static bool push_name(struct machine *m, const struct step *name)
{
    const struct value *slot = variable_slot(m, name);
    struct value value;
    if (slot && slot->kind != VALUE_UNSET && !alias_has_missed_writes(slot->alias))
        return machine_push_copy(m, slot);
    return slot && variable_get(m, name, &value) && machine_push(m, value);
}

bool machine_spread(struct machine *m, struct value items)
{
    const struct list *list;
    if (!list_from(m->cx, items, &list) || !graph_spend(m->cx->graph, (size_t)list->count))
        return false;
    for (int64_t i = 0; i < list->count; i++) {
        struct value item;
        if (!list_item(m->cx, list, i, &item) || !machine_push(m, item))
            return false;
    }
    return true;
}

static bool evaluate_item(struct machine *m, const struct item *item)
{
    if (!evaluate(m, item->steps))
        return false;
    if (!item->stars)
        return true;
    struct value items = *machine_top(m);
    value_hold(m->cx, items, 1);
    machine_pop(m);
    bool spread = machine_spread(m, items);
    value_hold(m->cx, items, -1);
    return spread || machine_place(m, item->place);
}

bool evaluate_items(struct machine *m, const struct item *items)
{
    for (; items; items = items->next)
        if (!evaluate_item(m, items))
            return false;
    return true;
}

/* The list is on the stack while its items come and go above it. */
static bool evaluate_list(struct machine *m, const struct step *step, struct value *value)
{
    struct list *list = list_create(m->cx, step->count, value);
    if (!list || !machine_push(m, *value))
        return false;
    list->is_plain = step->is_plain && !machine_is_script(m);
    list->is_tuple = step->is_tuple;
    size_t depth = m->depth;
    for (const struct item *item = step->items; item; item = item->next, machine_unwind(m, depth)) {
        if (!evaluate_item(m, item))
            return false;
        for (size_t i = depth; i < m->depth; i++)
            if (!list_append(m->cx, list, m->stack[i]))
                return false;
    }
    return true;
}

/* In the calculator a bare key is its own text, unless it could be meant as a name. */
static bool evaluate_key(struct machine *m, const struct item *item, const char **key)
{
    if (!item->name || machine_is_python(m))
        return evaluate(m, item->key) && index_read_key(m, *machine_top(m), key);
    const struct value *slot = variable_slot(m, item->key);
    *key = item->name;
    if (!slot || slot->kind != VALUE_STRING)
        return slot != NULL;
    error_set(m->cx->err, "this key could be the text \"%s\" or the string that %s names", *key,
              *key);
    return error_hint(m->cx->err, "write \"%s\": for the first, or (%s): for the second", *key,
                      *key);
}

static bool add_fields(struct machine *m, struct record *record, struct value other)
{
    if (other.kind != VALUE_RECORD)
        return value_refuse(m->cx, other, "a record after **");
    if (record->count == 0) {
        record->is_table = other.record->is_table;
        record->has_index = other.record->has_index;
    }
    record->metadata = record->metadata ? record->metadata : other.record->metadata;
    for (size_t i = 0; i < other.record->count; i++)
        if (!record_put(m->cx, record, other.record->fields[i].key, other.record->fields[i].value))
            return false;
    return true;
}

/* A key that is written twice is an error in the calculator, unless ** brought one of the two. */
static bool evaluate_record(struct machine *m, const struct step *step, struct value *value)
{
    struct record *record = record_create(m->cx, step->count, value);
    if (!record || !machine_push(m, *value))
        return false;
    size_t depth = m->depth;
    for (const struct item *item = step->items; item; item = item->next, machine_unwind(m, depth)) {
        const char *key = NULL;
        if ((!item->stars && !evaluate_key(m, item, &key)) || !evaluate(m, item->steps) ||
            !(item->stars ? add_fields(m, record, *machine_top(m))
                          : (step->has_stars || machine_is_python(m) ? record_put : record_add)(
                                m->cx, record, key, *machine_top(m))))
            return machine_place(m, item->place);
    }
    return true;
}

static bool evaluate_slice(struct machine *m, const struct step *step, struct value *value)
{
    struct value *parts = arena_alloc(m->cx->arena, step->count, sizeof *parts, m->cx->err);
    for (size_t i = 0; parts && i < step->count; i++) {
        if (step->items[i].steps && !evaluate(m, step->items[i].steps))
            return false;
        parts[i] = step->items[i].steps ? *machine_top(m) : parts[i];
    }
    *value = (struct value){VALUE_SLICE, .slice = parts};
    return parts != NULL;
}

static bool evaluate_format(struct machine *m, const struct step *step, struct value *value)
{
    struct text_builder text = {m->cx};
    size_t depth = m->depth;
    for (const struct item *item = step->items; item; item = item->next, machine_unwind(m, depth)) {
        if (!evaluate(m, item->steps) || (item->key && !evaluate(m, item->key)))
            return false;
        struct value part = m->stack[depth];
        if (item->conversion && !text_of(m->cx, part, item->conversion == 'r', &part))
            return machine_place(m, item->place);
        format_add(&text, part, item->key ? machine_top(m)->string : "");
        if (text.has_failed)
            return machine_place(m, item->place);
    }
    return text_finish(&text, value);
}

bool evaluate_condition(struct machine *m, const struct step *steps, bool *truth)
{
    if (!evaluate(m, steps))
        return false;
    const struct value *top = machine_top(m);
    if (top->kind == VALUE_BOOL)
        *truth = top->integer != 0;
    else if (!read_condition(m->cx, *top, truth))
        return machine_place(m, steps->place);
    machine_pop(m);
    return true;
}

static bool evaluate_choice(struct machine *m, const struct step *step, struct value *value)
{
    const struct item *item = step->items;
    for (bool truth; item->next; item = item->next->next) {
        if (!evaluate_condition(m, item->next->steps, &truth))
            return false;
        if (truth)
            break;
    }
    if (!evaluate(m, item->steps))
        return false;
    *value = *machine_top(m);
    return true;
}

static bool evaluate_index(struct machine *m, const struct step *step, struct value *value)
{
    size_t depth = m->depth;
    return evaluate_items(m, step->items) &&
           index_value(
               m, m->stack[depth - 1],
               &(struct subscripts){m->stack + depth, (int64_t)(m->depth - depth), step->is_tuple},
               value);
}

/* Gives the value that takes the place of the step's operands. */
static bool evaluate_step(struct machine *m, const struct step *step, struct value *value)
{
    struct value operand = step->kind >= STEP_METHOD ? *machine_top(m) : (struct value){0};
    switch (step->kind) {
    case STEP_STRING:
        *value = value_string(step->text);
        return true;
    case STEP_ELLIPSIS:
        *value = (struct value){.kind = VALUE_ELLIPSIS};
        return true;
    case STEP_LIST:
        return evaluate_list(m, step, value);
    case STEP_RECORD:
        return evaluate_record(m, step, value);
    case STEP_SLICE:
        return evaluate_slice(m, step, value);
    case STEP_FORMAT:
        return evaluate_format(m, step, value);
    case STEP_CHOICE:
        return evaluate_choice(m, step, value);
    case STEP_COMPREHENSION:
        return evaluate_comprehension(m, step->comprehension, value);
    case STEP_FUNCTION:
        return evaluate_function(m, step->definition, value);
    case STEP_ATTRIBUTE:
        return index_attribute(m, operand, step->text, value);
    case STEP_INDEX:
        return evaluate_index(m, step, value);
    case STEP_UNARY:
        return operate_unary(m, step, &operand, value);
    default:
        return evaluate_call(m, step, value);
    }
}

/* In a chain of comparisons, the truth so far comes before the operands, and a comparison that
 * continues leaves its right operand for the next. */
static bool evaluate_binary(struct machine *m, const struct step *step)
{
    size_t depth = m->depth - 2 - step->is_joined;
    struct value value, *right = machine_top(m);
    if (!step->is_joined && !step->continues && operate_in_place(m, step, right - 1, right)) {
        m->depth--;
        return true;
    }
    if (!operate_binary(m, step, right - 1, right, &value))
        return false;
    if (step->is_joined && value.kind == VALUE_BOOL && m->stack[depth].kind == VALUE_BOOL &&
        !m->cx->is_check)
        value.integer &= m->stack[depth].integer;
    else if (step->is_joined && !call_simply(m->cx, "logical_and", m->stack[depth], &value, &value))
        return false;
    loop_compute_small(m->cx, &value);
    if (!step->continues)
        return machine_replace(m, depth, &value);
    struct value kept = m->stack[--m->depth];
    machine_replace(m, depth, &value);
    m->stack[m->depth++] = kept;
    return true;
}

static bool evaluate_other(struct machine *m, const struct step *step)
{
    struct value value;
    size_t depth = m->depth - (step->kind >= STEP_METHOD);
    if (!machine_check_stack(m) || !evaluate_step(m, step, &value))
        return false;
    loop_compute_small(m->cx, &value);
    return machine_replace(m, depth, &value);
}

bool evaluate(struct machine *m, const struct step *steps)
{
    for (const struct step *step = steps; step; step = step->next) {
        bool sound, decides = false;
        if (step->kind == STEP_NAME)
            sound = push_name(m, step);
        else if (step->kind == STEP_NUMBER)
            sound = push_literal(m, &step->literal);
        else if (step->kind == STEP_BINARY)
            sound = evaluate_binary(m, step);
        else if (step->kind == STEP_SHORTCUT)
            sound = operate_decides(m, step->partner, machine_top(m), &decides);
        else
            sound = evaluate_other(m, step);
        if (!sound)
            return machine_place(m, step->place);
        step = decides ? step->partner : step;
    }
    return true;
}
