/* Finding what a call calls, gathering its arguments, and storing what it has updated. */
#include "lang/calls.h"

#include <math.h>
#include <string.h>

#include "base/spelling.h"
#include "lang/assign.h"
#include "lang/index.h"
#include "lang/modules.h"
#include "lang/variables.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/loop.h"
#include "value/number.h"

enum { FEW_ARGUMENTS = 4 };

/* Their values are on the stack too. */
struct arguments {
    struct argument *all, few[FEW_ARGUMENTS];
    size_t count, capacity;
    bool is_method;
};

static bool add_argument(struct context *cx, struct arguments *arguments, const char *keyword,
                         const struct value *value)
{
    if (arguments->count == arguments->capacity) {
        struct argument *all =
            arena_alloc(cx->arena, arguments->capacity *= 2, sizeof *all, cx->err);
        if (!all)
            return false;
        arguments->all = memcpy(all, arguments->all, arguments->count * sizeof *all);
    }
    arguments->all[arguments->count++] = (struct argument){keyword, *value};
    return true;
}

/* The top value is what came after the stars. */
static bool add_spread(struct machine *m, int stars, struct arguments *arguments)
{
    struct value value = *machine_top(m);
    size_t first = m->depth;
    if (stars == 2 && value.kind != VALUE_RECORD)
        return value_refuse(m->cx, value, "a record after **");
    for (size_t i = 0; stars == 2 && i < value.record->count; i++)
        if (!machine_push(m, value.record->fields[i].value))
            return false;
    if (stars == 1 && !machine_spread(m, value))
        return false;
    for (size_t i = first; i < m->depth; i++)
        if (!add_argument(m->cx, arguments, stars == 2 ? value.record->fields[i - first].key : NULL,
                          &m->stack[i]))
            return false;
    return true;
}

static bool evaluate_arguments(struct machine *m, const struct item *item,
                               struct arguments *arguments)
{
    for (; item; item = item->next)
        if (!evaluate(m, item->steps) ||
            !(item->stars ? add_spread(m, item->stars, arguments)
                          : add_argument(m->cx, arguments, item->name, machine_top(m))))
            return machine_place(m, item->place);
    return true;
}

static const char *method_prefix(struct value receiver)
{
    return receiver.kind == VALUE_STRING || receiver.kind == VALUE_TEXT ? "str"
           : value_is_groups(receiver)                                  ? "groups"
           : receiver.kind == VALUE_RECORD                              ? "dict"
           : receiver.kind == VALUE_LIST                                ? "list"
                                                                        : "tensor";
}

/* The methods that Python has and the calculator gives another meaning come first in Python alone.
 * After the library's functions come the program's. */
static bool find_method(struct machine *m, const struct step *step, struct value receiver,
                        struct value *callee)
{
    struct context *cx = m->cx;
    const char *kind = method_prefix(receiver);
    const char *prefixes[] = {receiver.kind == VALUE_LIST ? "python.list" : "python.tensor", kind,
                              "tensor", NULL};
    bool is_python =
        machine_is_python(m) && (receiver.kind == VALUE_LIST || receiver.kind == VALUE_TENSOR);
    struct entry *entry = NULL;
    for (size_t i = !is_python;
         !entry && *step->text != '_' && i < sizeof prefixes / sizeof *prefixes; i++)
        if (!entry_find(cx, prefixes[i], step->text, &entry))
            return false;
    if (entry)
        return value_of_entry(cx, entry, MANNER_PLAIN, callee);
    const struct value *slot = variable_slot(m, step);
    *callee = slot ? *slot : (struct value){0};
    return slot && (slot->kind == VALUE_FUNCTION || function_refuse_name(step->text, cx->err));
}

/* A member of a module, a field that is a function and the like are called without their owner. The
 * step remembers what it found in the library, and for which kind of receiver. */
static bool find_member(struct machine *m, const struct step *step, struct value receiver,
                        struct value *callee, bool *is_method)
{
    const struct field *field =
        receiver.kind == VALUE_RECORD ? record_find(receiver.record, step->text) : NULL;
    const void *owner = receiver.kind == VALUE_MODULE   ? (const void *)receiver.module
                        : receiver.kind == VALUE_TENSOR ? (const void *)m
                                                        : method_prefix(receiver);
    *is_method = receiver.kind != VALUE_MODULE && receiver.kind != VALUE_FUNCTION &&
                 !(field && field->value.kind == VALUE_FUNCTION);
    bool is_fixed = *is_method || (receiver.kind == VALUE_MODULE && !receiver.module->scope);
    if (is_fixed && step->found_in == owner) {
        *callee = *(const struct value *)step->function;
        return true;
    }
    if (!(*is_method ? find_method(m, step, receiver, callee)
                     : index_attribute(m, receiver, step->text, callee)))
        return false;
    if (!is_fixed || (callee->kind == VALUE_FUNCTION && !callee->callable->entry))
        return true;
    struct step *memory = (struct step *)step;
    memory->function = arena_copy(m->cx->arena, callee, sizeof *callee, m->cx->err);
    memory->found_in = memory->function ? owner : NULL;
    return memory->function != NULL;
}

