/* Running statements. */
#include "lang/machine.h"

#include <string.h>

#include "lang/assign.h"
#include "lang/modules.h"
#include "lang/variables.h"
#include "value/iterator.h"
#include "value/loop.h"
#include "value/number.h"
#include "value/text.h"

enum { FAILURES_MAX = 20 }; /* false asserts that are reported */

static enum flow flow_of(bool sound)
{
    return sound ? FLOW_ON : FLOW_FAILED;
}

static bool execute_expression(struct machine *m, const struct statement *statement)
{
    if (!evaluate(m, statement->steps))
        return false;
    machine_pop(m);
    if (m->yield != YIELD_VALUE || !m->unit->scope)
        return true;
    error_set(m->cx->err,
              "the value of this statement is thrown away: only the last is the result");
    return error_hint(m->cx->err, "bind it to a name, as in x = f(x), or to _ if it is not needed; "
                                  "for several results or checks, write a list, as in [a, b]");
}

/* Leaves the value on the stack. Several targets share one object. */
static bool execute_assignment(struct machine *m, const struct statement *statement)
{
    if (!evaluate(m, statement->steps) ||
        (statement->items->next && !alias_attach(m->cx, machine_top(m))))
        return false;
    for (const struct item *target = statement->items; target; target = target->next)
        if (!assign_top(m, target->steps))
            return false;
    return true;
}

static enum flow execute_if(struct machine *m, const struct statement *statement)
{
    for (bool truth;; statement = statement->otherwise) {
        if (!evaluate_condition(m, statement->steps, &truth))
            return FLOW_FAILED;
        const struct statement *block = truth ? statement->body : statement->otherwise;
        if (truth || !block || block->kind != STATEMENT_IF || block->next)
            return execute_block(m, block);
    }
}

/* After a false assert, a `while` may have lost what would end it. */
static bool begin_round(struct machine *m, const struct statement *loop, struct iterator *iterator,
                        bool *goes_on)
{
    struct value item;
    if (!iterator)
        return (m->failures == 0 || error_set(m->cx->err, "an assert has failed")) &&
               evaluate_condition(m, loop->steps, goes_on);
    if (!iterator_next(m->cx, iterator, &item))
        return false;
    if (!(*goes_on = item.kind != VALUE_UNSET))
        return true;
    if (!machine_push_copy(m, &item) || !assign_top(m, loop->items->steps))
        return false;
    machine_pop(m);
    return true;
}

static enum flow run_rounds(struct machine *m, const struct statement *loop,
                            struct iterator *iterator)
{
    struct generation generation = generation_begin(m->cx);
    for (bool goes_on; begin_round(m, loop, iterator, &goes_on);) {
        enum flow flow = goes_on ? execute_block(m, loop->body) : FLOW_ON;
        if (!goes_on || (flow != FLOW_ON && flow != FLOW_CONTINUE))
            return flow;
        if (!loop_end_round(m->cx, &generation))
            break;
    }
    return FLOW_FAILED;
}

static enum flow execute_loop(struct machine *m, const struct statement *loop)
{
    size_t depth = m->depth;
    struct value items = {0};
    if (loop->kind == STATEMENT_FOR &&
        !(evaluate(m, loop->steps) && iterator_of(m->cx, *machine_top(m), &items) &&
          machine_replace(m, depth, &items)))
        return FLOW_FAILED;
    uint64_t outer_start = m->cx->loop_start;
    m->cx->loop_start = ++m->cx->serial;
    enum flow flow = run_rounds(m, loop, loop->kind == STATEMENT_FOR ? items.iterator : NULL);
    m->cx->loop_start = outer_start;
    if (flow == FLOW_RETURN)
        return machine_replace(m, depth, machine_top(m)) ? flow : FLOW_FAILED;
    machine_unwind(m, depth);
    return flow == FLOW_ON ? execute_block(m, loop->otherwise) : flow_of(flow == FLOW_BREAK);
}

/* Gives "" for no item. */
static bool evaluate_text(struct machine *m, const struct item *item, const char **text)
{
    struct value string = value_string("");
    bool sound =
        !item || (evaluate(m, item->steps) && text_of(m->cx, *machine_top(m), false, &string));
    *text = string.string;
    return sound;
}

/* One truth is quick to find. Python's asserts also take the truth of any other value. */
static bool check_truth(struct machine *m, struct value truth, bool *holds)
{
    bool is_one =
        truth.kind == VALUE_BOOL ||
        (truth.kind == VALUE_TENSOR && truth.node->count == 1 && truth.node->dtype == DTYPE_BOOL);
    bool is_object = !is_one && truth.kind != VALUE_RAGGED &&
                     (truth.kind != VALUE_TENSOR || truth.node->count == 1);
    bool is_python = is_object && (machine_is_python(m) || truth.kind == VALUE_STRING);
    if ((is_one || is_python) && !read_condition(m->cx, truth, holds))
        return false;
    return is_python || (is_one && (*holds || !truth.why)) ||
           (alias_check_all(m->cx, truth) && alias_allow_effect(m->cx, 0) &&
            m->host->check(m->host, truth, holds));
}

