/* Unpacking, and the way down to a place and back. */
#include "lang/assign.h"

#include <inttypes.h>

#include "lang/edit.h"
#include "lang/operators.h"
#include "lang/variables.h"
#include "value/loop.h"
#include "value/subscript_dense.h"
#include "value/text.h"
#include "value/update.h"

bool place_evaluate(struct machine *m, const struct step *steps, const struct step *end,
                    struct place *place)
{
    place->name = steps;
    place->count = 0;
    for (const struct step *step = steps->next; step != end; step = step->next) {
        size_t first = m->depth;
        if (place->count == PLACE_KEYS_MAX)
            return error_set(m->cx->err, "a target has at most %d subscripts and attributes",
                             PLACE_KEYS_MAX);
        if (step->kind == STEP_INDEX ? !evaluate_items(m, step->items)
                                     : !machine_push(m, value_string(step->text)))
            return false;
        place->keys[place->count++] = (struct place_key){step, first, m->depth - first};
    }
    return true;
}

/* What a key picks, as reading it would. */
struct path_step {
    struct subscripts subscripts;
    const struct step *step;
    struct value joined; /* a dotted key, made of several */
};

static struct subscripts subscripts_of(const struct machine *m, const struct place_key *key)
{
    return (struct subscripts){m->stack + key->first, (int64_t)key->count, key->step->is_tuple};
}

static bool is_integer_scalar(struct value value)
{
    return value.kind == VALUE_INTEGER ||
           (value.kind == VALUE_TENSOR && value.node->shape->rank == 0 &&
            dtype_is_integer(value.node->dtype));
}

/* a[i][j] is a[i, j], which writes less. */
static void join_subscripts(const struct machine *m, const struct place_key **next,
                            const struct place_key *end, struct path_step *path)
{
    for (; *next < end && path->step->kind == STEP_INDEX && (*next)->step->kind == STEP_INDEX;
         ++*next) {
        struct subscripts *own = &path->subscripts, more = subscripts_of(m, *next);
        for (int64_t i = 0; i < own->count; i++)
            if (!is_integer_scalar(own->items[i]))
                return;
        if (!subscripts_are_basic(&(struct list){more.count, more.items}))
            return;
        *own = (struct subscripts){own->items, own->count + more.count, true};
    }
}

/* Keys that only lead down the tree of dotted keys are one key. */
static bool join_keys(struct machine *m, const struct record *record, const struct place_key **next,
                      const struct place_key *end, struct path_step *path)
{
    for (; *next < end && !path->subscripts.is_tuple && !(*next)->step->is_tuple; ++*next) {
        struct value first = *path->subscripts.items, second = m->stack[(*next)->first];
        if ((first.kind != VALUE_STRING && !is_integer_scalar(first)) ||
            (second.kind != VALUE_STRING && !is_integer_scalar(second)))
            return true;
        if (!text_of(m->cx, first, false, &first) || !text_of(m->cx, second, false, &second))
            return false;
        const char *key = first.string;
        if (record_find(record, key) || !record_has_under(record, key))
            return true;
        struct text_builder text = {m->cx};
        text_add(&text, key);
        text_add(&text, ".");
        text_add(&text, second.string);
        if (!text_finish(&text, &path->joined))
            return false;
        path->subscripts.items = &path->joined;
    }
    return true;
}

/* Takes as many keys as make one step into the base. */
static bool take_step(struct machine *m, struct value base, const struct place_key **next,
                      const struct place_key *end, struct path_step *path)
{
    const struct place_key *key = (*next)++;
    path->subscripts = subscripts_of(m, key);
    path->step = key->step;
    if (base.kind == VALUE_RECORD)
        return join_keys(m, base.record, next, end, path);
    if (key->step->kind == STEP_ATTRIBUTE) {
        error_set(m->cx->err, "cannot update %s through its attribute '%s'", value_kind_name(base),
                  key->step->text);
        error_hint(m->cx->err,
                   "assign to subscripts of the value itself, or bind a new value to its name");
        return machine_place(m, key->step->place);
    }
    if (base.kind == VALUE_TENSOR)
        join_subscripts(m, next, end, path);
    return true;
}

/* An unset value deletes. Nothing is collected on the way, so what is taken out need not be held.
 */
static bool put_within(struct machine *m, struct value *base, const struct place_key *next,
                       const struct place_key *end, struct value value)
{
    struct path_step path;
    struct value part;
    if (!take_step(m, *base, &next, end, &path))
        return false;
    if (next < end) {
        if (base->kind == VALUE_TENSOR &&
            !subscripts_are_basic(&(struct list){path.subscripts.count, path.subscripts.items})) {
            error_set(m->cx->err,
                      "an array as an index makes a copy, so this would change nothing");
            return error_hint(m->cx->err, "put all the subscripts in one pair of brackets");
        }
        if ((base->kind == VALUE_LIST && !list_is_immutable(base->list) &&
             !list_open(m->cx, (struct list *)base->list)) ||
            !index_value(m, *base, &path.subscripts, &part) ||
            !put_within(m, &part, next, end, value))
            return machine_place(m, path.step->place);
        value = part;
    }
    return edit_item(m, base, &path.subscripts, value, next < end) ||
           machine_place(m, path.step->place);
}

