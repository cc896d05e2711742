/* A source over another. An element of that one may be cut at either end of a run. */
#include "run/reinterpret.h"

#include <string.h>

#include "base/sizes.h"

enum { BUFFER_SIZE = 4 << 10 };

struct reinterpreted {
    struct source source;
    const struct node *whole;
};

static bool read_bytes(struct source *source, int64_t first, int64_t count, void *buffer,
                       struct error *err)
{
    struct source *whole = ((const struct reinterpreted *)source)->whole->source;
    int64_t size = (int64_t)dtype_size(whole->dtype),
            at = first * (int64_t)dtype_size(source->dtype);
    char *to = buffer;
    for (int64_t left = count * (int64_t)dtype_size(source->dtype), done; left > 0;
         left -= done, at += done, to += done) {
        _Alignas(DTYPE_MAX_SIZE) char elements[BUFFER_SIZE];
        bool is_direct = at % size == 0 && left >= size && (uintptr_t)to % (uintptr_t)size == 0;
        int64_t wanted = is_direct
                             ? left / size
                             : size_min(size_divide_up(at % size + left, size), BUFFER_SIZE / size);
        done = size_min(wanted * size - at % size, left);
        if (!source_read(whole, at / size, wanted, is_direct ? to : elements, err))
            return false;
        if (!is_direct)
            memcpy(to, elements + at % size, (size_t)done);
    }
    return true;
}

struct node *reinterpret_node(struct graph *g, struct node *x, enum dtype dtype)
{
    if (!x || (x->count > 0 && x->source->sequential && !x->source->spool(x->source, g->err)))
        return NULL;
    struct shape shape = {1, {node_size(x) / (int64_t)dtype_size(dtype)}};
    struct reinterpreted model = {
        {x->count > 0 ? x->source->name : "memory", dtype, shape.extent[0], .read = read_bytes}, x};
    return graph_source_over(g, arena_copy(g->arena, &model, sizeof model, g->err), &shape, &x, 1);
}
