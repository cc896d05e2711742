/* Running the functions of programs and of the library. */
#include "lang/calls.h"

#include <string.h>

#include "base/spelling.h"
#include "lang/variables.h"
#include "value/loop.h"

bool evaluate_function(struct machine *m, const struct definition *definition, struct value *value)
{
    struct callable callable = {definition->name, .definition = definition, .unit = m->unit,
                                .frame = m->frame};
    struct list *defaults = NULL;
    for (const struct item *each = definition->parameters; each; each = each->next)
        if (each->steps &&
            !((defaults || (defaults = list_create(m->cx, 0, &callable.defaults))) &&
              evaluate(m, each->steps) && list_append(m->cx, defaults, *machine_top(m))))
            return false;
    *value = (struct value){VALUE_FUNCTION, .callable = arena_copy(m->cx->arena, &callable,
                                                                   sizeof callable, m->cx->err)};
    return value->callable != NULL;
}

/* Leaves the result on the stack. */
static bool run_body(struct machine *m, const struct unit *unit,
                     const struct definition *definition, struct frame *frame)
{
    const struct unit *outer_unit = m->unit;
    struct frame *outer_frame = m->frame;
    for (int i = 0; i < definition->parameter_count; i++)
        if ((value_may_hold(&frame->slots[i]) || frame->slots[i].why) &&
            !value_store(m->cx, &frame->slots[i]))
            return false;
    m->unit = unit;
    m->frame = frame;
    holder_change(m->cx, &frame->holder, 1);
    enum flow flow = machine_check_stack(m) ? execute_block(m, definition->body) : FLOW_FAILED;
    holder_change(m->cx, &frame->holder, -1);
    m->unit = outer_unit;
    m->frame = outer_frame;
    return flow == FLOW_RETURN ||
           (flow != FLOW_FAILED && machine_push(m, (struct value){VALUE_NONE}));
}

bool call_definition(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct machine *m = (struct machine *)cx->interpreter;
    const char *text = call->function->definition;
    if (!call->entry->unit &&
        !(call->entry->unit = unit_parse(
              cx, (struct program_text){text, strlen(text), call->entry->name.text}, NULL)))
        return false;
    const struct definition *definition = call->entry->unit->tree.statements->steps->definition;
    struct frame *frame = frame_create(cx, NULL, definition->slot_count);
    if (!frame)
        return false;
    memcpy(frame->slots, call->arguments, (size_t)call->count * sizeof *frame->slots);
    size_t depth = m->depth;
    bool ran = run_body(m, call->entry->unit, definition, frame);
    if (ran)
        *result = *machine_top(m);
    if (call->entry->traits & TRAIT_UPDATES)
        call->arguments[0] = frame->slots[0];
    machine_unwind(m, depth);
    return ran;
}

/* The parameter with that many stars, and its slot; or -1. */
static int find_gatherer(const struct definition *definition, int stars)
{
    int slot = 0;
    for (const struct item *each = definition->parameters; each; each = each->next, slot++)
        if (each->stars == stars)
            return slot;
    return -1;
}

static bool bind_positions(struct context *cx, const struct definition *definition,
                           const struct argument *arguments, size_t count, struct frame *frame)
{
    size_t most = (size_t)definition->positional_count;
    int gatherer = definition->parameter_count > definition->positional_count
                       ? find_gatherer(definition, 1)
                       : -1;
    if (count > most && gatherer < 0)
        return error_set(cx->err, "%s takes at most %zu argument%s by position, not %zu",
                         definition->name, most, most == 1 ? "" : "s", count);
    struct list *rest =
        gatherer < 0 ? NULL
                     : list_create(cx, count > most ? count - most : 0, &frame->slots[gatherer]);
    if (gatherer >= 0 && !rest)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i < most)
            frame->slots[i] = arguments[i].value;
        else if (!list_append(cx, rest, arguments[i].value))
            return false;
    }
    if (rest)
        rest->is_tuple = true;
    return true;
}

static bool bind_keyword(struct context *cx, const struct definition *definition,
                         const struct argument *argument, struct frame *frame,
                         struct record *others)
{
    struct spelling spelling = {.word = argument->keyword};
    struct value *slot = frame->slots;
    if (!argument->keyword)
        return error_set(cx->err, "an argument without a keyword follows one with a keyword");
    for (const struct item *each = definition->parameters; each; each = each->next, slot++) {
        if (each->stars || strcmp(each->name, argument->keyword) != 0)
            continue;
        if (slot->kind != VALUE_UNSET)
            return error_set(cx->err, "%s is given '%s' twice", definition->name, each->name);
        *slot = argument->value;
        return true;
    }
    if (others)
        return record_add(cx, others, argument->keyword, argument->value);
    for (const struct item *each = definition->parameters; each; each = each->next)
        spelling_offer(&spelling, each->name);
    return error_set(cx->err, "%s has no parameter '%s'", definition->name, argument->keyword) ||
           spelling_hint(&spelling, cx->err);
}

static bool bind(struct context *cx, const struct callable *callable,
                 const struct argument *arguments, size_t count, struct frame *frame)
{
    const struct definition *definition = callable->definition;
    size_t positional = 0;
    while (positional < count && !arguments[positional].keyword)
        positional++;
    int gatherer = definition->parameter_count > definition->positional_count
                       ? find_gatherer(definition, 2)
                       : -1;
    struct record *others = gatherer < 0 ? NULL : record_create(cx, 0, &frame->slots[gatherer]);
    if ((gatherer >= 0 && !others) || !bind_positions(cx, definition, arguments, positional, frame))
        return false;
    for (size_t i = positional; i < count; i++)
        if (!bind_keyword(cx, definition, &arguments[i], frame, others))
            return false;
    struct value *slot = frame->slots;
    int64_t defaults = 0;
    for (const struct item *each = definition->parameters; each;
         defaults += each->steps != NULL, each = each->next, slot++) {
        if (slot->kind == VALUE_UNSET && !each->steps)
            return error_set(cx->err, "%s needs the argument '%s'", definition->name, each->name);
        if (slot->kind == VALUE_UNSET)
            *slot = callable->defaults.list->items[defaults];
    }
    return true;
}

bool call_closure(struct machine *m, const struct callable *callable,
                  const struct argument *arguments, size_t count, struct value *result)
{
    struct context *cx = m->cx;
    if (m->call_depth == SYNTAX_DEPTH_MAX) {
        error_set(cx->err, "calls nest deeper than the limit of %d", SYNTAX_DEPTH_MAX);
        return error_hint(cx->err, "check that the recursion ends, or write a loop");
    }
    struct generation generation = generation_begin(cx);
    struct frame *frame = frame_create(cx, callable->frame, callable->definition->slot_count);
    if (!frame || !bind(cx, callable, arguments, count, frame))
        return false;

    struct activation activation = {{callable->name, m->last_call.text, m->last_call.place},
                                    m->activation};
    m->activation = callable->unit->scope ? &activation : m->activation;
    m->call_depth++;
    bool ran = run_body(m, callable->unit, callable->definition, frame);
    m->call_depth--;
    m->activation = activation.outer;
    m->last_call = activation.call;
    if (!ran)
        return false;

    /* What made a truth is kept only for a check, and then nothing is freed. */
    struct value *top = machine_top(m);
    top->why = loop_is_long(cx) ? NULL : top->why;
    if ((top->why && !value_store(cx, top)) || !loop_end_round(cx, &generation))
        return false;
    *result = *machine_top(m);
    return true;
}
