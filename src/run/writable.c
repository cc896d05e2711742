/* Moving or copying the elements. */
#include "run/writable.h"

#include <string.h>

#include "base/sizes.h"
#include "graph/holds.h"
#include "run/direct.h"
#include "run/temporary.h"
#include "tensor/strided.h"

static struct node *copy(struct runner *runner, struct node *x)
{
    struct sink *sink;
    struct node *own = temporary_create_like(runner->graph, x, &runner->options, &sink);
    if (!own)
        return NULL;
    const void *elements = sink->memory && direct_is_small(x) ? direct_elements(runner, x) : NULL;
    if (elements)
        memcpy(sink->memory, elements, (size_t)node_size(x));
    return elements || run_roots(runner, &(struct root){x, .sink = sink}, 1, RUN_AGAIN,
                                 runner->graph->err)
               ? own
               : NULL;
}

struct node *writable_take(struct runner *runner, struct node *x, const void *writer,
                           void **elements)
{
    struct graph *g = runner->graph;
    graph_settle_holds(g);
    bool is_free = x->writer && x->writer == writer && x->kept && x->held_users == 0;
    struct node *own = is_free ? temporary_move(g, x) : copy(runner, x);
    if (!own || !(*elements = temporary_elements(own, g->err)))
        return NULL;
    own->writer = writer;
    return own;
}

const void *writable_operand(struct runner *runner, struct node *x)
{
    struct error *err = runner->graph->err;
    const void *elements = direct_elements(runner, x);
    if (elements)
        return elements;
    bool is_file = x->source && !x->kept;
    if (is_file ? !run_force(runner, &x, 1, RUN_AGAIN, err) : !run_keep(runner, x, err))
        return NULL;
    return x->kept ? temporary_elements(x, err) : x->source->memory;
}

enum { SHARE_SIZE_MIN = 512 << 10 };

/* Each share is a range of the first axis that is long enough. */
struct shared_copy {
    const struct layout *part;
    const struct access *from_access;
    size_t size;
    void *to;
    const void *from;
    int axis, shares;
};

static void put_share(void *context, int index)
{
    const struct shared_copy *all = context;
    struct layout part = *all->part;
    struct access from = *all->from_access;
    int64_t *extent = &part.shape.extent[all->axis], first = *extent * index / all->shares;
    *extent = *extent * (index + 1) / all->shares - first;
    part.access.offset += first * part.access.stride[all->axis];
    from.offset += first * from.stride[all->axis];
    strided_copy(&part.shape, all->size, all->to, &part.access, all->from, &from);
}

void writable_put(struct runner *runner, const struct layout *part, size_t size, void *to,
                  const void *from, const struct access *from_access)
{
    const struct shape *shape = &part->shape;
    int64_t shares = size_min(runner->threads, shape_count(shape) * (int64_t)size / SHARE_SIZE_MIN);
    int axis = 0;
    while (axis < shape->rank && shape->extent[axis] < shares)
        axis++;
    if (shares > 1 && axis < shape->rank)
        thread_pool_run(
            runner->pool, (int)shares, put_share,
            &(struct shared_copy){part, from_access, size, to, from, axis, (int)shares});
    else
        strided_copy(shape, size, to, &part->access, from, from_access);
}
