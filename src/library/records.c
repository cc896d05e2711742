/* Taking records apart. */
#include "library/call/function.h"
#include "value/found.h"
#include "value/list.h"
#include "value/record.h"
#include "value/strict.h"

static bool call_show(struct call *call, struct value *result)
{
    if (call->arguments[0].kind != VALUE_RECORD)
        return value_refuse(call->cx, call->arguments[0], "a record");
    if (!strict_check_operand(call->cx, call->arguments[0]) ||
        !record_show(call->cx, call->arguments[0].record,
                     (enum record_aspect)call->function->detail, result))
        return false;
    /* What Python's method gives is a view of the record. */
    ((struct list *)result->list)->pieces.alias = call->is_method ? call->arguments[0].alias : NULL;
    return true;
}

static bool call_metadata(struct call *call, struct value *result)
{
    static const struct metadata none;
    const struct metadata *metadata = value_metadata(call->arguments[0]);
    metadata = metadata ? metadata : &none;
    if (metadata->problem)
        return error_set(call->cx->err, "%s", metadata->problem);
    struct record *record = record_create(call->cx, metadata->count, result);
    for (size_t i = 0; record && i < metadata->count; i++) {
        const struct metadata_entry *entry = &metadata->entries[i];
        struct value value = value_string(entry->text);
        if ((entry->value && !value_from_data(call->cx, entry->value, &value)) ||
            !record_add(call->cx, record, entry->key, value))
            return false;
    }
    return record != NULL;
}

static const struct function rows[] = {
    {"keys", "record", call_show, RECORD_KEYS, "The names of the fields, in order.",
     "keys({a: 1, b: 2})", "[\"a\",\"b\"]"},
    {"values", "record", call_show, RECORD_VALUES, "The values of the fields, in order.",
     "values({a: 1, b: [2, 3]})", "[1,[2,3]]"},
    {"metadata", "x", call_metadata, 0,
     "The metadata or attributes of the file, group or member that x comes from, as a record.",
     "metadata({a: 1})", "{}"},
    {"items", "record", call_show, RECORD_ITEMS,
     "A pair of the name and the value for each field, in order.", "items({a: 1, b: 2})",
     "[[\"a\",1],[\"b\",2]]"},
};

const struct function_group record_functions = FUNCTION_GROUP("Records", rows, TRAIT_PASSES);
