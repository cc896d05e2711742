/* Binding names and looking them up. */
#include "lang/scope.h"

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/function.h"
#include "tensor/dtypes.h"
#include "value/hold.h"

static const struct field constants[] = {{"true", {VALUE_BOOL, .integer = 1}},
                                         {"True", {VALUE_BOOL, .integer = 1}},
                                         {"false", {VALUE_BOOL, .integer = 0}},
                                         {"False", {VALUE_BOOL, .integer = 0}},
                                         {"null", {.kind = VALUE_NONE}},
                                         {"None", {.kind = VALUE_NONE}},
                                         {"newaxis", {.kind = VALUE_NONE}},
                                         {"pi", {VALUE_REAL, .number = {M_PI, 0}}},
                                         {"e", {VALUE_REAL, .number = {M_E, 0}}},
                                         {"inf", {VALUE_REAL, .number = {INFINITY, 0}}},
                                         {"nan", {VALUE_REAL, .number = {NAN, 0}}},
                                         {"int", {VALUE_DTYPE, .dtype = DTYPE_I64}},
                                         {"float", {VALUE_DTYPE, .dtype = DTYPE_F64}},
                                         {"complex", {VALUE_DTYPE, .dtype = DTYPE_C128}}};

static struct binding *find(const struct scope *scope, const char *name)
{
    return table_find(&scope->names, field_hash(name), field_matches, name);
}

struct binding *scope_entry(struct scope *scope, const char *name)
{
    struct context *cx = scope->cx;
    struct binding *binding = find(scope, name);
    if (binding)
        return binding;
    binding = arena_alloc(cx->arena, 1, sizeof *binding, cx->err);
    if (!binding || !table_add(&scope->names, cx->arena, field_hash(name), binding, cx->err))
        return NULL;
    *binding = (struct binding){.field.key = name, .next = scope->bindings};
    return scope->bindings = binding;
}

bool scope_bind(struct scope *scope, const char *name, struct value value)
{
    struct binding *binding = scope_entry(scope, name);
    if (!binding)
        return false;
    value_hold_stored(scope->cx, value, 1);
    value_hold(scope->cx, binding->field.value, -1);
    binding->field.value = value;
    return binding->is_bound = true;
}

static bool refuse_name(const struct scope *scope, const char *name)
{
    struct error *err = scope->cx->err;
    struct spelling spelling = {.word = name};
    for (const struct binding *binding = scope->bindings; binding; binding = binding->next)
        if (binding->is_bound)
            spelling_offer(&spelling, binding->field.key);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        spelling_offer(&spelling, constants[i].key);
    for (enum dtype dtype = 0; dtype < DTYPE_COUNT; dtype++)
        spelling_offer(&spelling, dtype_name(dtype));
    const struct function *function;
    const struct function_group *group;
    bool callable = function_find(name, &function, &group, err);
    error_set(err, "unknown name '%s'", name);
    if (callable)
        return error_hint(err, "to call the function, write %s(%s)", name, function->parameters);
    if (strcmp(name, "inputs") == 0)
        return error_hint(err, "it lists the unnamed inputs, and none is given");
    error_hint(err, "give it a file with %s=PATH, or a value with --arg %s=JSON", name, name);
    return spelling_hint(&spelling, err);
}

bool scope_look_up(struct scope *scope, const char *name, struct value *value)
{
    struct binding *binding = find(scope, name);
    if (binding && binding->is_bound) {
        *value = binding->field.value;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(name, constants[i].key) == 0) {
            *value = constants[i].value;
            return true;
        }
    }
    *value = (struct value){.kind = VALUE_DTYPE};
    if (dtype_from_name(name, &value->dtype))
        return true;
    if (strcmp(name, "x") == 0 && scope->read_default)
        return scope->read_default(scope->context, value) && scope_bind(scope, name, *value);
    return refuse_name(scope, name);
}

void scope_restore(struct scope *scope, const struct binding *hidden)
{
    struct binding *binding = find(scope, hidden->field.key);
    value_hold(scope->cx, binding->field.value, -1);
    *binding = (struct binding){hidden->field, hidden->is_bound, binding->next};
}

void scope_close(struct scope *scope, struct value result, size_t first)
{
    value_hold_stored(scope->cx, result, 1);
    for (struct binding *binding = scope->bindings; binding; binding = binding->next)
        scope_restore(scope, &(struct binding){.field.key = binding->field.key});
    value_collect(scope->cx, first);
    value_hold(scope->cx, result, -1);
}
