/* Binding arguments to a row's parameters, and what all elementwise functions do alike. */
#include "library/call/call.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/ragged_map.h"
#include "library/call/selections.h"
#include "library/call/tuples.h"
#include "library/call/widen.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/lineage.h"
#include "value/nested.h"
#include "value/number.h"
#include "value/read.h"
#include "value/record.h"
#include "value/strict.h"
#include "value/tables.h"

/* A row's parameters, taken apart. */
struct signature {
    int count, positional_count;
    bool collects; /* the last positional parameter is a list of any further arguments */
    struct function_name names[PARAMETERS_MAX];
    const char *defaults[PARAMETERS_MAX]; /* NULL where an argument is required */
};

static void read_signature(const char *text, struct signature *signature)
{
    *signature = (struct signature){.positional_count = -1};
    for (; *text; text += strcspn(text, ","), text += strspn(text, ", ")) {
        if (*text == '*') {
            signature->collects = *++text != ',';
            signature->positional_count = signature->count + signature->collects;
            if (!signature->collects)
                continue;
        }
        size_t length = strcspn(text, "=,");
        memcpy(signature->names[signature->count].text, text, length);
        signature->defaults[signature->count++] = text[length] == '=' ? text + length + 1 : NULL;
    }
    if (signature->positional_count < 0)
        signature->positional_count = signature->count;
}

struct function_name call_parameter_name(const struct call *call, int index)
{
    struct signature signature;
    read_signature(call->function->parameters, &signature);
    return signature.names[index];
}

static struct value default_literal(const char *text)
{
    if (*text == 'N')
        return (struct value){.kind = VALUE_NONE};
    if (*text == 't' || *text == 'f')
        return value_bool(*text == 't');
    char *end;
    long integer = strtol(text, &end, 10);
    return *end == '.' || *end == 'e' ? value_real(strtod(text, NULL)) : value_integer(integer);
}

/* Defaults are None, true, false, numbers, or words in single quotes. */
static bool read_default(struct context *cx, const char *text, struct value *value)
{
    if (*text != '\'') {
        *value = default_literal(text);
        return true;
    }
    const char *word = arena_copy(cx->arena, text + 1, strcspn(text + 1, "'"), cx->err);
    *value = (struct value){VALUE_STRING, .string = word};
    return word != NULL;
}

static bool show_usage(const struct call *call)
{
    return error_hint(call->cx->err, "it is called as %s(%s)", function_name(call->function).text,
                      call->function->parameters);
}

/* The name that the row has for one of PyTorch's or NumPy's keywords. */
static const char *own_keyword(const struct signature *signature, const char *keyword)
{
    static const struct {
        const char *other, *own;
    } synonyms[] = {{"dim", "axis"},  {"keepdim", "keepdims"}, {"a_min", "min"},
                    {"a_max", "max"}, {"newshape", "shape"},   {"arrays", "tensors"}};
    static const struct {
        const char *other;
        int index;
    } operands[] = {{"a", 0}, {"x1", 0}, {"b", 1}, {"x2", 1}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (strcmp(keyword, synonyms[i].other) == 0)
            return synonyms[i].own;
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        const char *own = signature->names[operands[i].index].text;
        if (strcmp(keyword, operands[i].other) == 0 &&
            (strcmp(own, "x") == 0 || strcmp(own, "y") == 0))
            return own;
    }
    return keyword;
}

static bool bind_keyword(struct call *call, const struct signature *signature,
                         const struct argument *argument)
{
    const char *keyword = own_keyword(signature, argument->keyword);
    struct spelling spelling = {.word = keyword};
    call->says_dim |= strcmp(argument->keyword, "dim") == 0;
    for (int i = 0; i < signature->count; i++) {
        if (strcmp(keyword, signature->names[i].text) != 0) {
            spelling_offer(&spelling, signature->names[i].text);
            continue;
        }
        if (call->given[i])
            return error_set(call->cx->err, "%s is given '%s' twice",
                             function_name(call->function).text, keyword);
        call->arguments[i] = argument->value;
        return call->given[i] = true;
    }
    error_set(call->cx->err, "%s has no parameter '%s'", function_name(call->function).text,
              argument->keyword);
    show_usage(call);
    return spelling_hint(&spelling, call->cx->err);
}

/* Makes one list of the arguments from number `first` on, for the parameter with that number. */
static bool collect(struct call *call, const struct argument *arguments, size_t first, size_t count)
{
    struct list *list = list_create(call->cx, count - first, &call->arguments[first]);
    for (size_t i = first; list && i < count; i++)
        if (!list_append(call->cx, list, arguments[i].value))
            return false;
    return call->given[first] = list != NULL;
}

/* x.reshape(2, 3) is reshape(x, [2, 3]), and likewise for the axes of transpose. */
static bool bind_positions(struct call *call, const struct signature *signature,
                           const struct argument *arguments, size_t count)
{
    const char *second = signature->names[1].text;
    size_t most = (size_t)signature->positional_count;
    call->spread = call->is_method && count > 2 && most == 2 &&
                   (strcmp(second, "shape") == 0 || strcmp(second, "axes") == 0);
    bool collects = call->spread || (signature->collects && count + 1 >= most);
    if (!collects && count > most)
        return error_set(call->cx->err, "%s takes at most %zu argument%s by position, not %zu",
                         function_name(call->function).text, most, most == 1 ? "" : "s", count) ||
               show_usage(call);
    call->positional_count = (int)(collects ? most : count);
    for (int i = 0; i < call->positional_count - collects; i++) {
        call->arguments[i] = arguments[i].value;
        call->given[i] = true;
    }
    return !collects || collect(call, arguments, most - 1, count);
}