static bool put(struct machine *m, const struct place *place, bool is_restored, struct value value)
{
    const struct value *slot = variable_slot(m, place->name);
    struct value root;
    if (place->count == 0 || !slot)
        return slot && variable_set(m, place->name, &value);
    if (is_restored && slot->kind != VALUE_UNSET)
        root = *slot;
    else if (!variable_get(m, place->name, &root))
        return machine_place(m, place->name->place);
    if (m->unit->scope && root.kind != VALUE_TENSOR && value_may_hold(&value) &&
        !loop_settle(m->cx, value))
        return false;
    if (root.kind == VALUE_TENSOR && root.alias)
        root.alias->identity->is_looped |= root.alias->identity->stored < m->cx->loop_start;
    return put_within(m, &root, place->keys, place->keys + place->count, value) &&
           variable_set(m, place->name, &root);
}

bool place_restore(struct machine *m, const struct place *place, struct value value)
{
    return put(m, place, true, value);
}

static bool refuse_count(struct context *cx, int64_t items, int64_t names, bool has_star)
{
    return error_set(cx->err, "cannot bind %" PRId64 " items to %s%" PRId64 " names", items,
                     has_star ? "at least " : "", names);
}

/* All items are taken before any is assigned. */
static bool unpack(struct machine *m, const struct step *target, struct value value)
{
    const struct list *list;
    int64_t names = (int64_t)target->count - target->has_stars;
    if (!list_from(m->cx, value, &list))
        return false;
    if (target->has_stars ? list->count < names : list->count != names)
        return refuse_count(m->cx, list->count, names, target->has_stars);
    size_t depth = m->depth, next = depth, spare = (size_t)(list->count - names);
    if (!machine_spread(m, (struct value){VALUE_LIST, .list = list}))
        return false;
    for (const struct item *item = target->items; item; item = item->next) {
        struct list *rest = item->stars ? list_create(m->cx, spare, &value) : NULL;
        for (size_t i = 0; rest && i < spare; i++)
            if (!list_append(m->cx, rest, m->stack[next++]))
                return false;
        if (item->stars ? !rest || !machine_push(m, value) || !assign(m, item->steps, value)
                        : !assign(m, item->steps, m->stack[next++]))
            return false;
    }
    machine_unwind(m, depth);
    return true;
}

static bool assign_to_place(struct machine *m, const struct step *target, struct value value)
{
    struct place place;
    size_t depth = m->depth;
    if (!place_evaluate(m, target, NULL, &place) || !alias_check(m->cx, value.alias, NULL) ||
        !put(m, &place, false, value))
        return false;
    machine_unwind(m, depth);
    return true;
}

bool assign(struct machine *m, const struct step *target, struct value value)
{
    if (target->next)
        return assign_to_place(m, target, value);
    return alias_check(m->cx, value.alias, NULL) &&
           (target->kind == STEP_LIST ? unpack(m, target, value) : variable_set(m, target, &value));
}

bool assign_delete(struct machine *m, const struct step *target)
{
    const struct value *slot = variable_slot(m, target);
    if (slot && slot->kind == VALUE_UNSET && !target->next)
        return error_set(m->cx->err, "cannot delete '%s', which is not bound", target->text);
    return slot && assign(m, target, (struct value){VALUE_UNSET});
}

/* Pushes what is at the place. A part of a tensor is no object of its own. */
static bool push_current(struct machine *m, const struct place *place)
{
    struct value value;
    if (!variable_get(m, place->name, &value))
        return machine_place(m, place->name->place);
    for (const struct place_key *next = place->keys, *end = next + place->count; next < end;) {
        struct path_step path;
        bool is_part = value.kind == VALUE_TENSOR;
        if (!take_step(m, value, &next, end, &path) ||
            !index_value(m, value, &path.subscripts, &value))
            return machine_place(m, path.step->place);
        value.alias = is_part ? NULL : value.alias;
    }
    loop_compute_small(m->cx, &value);
    return machine_push(m, value);
}

/* Gives the value what Python's operator would leave in its place. */
static bool augment(struct machine *m, const struct step *infix, struct value *value,
                    struct value operand)
{
    struct context *cx = m->cx;
    struct value outcome;
    bool is_list = value->kind == VALUE_LIST && !list_is_immutable(value->list);
    if (is_list && infix->operation->kind == OPERATOR_ADD && operand.kind > VALUE_RAGGED) {
        if (machine_is_python(m))
            return edit_extend(cx, value, operand);
        error_set(cx->err, "+= of two lists could join them or add them");
        return error_hint(cx->err, "write a.extend(b) to join them, or a = a + b to add them");
    }
    if (!operate_binary(m, infix, value, &operand, &outcome))
        return false;
    loop_compute_small(cx, &outcome);
    if (value->kind == VALUE_TENSOR && outcome.kind != VALUE_RAGGED &&
        (value->alias || value->node->shape->rank > 0))
        return update_whole(cx, value, outcome);
    if ((is_list || value->kind == VALUE_RECORD) && outcome.kind == value->kind) {
        if (!alias_write(cx, value, NULL))
            return false;
        outcome.alias = value->alias;
    }
    *value = outcome;
    return true;
}

bool assign_augmented(struct machine *m, const struct statement *statement)
{
    const struct step *target = statement->items->steps;
    struct place place;
    size_t depth = m->depth;
    if (!place_evaluate(m, target, NULL, &place) ||
        !(target->next ? push_current(m, &place) : evaluate(m, target)) ||
        !evaluate(m, statement->steps))
        return false;
    if (!target->next &&
        operate_in_place(m, statement->infix, machine_top(m) - 1, machine_top(m))) {
        m->depth = depth;
        return variable_set(m, target, &m->stack[depth]);
    }
    struct value value = m->stack[m->depth - 2];
    if (!augment(m, statement->infix, &value, *machine_top(m)))
        return machine_place(m, statement->infix->place);
    if (!machine_replace(m, m->depth - 2, &value) || !put(m, &place, false, value))
        return false;
    machine_unwind(m, depth);
    return true;
}
