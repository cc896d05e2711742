/* A stage: one pass over some data, which is shared out among threads as tasks.
 *
 * Its *main section* is a program or a core, and decides the tasks. Around a core there may be more
 * sections: a *load program* for each of its operands, and a *store program* for its result. They
 * run within the core's task, on just that task's elements, which pass through a *local* buffer. */
#ifndef TENSQ_PLAN_STAGE_H
#define TENSQ_PLAN_STAGE_H

#include "bytecode/executor.h"
#include "graph/graph.h"
#include "tensor/sink.h"

_Static_assert((int)BOX_RANK_MAX == (int)RANK_MAX, "a domain is a shape");

enum storage_kind {
    STORAGE_GIVEN,     /* a source of the graph, or a root's sink */
    STORAGE_TEMPORARY, /* written by one stage for later ones */
    STORAGE_LOCAL,     /* between two sections, and only ever a task's share */
    STORAGE_JOINED,    /* a concatenation, put together as it is read */
    STORAGE_CONSTANT   /* a part of one */
};

/* A part has a run of elements for each point of the axes outside the joined one. */
struct storage_part {
    struct storage *storage;
    int64_t offset, gap; /* elements before its first run, and between two runs */
};

/* The elements of a node in C order. The runner fills in a temporary's source, sink and place, and
 * a joined or constant one's source. */
struct storage {
    enum storage_kind kind;
    struct node *node;
    struct source *source;
    struct sink *sink;
    struct storage_part *parts;      /* STORAGE_JOINED: one for each input of the node */
    struct storage *padded;          /* and the joined one among them, if the rest are constants */
    const struct stage *last_reader; /* after which a temporary is dead, unless it has an owner */
    struct node *owner;              /* that keeps a temporary after the plan, or NULL */
    bool needs_memory;               /* as in struct root */
    int reader_count;                /* loads of it in the whole plan */
    int number;                      /* names a temporary */
    bool is_part;                    /* of a joined storage, which only the host can read */
    bool on_device;
    void *address; /* there */
};

/* A load or a store: positions in a storage for the points of a section's domain. */
struct port {
    struct storage *storage; /* NULL for an iota */
    enum dtype dtype;
    struct access access;
    bool is_spooled; /* set by the runner: it has a pipe, which is copied first */
};

/* How the domain of a load or store program lies over that of its core. Each axis of the core's
 * port is a group of the program's axes, which count it as digits count a number. The ports of a
 * core with batches have one axis. */
struct link {
    int port; /* the program's local one, among its loads and then its stores */
    int axis_count;
    struct link_axis {
        int axis, parent;
        int64_t unit; /* steps along the core's axis for one along this */
    } axes[RANK_MAX]; /* by group, and in each from the outermost on */
    struct box task;  /* no part of the domain that goes with one task exceeds this */
    bool is_in_order; /* the tasks take the domain in C order */
    bool expands;     /* it loads windows that overlap, and so each element many times */
    bool folds;       /* all of it is one reduction, which spans the tasks */
};

/* A place between two units (see enum batch_share), or for a scan so many elements within one. */
struct cut {
    int64_t unit, within;
};

struct batch_place {
    struct cut first, end;
    bool is_piece; /* it is linked to its neighbours by a handover */
};

struct cuts {
    struct batch_place *places;
    int64_t count; /* of batches */
    struct batch_extent largest;
    int64_t grain;     /* divides the start and the end of each batch's results */
    bool are_in_order; /* each starts where the one before it ends */
};

/* The domain is cut into boxes the size of `workload.largest`. They are taken in C order of their
 * kept axes, and for each of those boxes in C order of the reduced axes.
 *
 * A section with a core has no program, but for its counts of loads and stores, and its store
 * follows its loads. If it has batches, its domain is the result, and its loads are the values and
 * the picks, without a storage if they have no elements. */
struct section {
    struct box domain;
    struct program program;
    struct workload workload;
    struct port *loads, *stores;

    const struct link *link; /* of a load or store program */
    bool may_raise;          /* such a program can have events */

    const struct core *core; /* that has batches, or NULL */
    const int64_t *offsets;  /* of its lists or bins, or NULL */
    int64_t unit_count, counts[BATCH_ARRAYS];
    struct cuts cuts;
};

/* A load or store program has the number of the core's port. */
enum { SECTION_STORE = BATCH_RESULT, SECTION_MAIN, STAGE_SECTIONS };

struct stage {
    struct section *sections[STAGE_SECTIONS]; /* NULL for those that it lacks */
    struct stage *next;
};

static inline bool port_is_local(const struct port *port)
{
    return port->storage && port->storage->kind == STORAGE_LOCAL;
}

/* Number `index` among the loads of all the sections, or NULL past the last. */
struct port *stage_load(const struct stage *stage, int index);

/* The section whose stores are the stage's. */
static inline struct section *stage_storing(const struct stage *stage)
{
    return stage->sections[stage->sections[SECTION_STORE] ? SECTION_STORE : SECTION_MAIN];
}

static inline bool storage_is_ordered(const struct storage *storage)
{
    return storage->sink && storage->sink->ordered && !storage->sink->memory;
}

static inline int64_t storage_size(const struct storage *storage)
{
    return node_size(storage->node);
}

/* Number `index` among the storages that a load reads in the end, which are its own or those of its
 * parts; or NULL past the last. */
struct storage *port_part(const struct port *load, size_t index);

#endif
