/* Finding empty inputs and missing values. */
#include "value/strict.h"

#include "value/list.h"

/* False if the data has an element. Otherwise `name` is set, if it has a tensor. */
static bool has_no_elements(const struct data *data, const char **name)
{
    if (data->source) {
        *name = data->source->name;
        return data->source->count == 0;
    }
    for (size_t i = 0; i < data->count; i++)
        if (!has_no_elements(&data->items[i], name))
            return false;
    return true;
}

static bool check_origin(struct context *cx, const struct data *data)
{
    const char *name = NULL;
    if (data && data->kind == DATA_RECORD && data->count == 0 && !data->key)
        name = "an input";
    if (!data || !has_no_elements(data, &name) || !name)
        return true;
    error_set(cx->err, "%s has no elements%s%s%s, so there is nothing to check", name,
              data->key ? " in '" : "", data->key ? data->key : "", data->key ? "'" : "");
    return error_hint(cx->err, "if it is meant to be empty, check len(x) == 0");
}

bool strict_check_operand(struct context *cx, struct value value)
{
    if (!cx->is_check)
        return true;
    for (int64_t i = 0; value.kind == VALUE_LIST && value.list->items && i < value.list->count; i++)
        if (!check_origin(cx, value.list->items[i].origin))
            return false;
    return check_origin(cx, value.origin);
}

bool strict_check_reduction(struct context *cx, const struct ragged *r, int axis)
{
    int64_t missing = -1;
    if (cx->is_check && !ragged_find_missing(cx, r, axis, &missing))
        return false;
    if (missing < 0)
        return true;
    error_set(cx->err, "this reduction would skip missing values, which would then go unchecked");
    return error_hint(cx->err, "leave them out with drop_none(x), or replace them with "
                               "fill_none(x, value)");
}
