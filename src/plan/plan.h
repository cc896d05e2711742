/* The planner: from nodes that are wanted to the stages that compute them. */
#ifndef TENSQ_PLAN_PLAN_H
#define TENSQ_PLAN_PLAN_H

#include "bytecode/executor.h"
#include "graph/graph.h"
#include "tensor/sink.h"

_Static_assert((int)BOX_RANK_MAX == (int)RANK_MAX, "a domain is a shape");

/* A node and where its elements go. A sink that is ordered must be the only root of its plan. */
struct root {
    struct node *node;
    struct sink *sink;
};

/* None of these changes a result. */
struct plan_options {
    bool fuse;
    int64_t buffer_size; /* bytes in the largest buffer of an ordinary task */
    int64_t row_limit;   /* elements of a row that may be kept in cache between phases */
    int64_t held_size;   /* bytes of a temporary that stays in memory; larger ones are files */
    int64_t device_size; /* bytes of memory on the executor's device, or 0 if it has none */
};

enum storage_kind {
    STORAGE_GIVEN,     /* a source of the graph, or a root's sink */
    STORAGE_TEMPORARY, /* written by one stage for later ones */
    STORAGE_JOINED,    /* a concatenation, put together as it is read */
    STORAGE_CONSTANT   /* a part of one */
};

/* A part has a run of elements for each point of the axes outside the joined one. */
struct storage_part {
    struct storage *storage;
    int64_t offset, gap; /* elements before its first run, and between two runs */
};

/* The elements of a node in C order. The driver fills in a temporary's source, sink and place, and
 * a joined or constant one's source. */
struct storage {
    enum storage_kind kind;
    struct node *node;
    struct source *source;
    struct sink *sink;
    struct storage_part *parts;      /* STORAGE_JOINED: one for each input of the node */
    struct storage *padded;          /* and the joined one among them, if the rest are constants */
    const struct stage *last_reader; /* after which a temporary is dead */
    int reader_count;                /* loads of it in the whole plan */
    int number;                      /* names a temporary */
    bool is_part;                    /* of a joined storage, which only the host can read */
    bool on_device;
    void *address; /* there */
};

/* A load or a store: positions in a storage for the points of a stage's domain. */
struct port {
    struct storage *storage; /* NULL for an iota */
    enum dtype dtype;
    struct access access;
};

/* The domain is cut into tasks the size of `workload.largest`. They are taken in C order of their
 * kept axes, and for each of those boxes in C order of the reduced axes.
 *
 * A stage with a core has no program, but for its counts of loads and stores. Its domain is
 * the result, and its loads are the values and the picks, without a storage if they have no
 * elements. */
struct stage {
    struct box domain;
    struct program program;
    struct workload workload;
    struct port *loads, *stores;
    const struct core *core;
    const int64_t *offsets; /* of its lists, or NULL */
    int64_t unit_count, counts[BATCH_ARRAYS];
    struct stage *next;
};

struct plan_options plan_default_options(void);

/* The same options, for an executor whose device has that many bytes free. */
struct plan_options plan_options_for_device(struct plan_options options, int64_t size);

/* Gives the stages in the order in which to run them; NULL if there is nothing to compute. They
 * live in the arena. */
bool plan_build(struct arena *arena, const struct plan_options *options, const struct root *roots,
                size_t count, struct stage **first, struct error *err);

#endif
