/* Indexing lists and records, and attributes. */
#include "lang/index.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "library/call/call.h"
#include "value/convert.h"
#include "value/each.h"
#include "value/lineage.h"
#include "value/pieces.h"
#include "value/read.h"
#include "value/record.h"
#include "value/strict.h"
#include "value/subscript_dense.h"
#include "value/subscript_ragged.h"

static bool index_list(struct context *cx, const struct list *list, struct value subscript,
                       struct value *result)
{
    struct range range;
    if (subscript.kind != VALUE_SLICE)
        return index_read_position(cx, subscript, list->count, &range.start) &&
               list_item(cx, list, range.start, result);
    if (!index_read_slice(cx, subscript.slice, list->count, &range))
        return false;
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

bool index_value(struct context *cx, struct value base, const struct list *subscripts,
                 bool is_tuple, struct value *result)
{
    struct value first = subscripts->count > 0 ? subscripts->items[0] : (struct value){0};
    if (base.kind == VALUE_RECORD && !is_tuple && first.kind == VALUE_STRING)
        return record_get(cx, base.record, first.string, result);
    if (base.kind == VALUE_RECORD && !value_is_table(base))
        return error_set(cx->err, "a record is indexed by one string, as in x[\"name\"]");
    if (!is_tuple && first.kind == VALUE_LIST && first.list->items &&
        (first.list->is_tuple || first.list->is_several))
        return index_value(cx, base, first.list, true, result);
    if (base.kind == VALUE_LIST && !is_tuple && first.kind != VALUE_NONE &&
        first.kind != VALUE_ELLIPSIS && !index_is_array(first))
        return index_list(cx, base.list, first, result);
    struct lineage lineage;
    if (!strict_check_operand(cx, base) || !lineage_gather(cx, &base, 1, &lineage) ||
        !convert_to_array(cx, &base))
        return false;
    if (ragged_is_indexed(base, subscripts))
        return ragged_index(cx, base, subscripts, result);
    bool done;
    if (!each_select(cx, base.node, subscripts, result, &done) ||
        (!done && !each_pick(cx, base.node, subscripts, result, &done)) ||
        (!done && !value_tensor(subscript_tensor(cx, base.node, subscripts), result)))
        return false;
    /* Whoever picks columns by position knows their order. */
    lineage.columns = subscripts->count > 1 ? NULL : lineage.columns;
    lineage_pass_on(lineage, result);
    return true;
}

bool index_attribute(struct context *cx, struct value base, const char *name, struct value *result)
{
    static const struct {
        const char *name, *function;
    } attributes[] = {{"shape", "shape"}, {"ndim", "ndim"},   {"size", "size"},
                      {"dtype", "dtype"}, {"T", "transpose"}, {"mT", "matrix_transpose"},
                      {"real", "real"},   {"imag", "imag"}};
    bool is_record = base.kind == VALUE_RECORD;
    struct spelling spelling = {.word = name};
    for (size_t i = 0; i < COUNT_OF(attributes) && !(is_record && record_find(base.record, name));
         i++)
        if (strcmp(name, attributes[i].name) == 0)
            return call_simply(cx, attributes[i].function, base, NULL, result);
    if (is_record)
        return record_get(cx, base.record, name, result);
    if (base.kind == VALUE_UNUSABLE)
        return value_refuse(cx, base, "a record");
    const struct function *function;
    const struct function_group *group;
    bool callable = function_find(name, &function, &group, cx->err);
    error_set(cx->err, "%s has no attribute '%s'", value_kind_name(base), name);
    if (callable)
        return error_hint(cx->err, "to call the function, write .%s()", name);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        spelling_offer(&spelling, attributes[i].name);
    return spelling_hint(&spelling, cx->err);
}
