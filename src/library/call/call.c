/* What calls do alike, by the traits of their functions. */
#include "library/call/call.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/binding.h"
#include "library/call/by_key.h"
#include "library/call/interpreter.h"
#include "library/call/on_text.h"
#include "library/call/ragged_map.h"
#include "library/call/selections.h"
#include "library/call/tuples.h"
#include "library/call/widen.h"
#include "library/operands.h"
#include "tensor/dtypes.h"
#include "value/alias.h"
#include "value/convert.h"
#include "value/iterator.h"
#include "value/lineage.h"
#include "value/nested.h"
#include "value/number.h"
#include "value/quick.h"
#include "value/read.h"
#include "value/record.h"
#include "value/strict.h"
#include "value/tables.h"
#include "value/text_tensor.h"

static bool is_truth(struct value value)
{
    return value.kind == VALUE_BOOL ||
           (value.kind == VALUE_TENSOR && value.node->dtype == DTYPE_BOOL);
}

static bool is_conjunction(const struct call *call)
{
    const struct value *x = call->arguments;
    return (x[0].why || x[1].why) && is_truth(x[0]) && is_truth(x[1]) &&
           (strcmp(call->function->names, "logical_and") == 0 ||
            strcmp(call->function->names, "bitwise_and") == 0);
}

/* Runs the function itself, and has a truth remember what made it. */
static bool invoke(struct call *call, bool weak, struct value *result)
{
    struct context *cx = call->cx;
    struct comparison *made = &call->comparison;
    struct value first = call->arguments[0], second = call->arguments[1];
    bool joins = is_conjunction(call);
    *made = first.why ? *first.why : (struct comparison){0};
    made->outcome.kind = VALUE_NONE;
    if (!(call->function->call ? call->function->call : cx->interpreter->define)(call, result) ||
        (weak && !call->has_event && result->kind == VALUE_TENSOR &&
         !number_force_weak(cx, result->node, result)))
        return false;
    if (joins)
        *made = (struct comparison){*result, *result, first, .right = second};
    result->why = NULL;
    return made->outcome.kind == VALUE_NONE || !cx->is_check ||
           (result->why = arena_copy(cx->arena, made, sizeof *made, cx->err)) != NULL;
}

static bool call_elementwise(struct call *call, struct value *result);

static bool refuse_keys(struct context *cx, const struct record *a, const struct record *b)
{
    const struct record *larger = record_field_count(a) >= record_field_count(b) ? a : b;
    size_t i = larger->has_index;
    while (i + 1 < larger->count && record_find(larger == a ? b : a, larger->fields[i].key))
        i++;
    return error_set(cx->err, "the records have different keys: only one has '%s'",
                     larger->fields[i].key);
}

static bool map_field(const struct call *call, const struct record *model, const char *key,
                      struct value *result)
{
    struct call inner = *call;
    bool is_stored_whole = false, done = false;
    for (int i = 0; i < call->count; i++) {
        if (call->arguments[i].kind != VALUE_RECORD)
            continue;
        const struct field *field = record_find(call->arguments[i].record, key);
        if (!field)
            return refuse_keys(call->cx, model, call->arguments[i].record);
        inner.arguments[i] = field->value;
        is_stored_whole |= field->value.is_stored_whole;
    }
    if ((call->count == 2 &&
         !tuples_operate(call->cx, call->function->names, false, inner.arguments[0],
                         inner.arguments[1], result, &done)) ||
        (!done && !call_elementwise(&inner, result)))
        return false;
    result->is_stored_whole = is_stored_whole;
    return true;
}

static bool check_same_index(struct context *cx, const struct record *a, const struct record *b)
{
    struct argument arguments[] = {
        {NULL, a->fields->value}, {NULL, b->fields->value}, {"equal_nan", value_bool(true)}};
    struct value truth;
    bool same;
    if (!call_function(cx, "array_equal", arguments, COUNT_OF(arguments), &truth) ||
        !read_truth(cx, truth, "the result", &same))
        return false;
    return same ||
           error_set(cx->err, "the tables have different indices, so their rows do not pair") ||
           error_hint(cx->err, "to pair the rows by position, write array(x) for each table");
}

