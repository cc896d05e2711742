/* Indexing each kind of value, and attributes. */
#include "lang/index.h"

#include <string.h>

#include "array/select/mask.h"
#include "base/sizes.h"
#include "base/spelling.h"
#include "lang/modules.h"
#include "lang/rows.h"
#include "lang/variables.h"
#include "value/convert.h"
#include "value/each.h"
#include "value/lineage.h"
#include "value/number.h"
#include "value/pieces.h"
#include "value/quick.h"
#include "value/strict.h"
#include "value/subscript_dense.h"
#include "value/subscript_ragged.h"
#include "value/text.h"
#include "value/text_tensor.h"

static bool index_list(struct context *cx, const struct list *list, struct value subscript,
                       struct value *result)
{
    struct range range;
    if (subscript.kind != VALUE_SLICE)
        return index_read_position(cx, subscript, list->count, &range.start) &&
               list_item(cx, list, range.start, result);
    if (!index_read_slice(cx, subscript.slice, list->count, &range))
        return false;
    if (list->step != 0) {
        wide_int start = list->start + (wide_int)range.start * list->step,
                 step = (wide_int)list->step * (range.length > 1 ? range.step : 1);
        struct argument bounds[] = {{NULL, value_integer(start)},
                                    {NULL, value_integer(start + step * range.length)},
                                    {NULL, value_integer(step)}};
        return call_function(cx, "range", bounds, COUNT_OF(bounds), result);
    }
    if (pieces_follow_rule(list) && range.step == 1 && range.length > 0)
        return pieces_slice(cx, list, range.start, range.length, result);
    struct list *part = list_create(cx, (size_t)range.length, result);
    if (!part)
        return false;
    part->is_plain = list->is_plain;
    part->is_tuple = list->is_tuple;
    part->is_shape = list->is_shape;
    part->is_several = list->is_several;
    for (int64_t i = 0; i < range.length; i++) {
        struct value item;
        if (!list_item(cx, list, range.start + i * range.step, &item) ||
            !list_append(cx, part, item))
            return false;
    }
    return true;
}

static bool index_string(struct context *cx, const char *string, struct value subscript,
                         struct value *result)
{
    struct range range = {.length = 1, .step = 1};
    int64_t length = text_length(string);
    if (subscript.kind == VALUE_SLICE ? !index_read_slice(cx, subscript.slice, length, &range)
                                      : !index_read_position(cx, subscript, length, &range.start))
        return false;
    const char *start = text_skip(string, range.start);
    if (range.step == 1)
        return text_copy(cx, start, text_skip(start, range.length), result);
    const struct list *characters;
    struct text_builder text = {cx};
    if (!list_from(cx, value_string(string), &characters))
        return false;
    for (int64_t i = 0; i < range.length; i++)
        text_add(&text, characters->items[range.start + i * range.step].string);
    return text_finish(&text, result);
}

bool index_read_key(struct machine *m, struct value value, const char **key)
{
    struct context *cx = m->cx;
    bool is_integer = value.kind == VALUE_INTEGER ||
                      (value.kind == VALUE_TENSOR && value.node->shape->rank == 0 &&
                       dtype_is_integer(value.node->dtype));
    if (is_integer && !machine_is_python(m) && !text_of(cx, value, false, &value))
        return false;
    *key = value.string;
    if (value.kind == VALUE_STRING)
        return true;
    error_set(cx->err, "a record is indexed by one string, as in x[\"name\"], not by %s",
              value_kind_name(value));
    return error_hint(cx->err,
                      "its keys are strings: write str(key), or keep the values in a list");
}

struct subscripts subscripts_flatten(struct subscripts subscripts)
{
    const struct list *list = !subscripts.is_tuple && subscripts.items->kind == VALUE_LIST
                                  ? subscripts.items->list
                                  : NULL;
    return list && list->items && (list->is_tuple || list->is_several)
               ? (struct subscripts){list->items, list->count, true}
               : subscripts;
}

