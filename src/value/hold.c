/* Walking values for their nodes. Holders wait on a stack that runs through them, so nothing
 * recurses. */
#include "value/hold.h"

#include "graph/holds.h"
#include "value/alias.h"
#include "value/callable.h"
#include "value/each.h"
#include "value/iterator.h"
#include "value/list.h"
#include "value/record.h"
#include "value/text_tensor.h"

struct holding {
    struct graph *g;
    struct holder *waiting;
};

#define OWNER_OF(type, part) ((type *)((char *)(part)-offsetof(type, holder)))

/* Only its counts ever change. */
static void count_hold(struct holding *h, const struct holder *counted, int change)
{
    struct holder *holder = (struct holder *)counted;
    holder->holds += change;
    if ((holder->holds > 0) == holder->holds_items || holder->is_waiting)
        return;
    holder->is_waiting = true;
    holder->next = h->waiting;
    h->waiting = holder;
}

/* A node that is held on behalf of anything but its writer cannot be changed in place. */
static void hold_node(struct holding *h, struct node *node, const struct alias *alias, int change)
{
    if (node && change > 0 && node->writer && !(alias && alias->identity == node->writer))
        node->writer = NULL;
    graph_hold(h->g, node, change);
}

static void hold_ragged(struct holding *h, const struct ragged *r, int change)
{
    hold_node(h, r->values, NULL, change);
    for (int axis = 0; axis < r->rank; axis++) {
        hold_node(h, r->levels[axis].offsets, NULL, change);
        hold_node(h, r->levels[axis].present, NULL, change);
    }
}

/* `home` is the frame that has the value, or NULL. */
static void hold(struct holding *h, const struct value *value, const struct frame *home, int change)
{
    switch (value->kind) {
    case VALUE_TENSOR:
        hold_node(h, value->node, value->alias, change);
        break;
    case VALUE_RAGGED:
        hold_ragged(h, value->ragged, change);
        break;
    case VALUE_SELECTIONS:
        hold_ragged(h, value->selections->lists.ragged, change);
        break;
    case VALUE_TEXT:
        hold(h, &value->text->codes, NULL, change);
        break;
    case VALUE_LIST:
        count_hold(h, &value->list->holder, change);
        break;
    case VALUE_RECORD:
        count_hold(h, &value->record->holder, change);
        break;
    case VALUE_ITERATOR:
        count_hold(h, &value->iterator->holder, change);
        break;
    case VALUE_SLICE:
        for (int i = 0; i < 3; i++)
            if (value->slice[i].kind == VALUE_TENSOR)
                hold_node(h, value->slice[i].node, NULL, change);
        break;
    case VALUE_FUNCTION:
        hold(h, &value->callable->defaults, NULL, change);
        if (value->callable->frame && value->callable->frame != home)
            count_hold(h, &value->callable->frame->holder, change);
        break;
    default:
        break;
    }
}

static void hold_list(struct holding *h, const struct list *list, int change)
{
    for (int64_t i = 0; list->items && i < list->count; i++)
        hold(h, &list->items[i], NULL, change);
    for (size_t i = 0; list->wholes && list->wholes[i]; i++)
        hold_node(h, list->wholes[i], NULL, change);
    hold_node(h, list->pieces.base, NULL, change);
    hold_node(h, list->stacked, NULL, change);
}

static void hold_items(struct holding *h, struct holder *holder, int change)
{
    if (holder->kind == HOLDER_LIST) {
        hold_list(h, OWNER_OF(struct list, holder), change);
    } else if (holder->kind == HOLDER_RECORD) {
        const struct record *record = OWNER_OF(struct record, holder);
        for (size_t i = 0; i < record->count; i++)
            hold(h, &record->fields[i].value, NULL, change);
    } else if (holder->kind == HOLDER_FRAME) {
        const struct frame *frame = OWNER_OF(struct frame, holder);
        for (int i = 0; i < frame->count; i++)
            hold(h, &frame->slots[i], frame, change);
        if (frame->outer)
            count_hold(h, &frame->outer->holder, change);
    } else {
        const struct iterator *iterator = OWNER_OF(struct iterator, holder);
        hold(h, &iterator->source, NULL, change);
        if (iterator->frame)
            count_hold(h, &iterator->frame->holder, change);
    }
}

static void spread(struct holding *h)
{
    for (struct holder *holder; (holder = h->waiting);) {
        h->waiting = holder->next;
        holder->next = NULL;
        holder->is_waiting = false;
        if ((holder->holds > 0) != holder->holds_items) {
            holder->holds_items = holder->holds > 0;
            hold_items(h, holder, holder->holds_items ? 1 : -1);
        }
    }
}

void value_hold_in_frame(struct context *cx, struct frame *frame, const struct value *value,
                         int change)
{
    struct holding h = {cx->graph};
    hold(&h, value, frame, change);
    spread(&h);
}

void holder_change(struct context *cx, struct holder *holder, int change)
{
    struct holding h = {cx->graph};
    count_hold(&h, holder, change);
    spread(&h);
}

bool value_store(struct context *cx, struct value *value)
{
    const struct comparison *why = value->why;
    if (!cx->is_check)
        value->why = NULL;
    else if (why && !(value_is_number(why->left) && value_is_number(why->right)))
        cx->first_collectable = cx->graph->made;
    struct alias *shown = value->kind == VALUE_LIST && value->list->shown && !value->alias
                              ? value->list->pieces.alias
                              : NULL;
    if ((shown && !(value->alias = alias_blur(cx, shown))) || !alias_attach(cx, value))
        return false;
    if (value->alias)
        value->alias->identity->stored = cx->serial;
    return true;
}

void value_collect(struct context *cx, size_t first)
{
    if (cx->graph->has_kept)
        run_collect(cx->runner, first > cx->first_collectable ? first : cx->first_collectable);
}
