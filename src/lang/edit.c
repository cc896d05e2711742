/* Lists and records change in place, since every other name for them is stale afterwards. */
#include "lang/edit.h"

#include <inttypes.h>

#include "value/alias.h"
#include "value/convert.h"
#include "value/update.h"

/* The items of a value as they are now. */
static bool take_items(struct context *cx, struct value value, const struct list **items)
{
    const struct list *list;
    struct list *copy = list_from(cx, value, &list)
                            ? list_create(cx, (size_t)list->count, &(struct value){0})
                            : NULL;
    for (int64_t i = 0; copy && i < list->count; i++) {
        struct value item;
        if (!list_item(cx, list, i, &item) || !list_append(cx, copy, item))
            return false;
    }
    return (*items = copy) != NULL;
}

static struct list *open_list(struct context *cx, struct value *base)
{
    struct list *list = (struct list *)base->list;
    return list_open(cx, list) && alias_write(cx, base, NULL) ? list : NULL;
}

bool edit_extend(struct context *cx, struct value *list, struct value items)
{
    const struct list *added;
    struct list *opened = take_items(cx, items, &added) ? open_list(cx, list) : NULL;
    return opened && list_splice(cx, opened, opened->count, 0, added->items, added->count);
}

static bool edit_slice(struct context *cx, struct value *base, const struct value *slice,
                       struct value value)
{
    static const struct list nothing;
    const struct list *added = &nothing;
    struct range range;
    if ((value.kind != VALUE_UNSET && !take_items(cx, value, &added)) ||
        !index_read_slice(cx, slice, base->list->count, &range))
        return false;
    if (range.step != 1 && value.kind != VALUE_UNSET && added->count != range.length)
        return error_set(cx->err,
                         "cannot put %" PRId64 " items in a slice of %" PRId64 " that has a step",
                         added->count, range.length);
    struct list *list = open_list(cx, base);
    if (!list || range.step == 1)
        return list && list_splice(cx, list, range.start, range.length, added->items, added->count);

    /* From the last position on, so that deleting moves none of the others. */
    for (int64_t i = 0; i < range.length; i++) {
        int64_t number = range.step < 0 ? i : range.length - 1 - i;
        if (!list_splice(cx, list, range.start + number * range.step, 1,
                         added->count ? added->items + number : NULL, added->count > 0))
            return false;
    }
    return true;
}

static bool edit_list(struct context *cx, struct value *base, struct value subscript,
                      struct value value, bool is_same)
{
    int64_t position;
    if (list_is_immutable(base->list) && !(is_same && base->list->items)) {
        error_set(cx->err, "a tuple or a range cannot be changed");
        return error_hint(cx->err, "make a list of it first, with list(t)");
    }
    if (subscript.kind == VALUE_SLICE && is_same)
        return error_set(cx->err, "a slice of a list is a copy, so this would change nothing");
    if (subscript.kind == VALUE_SLICE)
        return edit_slice(cx, base, subscript.slice, value);
    struct list *list = index_read_position(cx, subscript, base->list->count, &position)
                            ? open_list(cx, base)
                            : NULL;
    return list && list_splice(cx, list, position, 1, &value, value.kind != VALUE_UNSET);
}

static bool edit_record(struct machine *m, struct value *base, const struct subscripts *subscripts,
                        struct value value)
{
    struct context *cx = m->cx;
    struct record *record = (struct record *)base->record;
    const struct field *column = NULL;
    const char *key;
    if (!index_read_key(m, subscripts->is_tuple ? (struct value){VALUE_LIST} : *subscripts->items,
                        &key))
        return record->is_table &&
               error_hint(cx->err,
                          "assign to a column by its name, or to array(x) for the table's matrix");
    if (record->is_table && !record_find_column(cx, record, key, &column))
        return false;
    key = column ? column->key : key;
    return alias_write(cx, base, NULL) &&
           (value.kind == VALUE_UNSET ? record_remove(cx, record, key)
                                      : record_put(cx, record, key, value));
}

bool edit_item(struct machine *m, struct value *base, const struct subscripts *given,
               struct value value, bool is_same)
{
    struct context *cx = m->cx;
    struct subscripts subscripts = subscripts_flatten(*given);
    for (int64_t i = 0; cx->writes > 0 && !is_same && i < subscripts.count; i++)
        if (!alias_check_all(cx, subscripts.items[i]))
            return false;
    if (base->kind == VALUE_RECORD)
        return edit_record(m, base, &subscripts, value);
    if (base->kind == VALUE_LIST && subscripts_suit_list(&subscripts))
        return edit_list(cx, base, *subscripts.items, value, is_same);
    if (base->kind == VALUE_LIST && !machine_is_python(m)) {
        struct alias *alias = base->alias;
        if (!alias_check_all(cx, *base) || !convert_to_array(cx, base) ||
            !(base->alias = alias ? alias_blur(cx, alias) : alias_create(cx)))
            return false;
    }
    if (base->kind != VALUE_TENSOR || value.kind == VALUE_UNSET) {
        error_set(cx->err, "cannot %s such items of %s",
                  value.kind == VALUE_UNSET ? "delete" : "assign to", value_kind_name(*base));
        return error_hint(cx->err,
                          base->kind == VALUE_TENSOR ? "write x = delete(x, positions, axis)"
                          : base->kind == VALUE_STRING
                              ? "make a new string, with slices and +"
                              : "make a new value with where(mask, new, x), or update array(x)");
    }
    return alias_check_all(cx, value) &&
           update_tensor(cx, base, &(struct list){subscripts.count, subscripts.items}, value);
}
