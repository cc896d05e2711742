/* Describing values. */
#include "value/value.h"

#include "value/callable.h"
#include "value/record.h"
#include "value/text_tensor.h"

const char *value_kind_name(struct value value)
{
    static const char *const names[] = {[VALUE_NONE] = "null",
                                        [VALUE_BOOL] = "a bool",
                                        [VALUE_INTEGER] = "an integer",
                                        [VALUE_REAL] = "a float",
                                        [VALUE_COMPLEX] = "a complex number",
                                        [VALUE_TENSOR] = "a tensor",
                                        [VALUE_RAGGED] = "a ragged tensor",
                                        [VALUE_LIST] = "a list",
                                        [VALUE_RECORD] = "a record",
                                        [VALUE_STRING] = "a string",
                                        [VALUE_DTYPE] = "a dtype",
                                        [VALUE_SLICE] = "a slice",
                                        [VALUE_ELLIPSIS] = "'...'",
                                        [VALUE_FUNCTION] = "a function",
                                        [VALUE_MODULE] = "a module",
                                        [VALUE_ITERATOR] = "an iterator",
                                        [VALUE_UNSET] = "nothing",
                                        [VALUE_SELECTIONS] = "a selection",
                                        [VALUE_TEXT] = "text",
                                        [VALUE_UNUSABLE] = "data that is not numeric"};
    return value_is_groups(value) ? "the groups of a table" : names[value.kind];
}

void value_write_refusal(struct context *cx, struct value value, const char *wanted)
{
    if (value.kind == VALUE_UNUSABLE) {
        error_set(cx->err, "%s", value.unusable->reason);
        if (value.unusable->hint)
            error_hint(cx->err, "%s", value.unusable->hint);
        return;
    }
    if (value.kind == VALUE_TEXT) {
        text_tensor_refuse(cx, value.text, wanted);
        return;
    }
    error_set(cx->err, "expected %s, found %s", wanted, value_kind_name(value));
    if (value.kind == VALUE_FUNCTION)
        error_hint(cx->err, "to call it, write %s(...)", value.callable->name);
    if (value_is_groups(value))
        error_hint(cx->err, "reduce them, as in groupby(x, by).mean()");
    else if (value.kind == VALUE_RECORD && value.record->count > 0)
        error_hint(cx->err, "pick a field, as in x[\"%s\"]; keys(x) lists them",
                   value.record->fields[0].key);
}