bool subscripts_suit_list(const struct subscripts *subscripts)
{
    return !subscripts->is_tuple && subscripts->items->kind != VALUE_NONE &&
           subscripts->items->kind != VALUE_ELLIPSIS && !index_is_array(*subscripts->items);
}

/* Integers, slices and new axes give a view, unless that is a scalar. */
static bool index_basic(struct context *cx, struct value base, const struct list *subscripts,
                        struct value *result)
{
    struct basic_view view;
    if (!subscript_basic(cx, base.node, subscripts, &view) ||
        !value_tensor(mask_narrow(cx, graph_view(cx->graph, base.node, &view.layout)), result))
        return false;
    return !base.alias || view.layout.shape.rank == 0 ||
           (result->alias = subscript_alias(cx, base, &view));
}

/* Leaves `done` false unless value/quick.h can pick the elements. */
static bool index_quickly(struct context *cx, struct value base, const struct list *subscripts,
                          struct value *result, bool *done)
{
    struct range ranges[ALIAS_AXES];
    int64_t number;
    int axes = (int)subscripts->count;
    *done = !base.columns && subscript_integers(base.node, subscripts, &number, ranges) &&
            value_tensor(quick_pick(cx, base.node, number, axes), result);
    if (!*done)
        return true;
    result->is_stored_whole = base.is_stored_whole && base.node->dtype < DTYPE_F16;
    return !base.alias || axes == base.node->shape->rank ||
           (result->alias = alias_narrow(cx, base.alias, ranges, axes, (UINT32_C(1) << axes) - 1));
}

static bool index_array(struct context *cx, struct value base, const struct list *subscripts,
                        struct value *result)
{
    struct lineage lineage;
    bool done = false;
    if (base.kind == VALUE_TENSOR && !index_quickly(cx, base, subscripts, result, &done))
        return false;
    if (done)
        return true;
    if (!alias_check_all(cx, base) || !strict_check_operand(cx, base) ||
        !lineage_gather(cx, &base, 1, &lineage) || !convert_to_array(cx, &base))
        return false;
    if (ragged_is_indexed(base, subscripts))
        return ragged_index(cx, base, subscripts, result);
    if (!each_select(cx, base.node, subscripts, result, &done) ||
        (!done && !each_pick(cx, base.node, subscripts, result, &done)))
        return false;
    if (done && base.alias && result->kind == VALUE_TENSOR && result->node->shape->rank > 0 &&
        !(result->alias = alias_blur(cx, base.alias)))
        return false;
    if (!done && !(subscripts_are_basic(subscripts)
                       ? index_basic(cx, base, subscripts, result)
                       : value_tensor(subscript_tensor(cx, base.node, subscripts), result)))
        return false;

    /* Whoever picks columns by position knows their order. */
    lineage.columns = subscripts->count > 1 ? NULL : lineage.columns;
    lineage_pass_on(lineage, result);
    return true;
}

bool index_value(struct machine *m, struct value base, const struct subscripts *given,
                 struct value *result)
{
    struct context *cx = m->cx;
    struct subscripts subscripts = subscripts_flatten(*given);
    struct value first = subscripts.is_tuple ? (struct value){VALUE_LIST} : *subscripts.items;
    const char *key;
    for (int64_t i = 0; cx->writes > 0 && i < subscripts.count; i++)
        if (!alias_check_all(cx, subscripts.items[i]))
            return false;
    if (!alias_check(cx, base.alias, NULL))
        return false;

    bool done = false;
    if (value_is_groups(base))
        return call_simply(cx, "_pick_in_groups", base, &first, result);
    if (base.kind == VALUE_RECORD && first.kind != VALUE_STRING &&
        !rows_select(m, base, &subscripts, result, &done))
        return false;
    if (done)
        return true;

