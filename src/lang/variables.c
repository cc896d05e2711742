/* Binding names and looking them up. A step remembers what it has found. */
#include "lang/variables.h"

#include <math.h>
#include <string.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "lang/modules.h"
#include "tensor/dtypes.h"
#include "value/loop.h"

static const struct field constants[] = {
    {"true", {VALUE_BOOL, .integer = 1}},
    {"True", {VALUE_BOOL, .integer = 1}},
    {"false", {VALUE_BOOL, .integer = 0}},
    {"False", {VALUE_BOOL, .integer = 0}},
    {"null", {.kind = VALUE_NONE}},
    {"None", {.kind = VALUE_NONE}},
    {"newaxis", {.kind = VALUE_NONE}},
    {"Ellipsis", {.kind = VALUE_ELLIPSIS}},
    {"pi", {VALUE_REAL, .number = {M_PI, 0}}},
    {"e", {VALUE_REAL, .number = {M_E, 0}}},
    {"inf", {VALUE_REAL, .number = {INFINITY, 0}}},
    {"nan", {VALUE_REAL, .number = {NAN, 0}}},
    {"bool", {VALUE_DTYPE, .dtype = DTYPE_BOOL, .is_builtin = true}},
    {"int", {VALUE_DTYPE, .dtype = DTYPE_I64, .is_builtin = true}},
    {"float", {VALUE_DTYPE, .dtype = DTYPE_F64, .is_builtin = true}},
    {"complex", {VALUE_DTYPE, .dtype = DTYPE_C128, .is_builtin = true}}};

struct unit *unit_parse(struct context *cx, struct program_text text, struct scope *scope)
{
    struct unit *unit =
        arena_copy(cx->arena, &(struct unit){text, .scope = scope}, sizeof *unit, cx->err);
    if (unit && !syntax_parse(cx->arena, text.text, text.length, &unit->tree, cx->err)) {
        cx->err->text = &unit->text;
        return NULL;
    }
    return unit;
}

static struct binding *find(const struct scope *scope, const char *name)
{
    return table_find(&scope->names, field_hash(name), field_matches, name);
}

/* Made if need be, or NULL with the error set. */
static struct binding *enter(struct context *cx, struct scope *scope, const char *name)
{
    struct binding *binding = find(scope, name), model = {{name, {VALUE_UNSET}}, scope->bindings};
    if (binding || !(binding = arena_copy(cx->arena, &model, sizeof model, cx->err)))
        return binding;
    return table_add(&scope->names, cx->arena, field_hash(name), binding, cx->err)
               ? scope->bindings = binding
               : NULL;
}

static void rebind(struct context *cx, struct binding *binding, const struct value *value)
{
    value_hold_at(cx, value, 1);
    value_hold_at(cx, &binding->field.value, -1);
    binding->field.value = *value;
}

bool scope_bind(struct context *cx, struct scope *scope, const char *name, struct value value)
{
    struct binding *binding = enter(cx, scope, name);
    if (!binding || !value_store(cx, &value))
        return false;
    rebind(cx, binding, &value);
    return true;
}

struct value scope_look_up(const struct scope *scope, const char *name)
{
    const struct binding *binding = find(scope, name);
    return binding ? binding->field.value : (struct value){VALUE_UNSET};
}

bool variable_find_binding(struct machine *m, const struct step *name)
{
    return (((struct step *)name)->binding = enter(m->cx, m->unit->scope, name->text)) != NULL;
}

static bool put_value(struct machine *m, const struct step *name, const struct value *value)
{
    struct frame *frame = m->frame;
    for (int hops = name->variable.hops; hops > 0; hops--)
        frame = frame->outer;
    if (name->variable.is_local)
        frame_set(m->cx, frame, name->variable.slot, *value);
    else if (name->binding || variable_find_binding(m, name))
        rebind(m->cx, name->binding, value);
    else
        return false;
    return true;
}

bool variable_set(struct machine *m, const struct step *name, const struct value *given)
{
    struct context *cx = m->cx;
    bool is_scalar =
        given->kind == VALUE_TENSOR && given->node->is_immediate && given->node->shape->rank == 0;
    if ((is_scalar || !value_may_hold(given)) && !given->why)
        return put_value(m, name, given);
    struct value value = *given;
    /* What made a truth would keep a long loop from freeing anything. */
    if (loop_is_long(cx))
        value.why = NULL;
    return value_store(cx, &value) && put_value(m, name, &value) &&
           (!m->unit->scope || loop_settle(cx, value));
}

bool constant_find(const char *name, struct value *value)
{
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(name, constants[i].key) == 0) {
            *value = constants[i].value;
            return true;
        }
    }
    *value = (struct value){.kind = VALUE_DTYPE};
    return dtype_from_name(name, &value->dtype);
}