/* A dtype casts, but for Python's own, which convert. In the calculator `bool` is a cast too. */
static struct entry *entry_of_dtype(struct machine *m, struct value dtype,
                                    const struct arguments *arguments)
{
    bool is_truth = machine_is_python(m) ||
                    (arguments->count == 1 && arguments->all->value.kind == VALUE_STRING);
    return entry_require(m->cx, !dtype.is_builtin            ? dtype_name(dtype.dtype)
                                : dtype.dtype == DTYPE_I64   ? "int"
                                : dtype.dtype == DTYPE_F64   ? "float"
                                : dtype.dtype == DTYPE_C128  ? "complex"
                                : is_truth && m->unit->scope ? "python.bool"
                                                             : "bool");
}

static bool take_floats(struct context *cx, const struct callable *callable,
                        struct arguments *arguments)
{
    for (struct argument *each = arguments->all; each < arguments->all + arguments->count; each++) {
        struct value *x = &each->value;
        if (x->kind != VALUE_REAL &&
            !read_number(cx, *x, "the argument of a function of math", "a number", x))
            return error_hint(cx->err, "for a tensor, write %s(x) without the prefix",
                              callable->name);
        if (x->kind <= VALUE_INTEGER)
            *x = value_real(number_real(*x));
    }
    return true;
}

/* Python's math refuses what would give NaN or an infinity anew. */
static bool check_floats(struct context *cx, const struct callable *callable,
                         const struct arguments *arguments, const struct value *result)
{
    bool is_finite = true;
    for (size_t i = 0; i < arguments->count; i++)
        is_finite &= arguments->all[i].value.kind != VALUE_REAL ||
                     isfinite(arguments->all[i].value.number.re);
    if (!is_finite || result->kind != VALUE_REAL || isfinite(result->number.re))
        return true;
    error_set(cx->err, "math.%s has no finite value for this argument", callable->name);
    return error_hint(cx->err, "np.%s gives NaN or an infinity instead", callable->name);
}

/* NumPy's scalars are made at once, as a formula would cost far more. */
static bool make_strong(struct context *cx, struct value *number)
{
    static const struct shape scalar;
    void *element;
    enum dtype dtype = number->kind == VALUE_INTEGER ? DTYPE_I64 : number_dtype(*number);
    struct node *node = graph_new_elements(cx->graph, dtype, &scalar, 1, &element);
    return node && number_encode(cx, *number, dtype, element) && value_tensor(node, number);
}

/* Gives the result NumPy's kind. Unlike a scalar, a tensor of rank 0 that is made as an array can
 * be changed in Python. */
static bool finish_strongly(struct context *cx, const struct entry *entry,
                            const struct arguments *arguments, struct value *result)
{
    bool truth;
    const char *name = entry->name.text;
    if (strcmp(name, "reciprocal") == 0) {
        struct value dtype;
        if (!call_simply(cx, "dtype", arguments->all->value, NULL, &dtype))
            return false;
        if (dtype.kind == VALUE_DTYPE && dtype.dtype < DTYPE_F16)
            return error_set(cx->err,
                             "NumPy's reciprocal of an integer is rounded to an integer") ||
                   error_hint(cx->err, "write 1 / x, or 1 // x");
    }
    if (!cx->is_check && result->kind == VALUE_TENSOR && !result->node->placeholder &&
        spelling_is_among(name, "allclose array_equal")) {
        if (!read_condition(cx, *result, &truth))
            return false;
        *result = value_bool(truth);
    }
    if (value_is_number(*result))
        return !(entry->traits & TRAIT_ELEMENTWISE) || make_strong(cx, result);
    return result->kind != VALUE_TENSOR || result->node->shape->rank > 0 || result->alias ||
           !spelling_is_among(
               name, "array asarray zeros ones full zeros_like ones_like full_like copy") ||
           (result->alias = alias_create(cx));
}