static bool execute_assert(struct machine *m, const struct statement *statement)
{
    struct context *cx = m->cx;
    bool was_check = cx->is_check, holds = false;
    size_t depth = m->depth, first_collectable = cx->first_collectable;
    const char *why;
    cx->is_check = true;
    bool sound = evaluate(m, statement->steps) && check_truth(m, *machine_top(m), &holds);
    cx->is_check = was_check;
    cx->first_collectable = was_check ? cx->first_collectable : first_collectable;
    m->checks += m->checks < INT32_MAX;
    if (!sound ||
        (!holds && !(alias_allow_effect(cx, 0) && evaluate_text(m, statement->items, &why))))
        return false;
    machine_unwind(m, depth);
    if (holds)
        return true;
    error_set(cx->err, "assertion failed%s%s", *why ? ": " : "", why);
    machine_place(m, statement->place);
    m->host->report_failure(m->host, cx->err);
    return ++m->failures < FAILURES_MAX;
}

static bool execute_raise(struct machine *m, const struct statement *statement)
{
    const char *why, *hint;
    if (!evaluate_text(m, statement->items, &why) ||
        !evaluate_text(m, statement->items ? statement->items->next : NULL, &hint))
        return false;
    if (m->unit->scope)
        error_set(m->cx->err, "%s%s%s", statement->text, *why ? ": " : "", why);
    else
        error_set(m->cx->err, "%s", why);
    return error_hint(m->cx->err, "%s", hint);
}

static bool execute_deletes(struct machine *m, const struct item *target)
{
    while (target && assign_delete(m, target->steps))
        target = target->next;
    return !target;
}

static bool execute_imports(struct machine *m, const struct statement *import)
{
    while (import && (module_import(m, import) || machine_place(m, import->place)))
        import = import->otherwise;
    return !import;
}

static enum flow execute(struct machine *m, const struct statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_EXPRESSION:
        return flow_of(execute_expression(m, statement));
    case STATEMENT_ASSIGN:
    case STATEMENT_DEFINE:
        if (!execute_assignment(m, statement))
            return FLOW_FAILED;
        machine_pop(m);
        return FLOW_ON;
    case STATEMENT_AUGMENT:
        return flow_of(assign_augmented(m, statement));
    case STATEMENT_DELETE:
        return flow_of(execute_deletes(m, statement->items));
    case STATEMENT_IF:
        return execute_if(m, statement);
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
        return execute_loop(m, statement);
    case STATEMENT_BREAK:
        return FLOW_BREAK;
    case STATEMENT_CONTINUE:
        return FLOW_CONTINUE;
    case STATEMENT_RETURN:
        return (statement->steps ? evaluate(m, statement->steps)
                                 : machine_push(m, (struct value){VALUE_NONE}))
                   ? FLOW_RETURN
                   : FLOW_FAILED;
    case STATEMENT_ASSERT:
        return flow_of(execute_assert(m, statement));
    case STATEMENT_RAISE:
        return flow_of(execute_raise(m, statement));
    case STATEMENT_IMPORT:
        return flow_of(execute_imports(m, statement));
    default:
        return FLOW_ON;
    }
}

enum flow execute_block(struct machine *m, const struct statement *block)
{
    for (; block; block = block->next) {
        enum flow flow = execute(m, block);
        if (flow == FLOW_FAILED)
            machine_place(m, block->place);
        if (flow != FLOW_ON)
            return flow;
    }
    return FLOW_ON;
}

/* An assignment gives what it assigns, and an update all of what it has changed. */
static bool execute_last(struct machine *m, const struct statement *last, struct ending *ending)
{
    struct value *value = &ending->value;
    bool has_target = last->kind == STATEMENT_ASSIGN || last->kind == STATEMENT_AUGMENT ||
                      last->kind == STATEMENT_DELETE;
    const struct step *target = has_target ? last->items->steps : NULL;
    enum step_kind kind =
        last->kind == STATEMENT_EXPRESSION ? syntax_last_step(last->steps)->kind : STEP_NAME;
    if (last->kind == STATEMENT_EXPRESSION || (last->kind == STATEMENT_ASSIGN && !target->next)) {
        if (!(has_target ? execute_assignment(m, last) : evaluate(m, last->steps)))
            return false;
        bool is_call = kind == STEP_CALL || kind == STEP_METHOD || kind == STEP_APPLY;
        if (!(is_call && m->yield == YIELD_NOTHING) &&
            !(has_target && machine_top(m)->kind == VALUE_FUNCTION))
            *value = *machine_top(m);
    } else if (execute(m, last) == FLOW_FAILED ||
               (has_target && (target->next || last->kind != STATEMENT_DELETE) &&
                !variable_get(m, target, value))) {
        return false;
    }
    ending->is_bound = has_target;
    return (value->kind != VALUE_ITERATOR || has_target || iterator_drain(m->cx, *value, value)) &&
           alias_check_all(m->cx, *value);
}

bool execute_unit(struct machine *m, const struct unit *unit, struct ending *ending)
{
    struct context *cx = m->cx;
    const struct unit *outer_unit = m->unit;
    struct frame *outer_frame = m->frame;
    struct generation generation = generation_begin(cx);
    size_t depth = m->depth;
    bool sound = true;
    m->unit = unit;
    m->frame = NULL;
    unit->scope->is_python |= unit->tree.imports_numpy;
    if (ending)
        *ending = (struct ending){{VALUE_UNSET}};
    for (const struct statement *each = unit->tree.statements; sound && each; each = each->next) {
        cx->rounds = m->host->round;
        sound = (generation_collect(cx, &generation) &&
                 (ending && !each->next ? execute_last(m, each, ending)
                                        : execute(m, each) != FLOW_FAILED)) ||
                machine_place(m, each->place);
        machine_unwind(m, depth);
    }
    m->unit = outer_unit;
    m->frame = outer_frame;
    return sound;
}