static bool bind(struct call *call, const struct argument *arguments, size_t count)
{
    struct signature signature;
    read_signature(call->function->parameters, &signature);
    struct error *err = call->cx->err;
    size_t positional = 0;
    while (positional < count && !arguments[positional].keyword)
        positional++;
    call->count = signature.count;
    if (!bind_positions(call, &signature, arguments, positional))
        return false;
    for (size_t i = positional; i < count; i++) {
        if (!arguments[i].keyword)
            return error_set(err, "an argument without a keyword follows one with a keyword");
        if (!bind_keyword(call, &signature, &arguments[i]))
            return false;
    }
    for (int i = 0; i < signature.count; i++) {
        if (!call->given[i] && !signature.defaults[i])
            return error_set(err, "%s needs the argument '%s'", function_name(call->function).text,
                             signature.names[i].text) ||
                   show_usage(call);
        if (!call->given[i] && !read_default(call->cx, signature.defaults[i], &call->arguments[i]))
            return false;
    }
    return true;
}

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
    if (!call->function->call(call, result) ||
        (weak && !call->has_event && result->kind == VALUE_TENSOR &&
         !number_force(cx, result->node, result)))
        return false;
    if (joins)
        *made = (struct comparison){*result, *result, first, .right = second};
    result->why = NULL;
    return made->outcome.kind == VALUE_NONE ||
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
    if ((call->count == 2 && !tuples_operate(call->cx, call->function->names, inner.arguments[0],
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
    if (!call_function(cx, "array_equal", arguments, COUNT_OF(arguments), false, &truth) ||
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

static bool call_elementwise(struct call *call, struct value *result)
{
    bool weak = true, ragged = false;
    if (!tables_align(call->cx, call->arguments, (size_t)call->count) || !convert_tables(call))
        return false;
    for (int i = 0; i < call->count; i++) {
        struct value argument = call->arguments[i];
        if (argument.kind == VALUE_RECORD)
            return map_over_records(call, argument.record, result);
        weak &= value_is_number(argument) || argument.kind == VALUE_NONE;
        ragged |= argument.kind == VALUE_RAGGED ||
                  (argument.kind == VALUE_LIST && ragged_is_needed(argument.list));
    }
    for (int i = 0; ragged && i < call->count; i++)
        if (call->arguments[i].kind == VALUE_LIST &&
            !convert_to_array(call->cx, &call->arguments[i]))
            return false;
    return ragged ? ragged_map(call, invoke_strongly, result) : invoke(call, weak, result);
}

/* These say how large a value is, and so are as true of an empty one. */
static bool only_measures(const struct function *function)
{
    static const char *const names[] = {"len",   "size", "shape",   "ndim",
                                        "dtype", "keys", "metadata"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(function->names, names[i]) == 0)
            return true;
    return false;
}

bool call_function(struct context *cx, const char *name, const struct argument *arguments,
                   size_t count, bool is_method, struct value *result)
{
    /* With one argument, NumPy's where is another function, and not an elementwise one. */
    if (count == 1 && !arguments[0].keyword && strcmp(name, "where") == 0)
        name = "nonzero";
    if (selections_are_among(arguments, count))
        return selections_call(cx, name, arguments, count, result);
    enum dtype dtype;
    if (dtype_from_name(name, &dtype)) {
        if (count != 1 || arguments[0].keyword)
            return error_set(cx->err, "the cast %s takes one argument", name);
        return call_simply(cx, "astype", arguments[0].value,
                           &(struct value){VALUE_DTYPE, .dtype = dtype}, result);
    }
    struct call call = {.cx = cx, .g = cx->graph, .is_method = is_method};
    const struct function_group *group;
    if (!graph_spend(cx->graph, 1) || !function_find(name, &call.function, &group, cx->err) ||
        !bind(&call, arguments, count))
        return false;
    bool uses_elements = !only_measures(call.function);
    for (int i = 0; uses_elements && i < call.count; i++)
        if (!strict_check_operand(cx, call.arguments[i]))
            return false;
    struct lineage lineage = {0};
    if ((uses_elements && !lineage_gather(cx, call.arguments, (size_t)call.count, &lineage)) ||
        !widen_arguments(&call, group->kind) ||
        !(group->kind == GROUP_ELEMENTWISE ? call_elementwise(&call, result)
                                           : invoke(&call, false, result)))
        return false;
    /* `array` is the way to ask for a plain matrix. */
    lineage.columns =
        strcmp(function_name(call.function).text, "array") == 0 ? NULL : lineage.columns;
    lineage_pass_on(lineage, result);
    return true;
}

bool call_simply(struct context *cx, const char *name, struct value a, const struct value *b,
                 struct value *result)
{
    struct argument arguments[] = {{NULL, a}, {NULL, b ? *b : a}};
    return call_function(cx, name, arguments, b ? 2 : 1, false, result);
}