    /* An integer only reads here, so it can mean nothing else in Python. */
    if (base.kind == VALUE_RECORD && (first.kind == VALUE_STRING || !base.record->is_table))
        return (first.kind != VALUE_INTEGER || text_of(cx, first, false, &first)) &&
               index_read_key(m, first, &key) && record_get(cx, base.record, key, result);
    if (base.kind == VALUE_TEXT)
        return index_value(m, base.text->codes, given, result) &&
               text_tensor_wrap(cx, base.text, *result, result);
    if (base.kind == VALUE_STRING && !subscripts.is_tuple)
        return index_string(cx, base.string, first, result);
    if (base.kind == VALUE_LIST && subscripts_suit_list(&subscripts))
        return index_list(
            cx, base.list,
            first.kind == VALUE_BOOL && machine_is_python(m) ? value_integer(first.integer) : first,
            result);
    return index_array(cx, base, &(struct list){subscripts.count, subscripts.items}, result);
}

/* The item of several results that has the name, or NULL. */
static const struct value *find_result(const struct list *list, const char *name)
{
    struct function_name each;
    const char *names = list->names;
    for (int64_t i = 0; names && i < list->count && function_next_name(&names, &each); i++)
        if (strcmp(each.text, name) == 0)
            return &list->items[i];
    return NULL;
}

static bool refuse_attribute(struct context *cx, struct value base, const char *name,
                             struct spelling *spelling)
{
    if (base.kind == VALUE_UNUSABLE)
        return value_refuse(cx, base, "a record");
    error_set(cx->err, "%s has no attribute '%s'", value_kind_name(base), name);
    if (base.kind == VALUE_LIST && base.list->names)
        return error_hint(cx->err, "these results are named: %s", base.list->names);
    if (base.kind != VALUE_FUNCTION && *name != '_' &&
        function_find(name, &(const struct function_group *){0}))
        return error_hint(cx->err, "to call the function, write .%s()", name);
    return spelling_hint(spelling, cx->err);
}

bool index_attribute(struct machine *m, struct value base, const char *name, struct value *result)
{
    static const struct {
        const char *name, *function;
        bool is_for_tensors; /* so on a record it can only be a field */
    } attributes[] = {{"shape", "shape"},
                      {"ndim", "ndim"},
                      {"size", "size"},
                      {"dtype", "dtype"},
                      {"T", "transpose"},
                      {"mT", "matrix_transpose"},
                      {"real", "real"},
                      {"imag", "imag"},
                      {"itemsize", "_itemsize", true},
                      {"nbytes", "_nbytes", true},
                      {"flat", "ravel", true},
                      {"kind", "_dtype_kind", true},
                      {"name", "_dtype_name", true}};
    struct context *cx = m->cx;
    struct entry *entry = NULL;
    const struct value *named = base.kind == VALUE_LIST ? find_result(base.list, name) : NULL;
    if (named) {
        *result = *named;
        return alias_check(cx, result->alias, name);
    }
    if (value_is_groups(base))
        return index_value(m, base,
                           &(struct subscripts){&(struct value){VALUE_STRING, .string = name}, 1},
                           result);
    /* As in pandas' x.name.str.lower(). */
    if (base.kind == VALUE_TEXT && strcmp(name, "str") == 0) {
        *result = base;
        return true;
    }
    if (base.kind == VALUE_MODULE)
        return module_member(m, base.module, name, result);
    if (base.kind == VALUE_FUNCTION && base.callable->entry &&
        !entry_find(cx, base.callable->name, name, &entry))
        return false;
    if (entry)
        return value_of_entry(cx, entry, base.callable->manner, result);

    struct spelling spelling = {.word = name};
    const struct record *record = base.kind == VALUE_RECORD ? base.record : NULL;
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (strcmp(name, attributes[i].name) == 0 &&
            !(record && (attributes[i].is_for_tensors || record_find(record, name) ||
                         record_has_under(record, name))))
            return call_simply(cx, attributes[i].function, base, NULL, result);
    if (record && !record_find(record, name) && !record_has_under(record, name) &&
        spelling_is_among(name, "get keys values items"))
        return error_set(cx->err, "the record has no field '%s'", name) ||
               error_hint(cx->err, "a method is no value: call it, or write a lambda that does");
    if (record)
        return record_get(cx, record, name, result);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        spelling_offer(&spelling, attributes[i].name);
    return refuse_attribute(cx, base, name, &spelling);
}
