/* Iterating over lists and records, and running an iterator to its end. */
#include "value/iterator.h"

#include "value/alias.h"
#include "value/hold.h"
#include "value/loop.h"
#include "value/record.h"
#include "value/strict.h"

struct iterator *iterator_create(struct context *cx, iterator_step *next, struct value source,
                                 struct value *value)
{
    struct iterator *iterator = arena_alloc(cx->arena, 1, sizeof *iterator, cx->err);
    if (!iterator)
        return NULL;
    iterator->holder.kind = HOLDER_ITERATOR;
    iterator->next = next;
    iterator->source = source;
    iterator->birth = ++cx->serial;
    *value = (struct value){VALUE_ITERATOR, .iterator = iterator};
    return iterator;
}

static bool next_of_list(struct context *cx, struct iterator *iterator, struct value *item)
{
    const struct list *list = iterator->source.list;
    if (iterator->position >= (iterator->places ? iterator->count : list->count)) {
        iterator->position = INT64_MAX;
        item->kind = VALUE_UNSET;
        return true;
    }
    int64_t position = iterator->position++;
    return list_item(cx, list, iterator->places ? iterator->places[position] : position, item);
}

static bool next_of_record(struct context *cx, struct iterator *iterator, struct value *item)
{
    const struct record *record = iterator->source.record;
    item->kind = VALUE_UNSET;
    if (iterator->position == INT64_MAX)
        return true;
    if ((int64_t)record->count != iterator->count) {
        error_set(cx->err, "the record has gained or lost fields during a loop over it");
        return error_hint(cx->err, "loop over list(r) instead");
    }
    if (iterator->position == iterator->count) {
        iterator->position = INT64_MAX;
        return true;
    }
    return record_show_one(cx, record, iterator->aspect, (size_t)iterator->position++, item) &&
           alias_check(cx, item->alias, NULL);
}

bool iterator_of(struct context *cx, struct value items, struct value *iterator)
{
    const struct list *list = items.kind == VALUE_LIST && !items.alias ? items.list : NULL;
    const struct record *record = items.kind == VALUE_RECORD ? items.record
                                  : list                     ? list->shown
                                                             : NULL;
    if (items.kind == VALUE_ITERATOR) {
        *iterator = items;
        return true;
    }
    if (!strict_check_operand(cx, items) || !alias_check(cx, items.alias, NULL))
        return false;
    if (!record)
        return list_from(cx, items, &list) &&
               iterator_create(cx, next_of_list, (struct value){VALUE_LIST, .list = list},
                               iterator);
    struct iterator *fields = iterator_create(
        cx, next_of_record, (struct value){VALUE_RECORD, .record = record}, iterator);
    if (fields) {
        fields->count = (int64_t)record->count;
        fields->aspect = list ? list->aspect : RECORD_KEYS;
    }
    return fields != NULL;
}

bool iterator_next(struct context *cx, struct iterator *iterator, struct value *item)
{
    if (iterator->is_running)
        return error_set(cx->err, "this generator takes items from itself");
    if (cx->trial && !alias_allow_effect(cx, iterator->birth))
        return false;
    iterator->is_running = true;
    bool sound = iterator->next(cx, iterator, item);
    iterator->is_running = false;
    return sound;
}

static bool append_all(struct context *cx, struct iterator *iterator, struct list *list)
{
    struct generation generation = generation_begin(cx);
    for (struct value item; iterator_next(cx, iterator, &item);) {
        if (item.kind == VALUE_UNSET)
            return true;
        if (!list_append(cx, list, item) || !loop_end_round(cx, &generation))
            break;
    }
    return false;
}

bool iterator_drain(struct context *cx, struct value iterator, struct value *list)
{
    struct value all;
    struct list *items = list_create(cx, 0, &all);
    if (!items)
        return false;
    value_hold(cx, iterator, 1);
    value_hold(cx, all, 1);
    bool drained = append_all(cx, iterator.iterator, items);
    value_hold(cx, all, -1);
    value_hold(cx, iterator, -1);
    *list = all;
    return drained;
}