bool call_share_index(struct context *cx, const struct value *values, size_t count,
                      const struct record **indexed)
{
    *indexed = NULL;
    for (const struct value *x = values; x < values + count; x++) {
        if (!value_is_table(*x) || !x->record->has_index)
            continue;
        if (*indexed && !check_same_index(cx, *indexed, x->record))
            return false;
        *indexed = x->record;
    }
    return true;
}

static bool map_over_records(const struct call *call, const struct record *model,
                             struct value *result)
{
    struct context *cx = call->cx;
    const struct record *indexed;
    for (int i = 0; i < call->count; i++)
        if (call->arguments[i].kind == VALUE_RECORD &&
            record_field_count(call->arguments[i].record) != record_field_count(model))
            return refuse_keys(cx, model, call->arguments[i].record);
    if (!call_share_index(cx, call->arguments, (size_t)call->count, &indexed))
        return false;
    model = indexed ? indexed : model;
    struct record *mapped = record_create_like(cx, model, result);
    for (size_t i = 0; mapped && i < model->count; i++) {
        struct field field = model->fields[i];
        if ((!(i == 0 && indexed) && !map_field(call, model, field.key, &field.value)) ||
            !record_add(cx, mapped, field.key, field.value))
            return false;
    }
    return mapped != NULL;
}

static bool invoke_strongly(struct call *call, struct value *result)
{
    return invoke(call, false, result);
}

/* Beside an operand with axes a table is its matrix, so that x - mean(x, axis=0) centres it. */
static bool convert_tables(struct call *call)
{
    bool has_axes = false;
    for (int i = 0; i < call->count; i++)
        has_axes |= index_is_array(call->arguments[i]);
    for (int i = 0; has_axes && i < call->count; i++)
        if (value_is_table(call->arguments[i]) && !convert_to_array(call->cx, &call->arguments[i]))
            return false;
    return true;
}

static bool rank_compared_text(struct call *call)
{
    struct value *x = call->arguments;
    int op = call->function->detail & ~SWAPS_OPERANDS;
    return !(call->entry->traits & TRAIT_OPERATION) || op < OP_EQUAL || op > OP_LESS_EQUAL ||
           (x[0].kind != VALUE_TEXT && x[1].kind != VALUE_TEXT) ||
           text_tensor_rank(call->cx, &x[0], &x[1]);
}

static bool call_elementwise(struct call *call, struct value *result)
{
    bool weak = true, ragged = false;
    if (!tables_align(call->cx, call->arguments, (size_t)call->count) || !convert_tables(call) ||
        !rank_compared_text(call))
        return false;
    for (int i = 0; i < call->count; i++) {
        struct value argument = call->arguments[i];
        if (argument.kind == VALUE_RECORD)
            return map_over_records(call, argument.record, result);
        weak &= value_is_number(argument) || argument.kind == VALUE_NONE ||
                (call->function->definition && argument.kind == VALUE_STRING);
        ragged |= argument.kind == VALUE_RAGGED ||
                  (argument.kind == VALUE_LIST && ragged_is_needed(argument.list));
    }
    for (int i = 0; (ragged || call->function->definition) && i < call->count; i++)
        if (call->arguments[i].kind == VALUE_LIST &&
            !convert_to_array(call->cx, &call->arguments[i]))
            return false;
    return ragged ? ragged_map(call, invoke_strongly, result) : invoke(call, weak, result);
}

/* A function that takes tensors takes an iterator as the list of its items. */
static bool check_operands(struct call *call)
{
    struct context *cx = call->cx;
    for (struct value *x = call->arguments; x < call->arguments + call->count; x++)
        if ((x->kind == VALUE_ITERATOR && !iterator_drain(cx, *x, x)) || !alias_check_all(cx, *x) ||
            !strict_check_operand(cx, *x))
            return false;
    return true;
}