bool value_of_entry(struct context *cx, struct entry *entry, enum call_manner manner,
                    struct value *value)
{
    struct callable callable = {entry->name.text, entry, manner};
    *value = (struct value){VALUE_FUNCTION,
                            .callable = arena_copy(cx->arena, &callable, sizeof callable, cx->err)};
    return value->callable != NULL;
}

/* Leaves the value unset if the library has no such function for the text that is running. */
static bool find_function(struct machine *m, const char *name, struct value *value)
{
    const struct scope *scope = m->unit->scope;
    bool is_numpy = scope && scope->has_all_numpy;
    struct entry *entry = NULL;
    *value = (struct value){VALUE_UNSET};
    if (scope && *name == '_')
        return true;
    if ((scope && scope->is_python && !is_numpy && !entry_find(m->cx, "python", name, &entry)) ||
        (!entry && !entry_find(m->cx, NULL, name, &entry)))
        return false;
    return !entry || value_of_entry(m->cx, entry, is_numpy ? MANNER_STRONG : MANNER_PLAIN, value);
}

static bool remember(struct machine *m, const struct step *name, const struct value *value)
{
    return (((struct step *)name)->function =
                arena_copy(m->cx->arena, value, sizeof *value, m->cx->err)) != NULL;
}

static void offer_bindings(struct spelling *spelling, const struct scope *scope)
{
    for (const struct binding *binding = scope ? scope->bindings : NULL; binding;
         binding = binding->next)
        if (binding->field.value.kind != VALUE_UNSET)
            spelling_offer(spelling, binding->field.key);
}

static bool refuse_name(const struct machine *m, const char *name)
{
    struct error *err = m->cx->err;
    struct spelling spelling = {.word = name};
    offer_bindings(&spelling, m->unit->scope);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        spelling_offer(&spelling, constants[i].key);
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++)
        spelling_offer(&spelling, dtype_name(dtype));
    error_set(err, "unknown name '%s'", name);
    if (strcmp(name, "inputs") == 0)
        return error_hint(err, "it lists the unnamed inputs, and none is given");
    if (strcmp(name, "torch") == 0)
        return error_hint(
            err, "write PyTorch's functions without the prefix; most have NumPy's meaning");
    error_hint(err, "give it a file with %s=PATH, or a value with --arg %s=JSON", name, name);
    return spelling_hint(&spelling, err);
}

bool variable_get_builtin(struct machine *m, const struct step *name, struct value *value)
{
    struct context *cx = m->cx;
    struct scope *scope = m->unit->scope;
    if (name->variable.is_local) {
        error_set(cx->err,
                  "'%s' has no value yet: this function binds it, so it is the function's own",
                  name->text);
        return error_hint(
            cx->err, "to change a name from outside, pass its value in and return the new one");
    }
    if (name->function) {
        *value = *(const struct value *)name->function;
        return true;
    }
    if (strcmp(name->text, "x") == 0 && scope == m->main && m->host->read_default)
        return m->host->read_default(m->host, value) && alias_attach(cx, value) &&
               scope_bind(cx, scope, "x", *value);
    if (strcmp(name->text, "__name__") == 0)
        *value = value_string(scope && scope->module ? scope->module : "__main__");
    else if (!constant_find(name->text, value) && !module_find_prefix(name->text, value) &&
             !find_function(m, name->text, value))
        return false;
    return value->kind == VALUE_UNSET ? refuse_name(m, name->text) : remember(m, name, value);
}

bool variable_get_callee(struct machine *m, const struct step *name, struct value *callee)
{
    const struct value *slot = variable_slot(m, name);
    bool is_own = slot && (slot->kind == VALUE_FUNCTION || slot->kind == VALUE_DTYPE);
    if (!slot || is_own || name->function) {
        *callee = is_own           ? *slot
                  : name->function ? *(const struct value *)name->function
                                   : (struct value){0};
        return slot != NULL;
    }
    if (!(constant_find(name->text, callee) && callee->kind == VALUE_DTYPE) &&
        !find_function(m, name->text, callee))
        return false;
    if (callee->kind != VALUE_UNSET)
        return remember(m, name, callee);
    if (slot->kind != VALUE_UNSET)
        return error_set(m->cx->err, "'%s' is %s, which cannot be called", name->text,
                         value_kind_name(*slot));
    struct spelling spelling = {.word = name->text};
    offer_bindings(&spelling, m->unit->scope);
    bool is_near =
        spelling.nearest && scope_look_up(m->unit->scope, spelling.nearest).kind == VALUE_FUNCTION;
    return function_refuse_name(name->text, m->cx->err) ||
           (is_near && spelling_hint(&spelling, m->cx->err));
}
