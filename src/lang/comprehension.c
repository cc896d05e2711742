/* Each is a generator. Its frame has its names, and after them an iterator for each clause. A list
 * of many pieces is first tried at once, by lang/at_once.h. */
#include "lang/comprehension.h"

#include "lang/assign.h"
#include "lang/at_once.h"
#include "lang/index.h"
#include "value/iterator.h"
#include "value/loop.h"
#include "value/strict.h"

/* A record's is a pair of the key and the value. */
static bool evaluate_element(struct machine *m, const struct comprehension *c, struct value *item)
{
    size_t depth = m->depth;
    const char *key;
    if ((c->key && !(evaluate(m, c->key) && (index_read_key(m, *machine_top(m), &key) ||
                                             machine_place(m, c->key->place)))) ||
        !evaluate(m, c->value) || (m->unit->scope && !loop_settle(m->cx, *machine_top(m))))
        return false;
    *item = *machine_top(m);
    struct list *pair = c->key ? list_create(m->cx, 2, item) : NULL;
    bool sound = !c->key || (pair && list_append(m->cx, pair, value_string(key)) &&
                             list_append(m->cx, pair, *machine_top(m)));
    machine_unwind(m, depth);
    return sound;
}

/* Moves a `for` on to its next item, if it has one. `is_new` if it has yet to begin. */
static bool advance(struct machine *m, const struct comprehension *c, int number, bool is_new,
                    bool *has_item)
{
    const struct clause *clause = &c->clauses[number];
    struct value item;
    if (is_new) {
        if (!evaluate(m, clause->steps) || !iterator_of(m->cx, *machine_top(m), &item))
            return false;
        frame_set(m->cx, m->frame, c->slot_count + number, item);
        machine_pop(m);
    }
    if (!iterator_next(m->cx, m->frame->slots[c->slot_count + number].iterator, &item))
        return false;
    if (!(*has_item = item.kind != VALUE_UNSET))
        return true;
    if (!machine_push_copy(m, &item) || !assign_top(m, clause->target))
        return false;
    machine_pop(m);
    return true;
}

/* The position is the number of the clause to go on from, or -1 at the end. */
static bool find_next(struct machine *m, struct iterator *generator, struct value *item)
{
    const struct comprehension *c = generator->comprehension;
    struct generation generation = generation_begin(m->cx);
    bool is_new = false;
    for (int number = (int)generator->position; number >= 0;
         number = is_new ? number + 1 : c->clauses[number].loop) {
        if (number == c->clause_count) {
            generator->position =
                c->clauses[number - 1].target ? number - 1 : c->clauses[number - 1].loop;
            return evaluate_element(m, c, item);
        }
        const struct clause *clause = &c->clauses[number];
        if (clause->target
                ? !loop_end_round(m->cx, &generation) || !advance(m, c, number, is_new, &is_new)
                : !generator->skips_conditions && !evaluate_condition(m, clause->steps, &is_new))
            return machine_place(m, clause->place);
    }
    generator->position = -1;
    *item = (struct value){VALUE_UNSET};
    return true;
}

static bool next_of_generator(struct context *cx, struct iterator *generator, struct value *item)
{
    struct machine *m = (struct machine *)cx->interpreter;
    const struct unit *unit = m->unit;
    struct frame *frame = m->frame;
    m->unit = generator->unit;
    m->frame = generator->frame;
    bool sound = machine_check_stack(m) && find_next(m, generator, item);
    m->unit = unit;
    m->frame = frame;
    return sound;
}

struct trial_part {
    struct machine *m;
    const struct iterator *generator;
    const struct step *steps; /* its value or its condition */
};

/* After a failure the caller may go on. */
static bool evaluate_part(void *context, struct value item, struct value *value)
{
    const struct trial_part *part = context;
    struct machine *m = part->m;
    struct frame *frame = m->frame;
    size_t depth = m->depth;
    m->frame = part->generator->frame;
    bool sound = machine_push(m, item) &&
                 assign(m, part->generator->comprehension->clauses->target, item) &&
                 evaluate(m, part->steps);
    if (sound)
        *value = *machine_top(m);
    machine_unwind(m, depth);
    m->frame = frame;
    return sound;
}