/* Two of NumPy's functions give a view only for some arguments. Sets `operand` to what of. */
static bool may_give_view(const struct call *call, struct value *operand)
{
    const struct value *operands = &call->arguments[1];
    if (call->is_method && operand->kind == VALUE_TENSOR &&
        !dtype_is_complex(operand->node->dtype) && strcmp(call->entry->name.text, "conj") == 0)
        return true;
    if (operand->kind != VALUE_STRING || operands->kind != VALUE_LIST ||
        operands->list->count != 1 || strcmp(call->entry->name.text, "einsum") != 0)
        return false;
    *operand = operands->list->items[0];
    return true;
}

/* The result is a new object, unless NumPy's could be a view. A cast to another dtype never is. */
static bool pass_alias(const struct call *call, struct value first, struct value *result)
{
    struct context *cx = call->cx;
    bool is_view = (call->entry->traits & TRAIT_VIEWS) && first.kind == VALUE_TENSOR && first.alias;
    if (call->function->definition && (call->entry->traits & TRAIT_VIEWS))
        return true;
    result->alias = NULL;
    if (may_give_view(call, &first))
        is_view = first.kind == VALUE_TENSOR && first.alias && result->kind == VALUE_TENSOR &&
                  result->node->shape->rank > 0;
    if (is_view && result->kind == VALUE_TENSOR &&
        (result->node->dtype == first.node->dtype ||
         !spelling_is_among(call->entry->key, "asarray ascontiguousarray")))
        return (result->alias = alias_blur(cx, first.alias)) != NULL;
    if (is_view && result->kind == VALUE_LIST && !result->list->items)
        ((struct list *)result->list)->pieces.alias = first.alias;
    return true;
}

static bool call_bound(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    unsigned traits = call->entry->traits;
    struct lineage lineage = {0};
    bool done;
    if (value_is_groups(call->arguments[0]) && *call->entry->key != '_' &&
        strncmp(call->entry->key, "groups.", strlen("groups.")) != 0)
        return value_refuse(cx, call->arguments[0], "a tensor or a table");
    if (!on_text_call(call, call_bound, result, &done))
        return false;
    if (done)
        return true;
    if (traits & TRAIT_PASSES)
        return (call->function->call ? call->function->call : cx->interpreter->define)(call,
                                                                                       result);
    if (!(traits & TRAIT_MEASURES) &&
        !(check_operands(call) &&
          lineage_gather(cx, call->arguments, (size_t)call->count, &lineage)))
        return false;
    if ((traits & TRAIT_BY_KEY) && by_key_applies(call))
        return by_key_call(call, call_bound, result);
    if ((traits & TRAIT_BY_KEY) && by_key_joins_tables(call))
        return by_key_join_tables(call, result);
    struct value first = call->arguments[0];
    if (!widen_arguments(call) || !(traits & TRAIT_ELEMENTWISE ? call_elementwise(call, result)
                                                               : invoke(call, false, result)))
        return false;

    /* `array` is the way to ask for a plain matrix. */
    lineage.columns = lineage.columns && spelling_is_among(call->entry->name.text, "array asarray")
                          ? NULL
                          : lineage.columns;
    lineage_pass_on(lineage, result);
    return pass_alias(call, first, result);
}

bool call_quickly(struct context *cx, const struct entry *entry, const struct value *a,
                  const struct value *b, struct value *result)
{
    int detail = entry->function->detail;
    return (entry->traits & TRAIT_OPERATION) && !alias_has_missed_writes(a->alias) &&
           !alias_has_missed_writes(b->alias) &&
           quick_apply(cx, (enum op)(detail & ~SWAPS_OPERANDS),
                       entry->function->call == call_inexact_op, detail & SWAPS_OPERANDS ? b : a,
                       detail & SWAPS_OPERANDS ? a : b, result);
}

