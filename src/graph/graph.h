/* The graph of nodes that a program becomes. Nothing is computed here.
 *
 * Equal nodes are one node. A function that fails returns NULL and sets the graph's error, and
 * returns NULL when given NULL, so a formula needs checking only once, at its end. */
#ifndef TENSQ_GRAPH_GRAPH_H
#define TENSQ_GRAPH_GRAPH_H

#include "base/table.h"
#include "bytecode/core.h"
#include "scalar/signature.h"
#include "tensor/expanded.h"
#include "tensor/layout.h"
#include "tensor/source.h"

enum { GRAPH_OPERATIONS_MAX = 4000000 };

enum node_kind {
    NODE_SOURCE,
    NODE_CONSTANT,    /* one value everywhere; every empty tensor is one */
    NODE_IOTA,        /* each element's number in C order */
    NODE_PLACEHOLDER, /* for each of many tensors, as in graph/lift.h; it has no elements */
    NODE_VIEW,        /* elements of its input, picked by their numbers in C order */
    NODE_MAP,         /* its inputs have its shape */
    NODE_REDUCE,      /* folds each run of `row.length` elements of its input */
    NODE_CONCAT,
    NODE_PRODUCT, /* sums the products of its two inputs over their last axes */
    NODE_CORE     /* a vector; its inputs are values, picks if it has any, offsets if it has any */
};

/* The geometry of a reduction in the tensor that it was asked of. */
struct row {
    int64_t length; /* elements folded into each result */
    int64_t inner;  /* results whose elements are interleaved */
};

/* The terms in each sum of a product, and in each chain of them. */
struct terms {
    int64_t count, chain;
};

/* Whether a node is the core of a stage, which a program cannot say. */
static inline bool node_kind_is_core(enum node_kind kind)
{
    return kind == NODE_PRODUCT || kind == NODE_CORE;
}

/* What becomes of the events of a map, as in enum flag. */
enum event_rule {
    EVENTS_COUNT,
    EVENTS_IGNORED,
    EVENTS_OF_CHOSEN /* a select, under which only those of the element that it chooses count */
};

struct node {
    enum node_kind kind;
    enum dtype dtype;
    const struct shape *shape;
    int64_t count;
    size_t id; /* above that of every input */
    size_t input_count;
    struct node **inputs;

    union {
        unsigned char constant[DTYPE_MAX_SIZE];
        const struct layout *view;
        struct {
            enum op op;
            enum event_rule events;
        };
        enum reducer reducer;
        int axis;
        struct terms terms;
        const struct core *core;
        size_t serial;
    };

    /* Of the nearest reduction that this node is computed from; zeros if there is none. */
    struct row row;

    bool may_raise; /* events come from it, or from below it, that a select could discard */
    bool discards;  /* it is such a select, or is computed from one */
    /* The newest that this node depends on, or NULL. Such a node cannot be computed. */
    const struct node *placeholder;

    /* The elements in C order: a NODE_SOURCE's, or any node's once they have been kept. */
    struct source *source;

    /* See graph/holds.h. */
    int holds, held_users, unsettled_holds;
    bool is_listed, is_unsettled;
    bool is_immediate; /* its elements are collected with it, so it needs no holding */
    struct node *next_changed, *next_unheld, *next_unsettled;

    /* What lies between it and computed elements, as of its making. See value/loop.h. */
    struct backlog {
        int64_t kept_size;     /* about the bytes of the kept elements that it needs */
        int64_t writable_size; /* of the largest writable node among them */
        int64_t stored_size;   /* of the largest formula in it that a loop has given a name */
        int depth;             /* the longest path of operations */
        int stores;            /* the most on one path that a loop has given a name */
    } backlog;
    bool is_stored; /* it is one of those */

    /* Set while the elements may be changed in place, on behalf of this. See run/writable.h. */
    const void *writer;

    /* For the planner and the runner. */
    struct temporary *kept; /* owns `source`, and is freed with it; or NULL */
    struct node *original;  /* the node that this one is a guarded copy of, or NULL */
    int times_computed;     /* whole */
    float share_planned;    /* what its parts have cost so far, where the whole costs 1 */
    bool needs_plan;        /* run/direct.h has failed on it */
    int64_t times_picked;   /* that run/direct.h has wanted a small part of it */
    struct usage *usage;    /* while a plan is made */
};

static inline int64_t node_size(const struct node *node)
{
    return node->count * (int64_t)dtype_size(node->dtype);
}

static inline bool node_is_in_memory(const struct node *node)
{
    return node->source && node->source->memory;
}

/* Whether it is a view of an input that tensor/expanded.h can read. */
static inline bool node_can_expand(const struct node *node)
{
    const struct node *whole = node->kind == NODE_VIEW && !node->source ? node->inputs[0] : NULL;
    return whole && whole->kind == NODE_SOURCE && !whole->kept && whole->input_count == 0 &&
           expanded_suits(whole->source, node->view);
}