/* The subscripts of the first argument are evaluated again, which must change nothing. */
static bool find_place(struct machine *m, const struct step *step, bool is_method,
                       struct place *place)
{
    const struct step *first = is_method                            ? step->partner
                               : step->items && !step->items->stars ? step->items->steps
                                                                    : NULL;
    const struct step *end = is_method ? step : NULL;
    uint64_t trial = m->cx->trial;
    place->name = NULL;
    if (!first || !syntax_is_place(first, end))
        return true;
    m->cx->trial = ++m->cx->serial;
    bool found = place_evaluate(m, first, end, place);
    m->cx->trial = trial;
    return found;
}

static bool call_updater(struct machine *m, const struct step *step, struct entry *entry,
                         struct arguments *arguments, struct value *result)
{
    struct place place;
    if (arguments->count > 0 && arguments->all->keyword)
        return error_set(m->cx->err, "%s takes what it updates first, without a keyword",
                         entry->name.text);
    for (size_t i = 1; m->unit->scope && i < arguments->count; i++)
        if (!loop_settle(m->cx, arguments->all[i].value))
            return false;
    return find_place(m, step, arguments->is_method, &place) &&
           call_entry(m->cx, entry, arguments->all, arguments->count, arguments->is_method,
                      result) &&
           machine_push(m, *result) && machine_push(m, arguments->all->value) &&
           (!place.name || place_restore(m, &place, arguments->all->value));
}

static bool call_library(struct machine *m, const struct callable *callable,
                         struct arguments *arguments, struct value *result)
{
    struct context *cx = m->cx;
    struct entry *entry = callable->entry;
    bool has_floats = callable->manner == MANNER_FLOATS;
    if ((has_floats && !take_floats(cx, callable, arguments)) ||
        !call_entry(cx, entry, arguments->all, arguments->count, arguments->is_method, result))
        return false;
    /* NumPy's cast of an array to its own dtype is that array. */
    struct value *first = &arguments->all->value;
    if (entry->cast != DTYPE_COUNT && machine_is_script(m) && first->kind == VALUE_TENSOR &&
        first->node->dtype == entry->cast)
        result->alias = first->alias;
    return has_floats
               ? check_floats(cx, callable, arguments, result)
               : callable->manner != MANNER_STRONG || finish_strongly(cx, entry, arguments, result);
}

static bool call_value(struct machine *m, const struct step *step, struct value callee,
                       struct arguments *arguments, struct value *result)
{
    if (callee.kind != VALUE_FUNCTION && callee.kind != VALUE_DTYPE)
        return error_set(m->cx->err, "%s cannot be called", value_kind_name(callee));
    const struct callable *callable =
        callee.kind == VALUE_FUNCTION
            ? callee.callable
            : &(struct callable){.entry = entry_of_dtype(m, callee, arguments)};
    struct entry *entry = callable->entry;
    if (m->unit->scope)
        m->last_call = (struct error_call){NULL, &m->unit->text, step->place};
    bool updates = entry && (entry->traits & TRAIT_UPDATES);
    bool called = callable->definition
                      ? call_closure(m, callable, arguments->all, arguments->count, result)
                  : updates ? call_updater(m, step, entry, arguments, result)
                            : entry && call_library(m, callable, arguments, result);
    bool is_none = called && result->kind == VALUE_NONE;
    m->yield = is_none && (!entry || updates || strcmp(entry->key, "print") == 0) ? YIELD_NOTHING
               : updates || (!entry && machine_is_script(m))                      ? YIELD_OPTIONAL
                                                                                  : YIELD_VALUE;
    return called;
}

bool evaluate_call(struct machine *m, const struct step *step, struct value *value)
{
    struct arguments arguments;
    struct value callee = step->kind == STEP_CALL ? (struct value){0} : *machine_top(m),
                 receiver = callee;
    arguments.all = arguments.few;
    arguments.count = 0;
    arguments.capacity = FEW_ARGUMENTS;
    arguments.is_method = false;
    if (step->kind == STEP_CALL
            ? !variable_get_callee(m, step, &callee)
            : step->kind == STEP_METHOD &&
                  !find_member(m, step, receiver, &callee, &arguments.is_method))
        return false;
    return (arguments.is_method ? add_argument(m->cx, &arguments, NULL, &receiver)
                                : machine_push(m, callee)) &&
           evaluate_arguments(m, step->items, &arguments) &&
           call_value(m, step, callee, &arguments, value);
}