/* Python's min and max of several scalars, which are common in loops. */
static bool pick_quickly(struct context *cx, const struct entry *entry,
                         const struct argument *arguments, size_t count, struct value *result)
{
    bool is_max = entry->collects && strcmp(entry->key, "python.max") == 0;
    if (!entry->collects || count < 2 || arguments[count - 1].keyword ||
        !(is_max || strcmp(entry->key, "python.min") == 0))
        return false;
    const struct value *best = &arguments->value;
    for (size_t i = 1; i < count; i++) {
        const struct value *rival = &arguments[i].value;
        struct value is_better;
        if (best->alias || rival->alias ||
            !quick_apply(cx, OP_LESS, false, is_max ? best : rival, is_max ? rival : best,
                         &is_better) ||
            (is_better.kind == VALUE_TENSOR && is_better.node->shape->rank > 0))
            return false;
        if (is_better.kind == VALUE_TENSOR ? *(const bool *)quick_elements(is_better.node)
                                           : is_better.integer)
            best = rival;
    }
    *result = *best;
    return true;
}

/* With one argument, NumPy's where is another function. For a generator or a key, sum, min and the
 * like are Python's, and for a string split and the like are its methods. Python's format is not.
 */
static bool choose_entry(struct context *cx, const struct argument *arguments, size_t count,
                         struct entry **entry)
{
    bool is_string = count > 0 && arguments[0].value.kind == VALUE_STRING &&
                     strcmp((*entry)->key, "format") != 0;
    bool is_python = count > 0 && arguments[0].value.kind == VALUE_ITERATOR;
    struct entry *other = NULL;
    for (size_t i = 1; i < count; i++)
        is_python |= arguments[i].keyword && spelling_is_among(arguments[i].keyword, "key default");
    if (count == 1 && !arguments[0].keyword && strcmp((*entry)->key, "where") == 0)
        return (*entry = entry_require(cx, "nonzero")) != NULL;
    if ((is_python || is_string) &&
        !entry_find(cx, is_python ? "python" : "str", (*entry)->key, &other))
        return false;
    *entry = other ? other : *entry;
    return true;
}

bool call_entry(struct context *cx, struct entry *entry, struct argument *arguments, size_t count,
                bool is_method, struct value *result)
{
    if (count > 0 && count == (size_t)entry->count && count <= 2 && !arguments[count - 1].keyword &&
        !arguments[0].keyword &&
        call_quickly(cx, entry, &arguments[0].value, &arguments[count - 1].value, result))
        return true;
    if (pick_quickly(cx, entry, arguments, count, result))
        return true;
    if (!choose_entry(cx, arguments, count, &entry))
        return false;
    if (selections_are_among(arguments, count))
        return selections_call(cx, entry, arguments, count, result);
    if (entry->cast != DTYPE_COUNT) {
        if (count != 1 || arguments[0].keyword)
            return error_set(cx->err, "the cast %s takes one argument", entry->key);
        return call_simply(cx, "astype", arguments[0].value,
                           &(struct value){VALUE_DTYPE, .dtype = entry->cast}, result);
    }
    for (size_t i = 0; i < count; i++)
        if (!alias_check(cx, arguments[i].value.alias, NULL))
            return false;

    struct call call = {cx, cx->graph, entry->function, entry, .is_method = is_method};
    if (!graph_spend(cx->graph, 1) || !bind_arguments(&call, arguments, count) ||
        !call_bound(&call, result))
        return false;
    if (entry->traits & TRAIT_UPDATES)
        arguments[0].value = call.arguments[0];
    return true;
}

bool call_function(struct context *cx, const char *name, struct argument *arguments, size_t count,
                   struct value *result)
{
    struct entry *entry = entry_require(cx, name);
    return entry && call_entry(cx, entry, arguments, count, false, result);
}

bool call_simply(struct context *cx, const char *name, struct value a, const struct value *b,
                 struct value *result)
{
    struct argument arguments[] = {{NULL, a}, {NULL, b ? *b : a}};
    return call_function(cx, name, arguments, b ? 2 : 1, result);
}
