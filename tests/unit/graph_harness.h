/* A graph over sources that count what is read of them, for the tests of graph, plan and run. */
#ifndef TENSQ_TESTS_GRAPH_HARNESS_H
#define TENSQ_TESTS_GRAPH_HARNESS_H

#include "graph/formula.h"
#include "suite.h"

static struct budget budget;
static struct arena arena;
static struct error err;
static struct graph graph, *const g = &graph;

static inline void open_graph(void)
{
    budget.limit = 256 << 20;
    arena = (struct arena){.budget = &budget};
    graph = (struct graph){.arena = &arena, .err = &err};
}

static inline void close_graph(void)
{
    arena_release(&arena);
    ck_assert_uint_eq(budget.used, 0);
}

/* float32 elements that are their own numbers modulo 1000. */
struct counted {
    struct source source;
    _Atomic int64_t elements_read;
    int64_t end;      /* of the last read, if it is sequential */
    int64_t fails_at; /* the element that cannot be read, or -1 */
};

static inline bool read_counted(struct source *source, int64_t first, int64_t count, void *buffer,
                                struct error *failure)
{
    struct counted *counted = (struct counted *)source;
    if (first <= counted->fails_at && counted->fails_at < first + count)
        return error_set(failure, "planted failure");
    if (source->sequential && first < counted->end)
        return error_set(failure, "a pipe was read backward");
    if (source->sequential)
        counted->end = first + count;
    counted->elements_read += count;
    for (int64_t i = 0; i < count; i++)
        ((float *)buffer)[i] = (float)((first + i) % 1000);
    return true;
}

static inline bool spool_counted(struct source *source, struct error *failure)
{
    (void)failure;
    source->sequential = false;
    return true;
}

static inline struct node *matrix(int64_t rows, int64_t columns)
{
    struct counted *counted = arena_alloc(&arena, 1, sizeof *counted, &err);
    counted->source = (struct source){"counted", DTYPE_F32, rows * columns, .read = read_counted,
                                      .spool = spool_counted};
    counted->fails_at = -1;
    return graph_source(g, &counted->source, &(struct shape){2, {rows, columns}});
}

static inline struct node *transposed(struct node *x)
{
    const int64_t *extent = x->shape->extent;
    return graph_view(g, x, &(struct layout){{2, {extent[1], extent[0]}}, {0, {1, extent[1]}}});
}

/* x minus its maximum over the axes. */
static inline struct node *shifted(struct node *x, uint32_t axes)
{
    return graph_binary(g, OP_SUBTRACT, x, graph_reduce(g, REDUCE_MAX, x, axes));
}

static inline Suite *graph_suite(const char *name, const TTest *const *tests)
{
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, 120);
    tcase_add_checked_fixture(all, open_graph, close_graph);
    for (; *tests; tests++)
        tcase_add_test(all, *tests);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, all);
    return suite;
}

#endif