/* Whether an input is one of the two between which an EVENTS_OF_CHOSEN chooses. */
static inline bool node_is_choice(const struct node *node, size_t input)
{
    return node->kind == NODE_MAP && node->events == EVENTS_OF_CHOSEN && input < 2;
}

/* Set `arena` and `err`, and leave the rest zero. The arena owns the nodes. */
struct graph {
    struct arena *arena;
    struct error *err;
    struct table nodes;
    size_t made; /* the number of the next node */
    size_t operations;
    bool has_storage_dtype; /* some node has one */

    /* While this is set, an operation on operands of its shape raises no flag where it is false. */
    struct node *guard;

    /* The placeholder whose elements were needed, if that is why something has failed or may fail.
     */
    const struct node *asked_for;

    /* See graph/holds.h. */
    struct node *unheld;    /* those with kept elements that nothing held when they were listed */
    struct node *unsettled; /* those whose holds have changed since they were counted */
    bool has_kept;
};

/* Counts operations or list items against GRAPH_OPERATIONS_MAX. */
bool graph_spend(struct graph *g, size_t operations);

/* The source has as many elements as the shape, and outlives the graph. */
struct node *graph_source(struct graph *g, struct source *source, const struct shape *shape);

/* The same for a source that reads the elements of other nodes, and so holds them. */
struct node *graph_source_over(struct graph *g, struct source *source, const struct shape *shape,
                               struct node **others, size_t count);

/* The same as a node that no other equals, which costs less to make. It borrows the shape. */
struct node *graph_new_source(struct graph *g, struct source *source, const struct shape *shape);

/* Such a node with room of its own for a few elements, which the caller fills in. */
struct node *graph_new_elements(struct graph *g, enum dtype dtype, const struct shape *shape,
                                int64_t count, void **elements);

/* A source over elements in memory that outlives the graph. */
struct source *graph_memory_source(struct graph *g, enum dtype dtype, int64_t count,
                                   const void *elements);

struct node *graph_constant(struct graph *g, enum dtype dtype, const struct shape *shape,
                            const void *element);

struct node *graph_iota(struct graph *g, const struct shape *shape);

/* For each row of `rows`, which is not empty. Without a `leader` it is a new one each time. With
 * one, it has as many rows as that placeholder, and goes along with it. */
struct node *graph_placeholder(struct graph *g, struct node *rows, const struct node *leader);

/* Fails, and notes that the cause is that a placeholder has no elements. */
bool graph_ask_for(struct graph *g, const struct node *placeholder);

/* The layout's positions are numbers of x's elements, in C order. */
struct node *graph_view(struct graph *g, struct node *x, const struct layout *layout);

/* The operands have one shape, and dtypes for which the operation has a kernel. For OP_CAST,
 * `dtype` is the target; it is otherwise the operation's result. */
struct node *graph_map(struct graph *g, enum op op, enum event_rule events, enum dtype dtype,
                       struct node **operands);

/* The same node on other inputs, of the same shapes and dtypes. `events` counts for a map. */
struct node *graph_rebuild(struct graph *g, const struct node *x, enum event_rule events,
                           struct node **inputs);

/* A view with the axes whose bits are set after the others. */
struct node *graph_axes_last(struct graph *g, struct node *x, uint32_t axes);

/* Folds the axes whose bits are set, leaving each with an extent of 1. They must not be empty,
 * unless the result is, and the reducer must take x's dtype. */
struct node *graph_fold(struct graph *g, enum reducer reducer, struct node *x, uint32_t axes);

/* The same, where x has those axes last already, and the result's shape is known. */
struct node *graph_fold_runs(struct graph *g, enum reducer reducer, struct node *x, struct row row,
                             const struct shape *shape);

/* See bytecode/product.h for the dtypes. The inputs broadcast to the shape with the terms as one
 * more axis. The shape has no extent of 1, and leaves room for the three axes that a stage adds. */
struct node *graph_product(struct graph *g, struct node *a, struct node *b, struct terms terms,
                           const struct shape *shape, enum dtype dtype);

/* The parts have one dtype, and one shape but for the axis. */
struct node *graph_concat(struct graph *g, struct node **parts, size_t count, int axis);

/* `picks` or `offsets` is NULL if the core takes none. The offsets are in memory, start at 0
 * and never fall. They end at the count of the values or, to filter, locate or repeat, of the
 * result. */
struct node *graph_core(struct graph *g, struct core core, struct node *values, struct node *picks,
                        struct node *offsets);

/* The units of such a node, as in enum batch_share. */
int64_t graph_core_units(const struct core *core, struct node *const *inputs);

#endif
