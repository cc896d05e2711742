/* Lists: of any values, or of the pieces of one tensor. */
#ifndef TENSQ_VALUE_LIST_H
#define TENSQ_VALUE_LIST_H

#include "value/value.h"

/* Consecutive ranges of one axis. Each is `length` long, the first `longer` one more, and none
 * passes the end; or, with `bounds`, piece i runs from bounds[2i] to bounds[2i + 1]. */
struct pieces {
    struct node *base;
    int axis;
    bool drops_axis;
    int64_t length, longer;
    const int64_t *bounds;
    struct alias *alias; /* of the base, or of the record that a list shows; or NULL */
};

/* What a list shows of a record. A loop that begins on it at once sees the record's changes, as in
 * Python. */
enum record_aspect { RECORD_KEYS, RECORD_VALUES, RECORD_ITEMS };

struct list {
    int64_t count;
    struct value *items; /* NULL for pieces */
    struct pieces pieces;
    struct node **wholes; /* that the items' tensors are views of, up to a NULL; or NULL */
    struct node *stacked; /* the list as one tensor, if that is known; or NULL */
    int64_t weight;   /* items at all depths, each as often as it is shared, up to past the limit */
    int64_t capacity; /* of `items` */
    struct holder holder;
    uint64_t checked; /* see alias_check_all */
    int depth;        /* of the lists and records in it */
    bool is_plain;    /* written out in literals: one tensor, wherever it can be */
    bool is_tuple;   /* written without square brackets: as an index, one subscript for each item */
    bool is_shape;   /* it is a tuple to +, == and != */
    bool is_several; /* the results of one call: never one tensor */
    bool is_settled; /* see loop_settle */
    const char *names; /* of several results, separated by spaces; or NULL */

    /* The pieces of a range are weak integers. `step` is 0 for any other list. */
    int64_t start, step;

    const struct record *shown; /* or NULL */
    enum record_aspect aspect;
};

/* An empty list with room for `capacity` items, and its value. NULL with the error set. */
struct list *list_create(struct context *cx, size_t capacity, struct value *value);

/* The same items, to be replaced one by one, of a list that has them. NULL with the error set. */
struct list *list_copy(struct context *cx, const struct list *list);

/* These store the item, as value_store does. The list grows if it has no room. */
bool list_append(struct context *cx, struct list *list, struct value item);

/* Puts `count` items in the place of `removed` from `start` on. The list has items, and the caller
 * sees to its alias. */
bool list_splice(struct context *cx, struct list *list, int64_t start, int64_t removed,
                 const struct value *items, int64_t count);

/* Readies a list to be changed in place: its pieces become items. */
bool list_open(struct context *cx, struct list *list);

static inline bool list_is_immutable(const struct list *list)
{
    return list->is_tuple || list->is_shape || list->is_several || list->step != 0;
}

bool list_of_pieces(struct context *cx, const struct pieces *pieces, int64_t count,
                    struct value *value);

/* The several results of a call, of which any may have failed. */
bool list_of_results(struct context *cx, struct node *const *nodes, size_t count,
                     struct value *value);

bool list_of_shape(struct context *cx, const struct shape *shape, struct value *value);

/* The index is in range. A stale item is an error. */
bool list_item(struct context *cx, const struct list *list, int64_t index, struct value *item);

/* Where a piece without bounds starts on the axis. The index may be one past the last. */
int64_t pieces_start(const struct pieces *pieces, int64_t index);

/* A piece as a view of its base. */
struct layout pieces_layout(const struct pieces *pieces, int64_t index);

/* What `for` runs over: a list itself, the rows of a tensor, the keys of a record, the characters
 * of a string, or all that an iterator has left. */
bool list_from(struct context *cx, struct value value, const struct list **list);

/* Raises a container's depth to cover an item; an error past the limit. */
bool nest_value(struct context *cx, int *depth, struct value item);

#endif