/* Where only the condition can be found at once, the generator is left to take the chosen items. */
static bool try_at_once(struct machine *m, struct iterator *generator, struct iterator *items,
                        struct value *value, bool *done)
{
    const struct comprehension *c = generator->comprehension;
    const struct list *list =
        items->source.kind == VALUE_LIST && items->position == 0 ? items->source.list : NULL;
    const struct clause *condition = c->clause_count > 1 ? &c->clauses[1] : NULL;
    *done = false;
    if (c->kind != COMPREHENSION_LIST || !list || list->items || c->clause_count > 2 ||
        (condition && condition->target))
        return true;
    struct choice choice = {.count = list->count};
    struct body test = {evaluate_part,
                        &(struct trial_part){m, generator, condition ? condition->steps : NULL}};
    if (condition &&
        !comprehension_choose(m->cx, list, test, &choice, &generator->skips_conditions))
        return machine_place(m, condition->place);
    items->places = choice.places;
    items->count = choice.count;
    return (condition && !generator->skips_conditions) ||
           comprehension_at_once(
               m->cx, list, choice,
               (struct body){evaluate_part, &(struct trial_part){m, generator, c->value}}, value,
               done);
}

/* Python lets the last of equal keys win. In the calculator that may not lose a tensor, as a rename
 * that goes wrong would. */
static bool make_record(struct machine *m, const struct list *pairs, struct value source,
                        struct value *value)
{
    struct context *cx = m->cx;
    struct record *record = record_create(cx, (size_t)pairs->count, value);
    for (int64_t i = 0; record && i < pairs->count; i++) {
        const struct value *pair = pairs->items[i].list->items;
        const struct field *old = record_find(record, pair->string);
        if (old && old->value.kind == VALUE_TENSOR && !machine_is_python(m) &&
            source.kind == VALUE_RECORD &&
            (pair[1].kind != VALUE_TENSOR || pair[1].node != old->value.node)) {
            error_set(cx->err, "two fields get the key '%s', so a tensor would be lost",
                      pair->string);
            return error_hint(cx->err, "make the keys differ, or leave one out with `if`");
        }
        if (!record_put(cx, record, pair->string, pair[1]))
            return false;
    }
    if (record && source.kind == VALUE_RECORD)
        record->metadata = source.record->metadata;
    return record != NULL;
}

/* Refuses at once a list that is sure to pass the limit. */
static bool check_length(struct context *cx, const struct comprehension *c,
                         const struct iterator *items)
{
    int64_t length =
        items->source.kind == VALUE_LIST && c->clause_count == 1 && items->position == 0
            ? items->source.list->count
            : 0;
    return length <= GRAPH_OPERATIONS_MAX || graph_spend(cx->graph, (size_t)length);
}

bool evaluate_comprehension(struct machine *m, const struct comprehension *c, struct value *value)
{
    struct context *cx = m->cx;
    struct value items, all;
    if (!evaluate(m, c->clauses->steps))
        return false;
    bool is_own = machine_top(m)->kind != VALUE_ITERATOR, done = false;
    struct frame *frame = iterator_of(cx, *machine_top(m), &items)
                              ? frame_create(cx, m->frame, c->slot_count + c->clause_count)
                              : NULL;
    struct iterator *generator =
        frame ? iterator_create(cx, next_of_generator, (struct value){0}, value) : NULL;
    if (!generator)
        return false;
    frame_set(cx, frame, c->slot_count, items);
    generator->frame = frame;
    generator->comprehension = c;
    generator->unit = m->unit;
    if (c->kind == COMPREHENSION_GENERATOR)
        return true;
    if (!machine_push(m, *value) ||
        (is_own && !try_at_once(m, generator, items.iterator, &all, &done)) ||
        (!done && !(check_length(cx, c, items.iterator) && iterator_drain(cx, *value, &all))))
        return false;
    *value = all;
    return c->kind == COMPREHENSION_LIST || make_record(m, all.list, items.iterator->source, value);
}
