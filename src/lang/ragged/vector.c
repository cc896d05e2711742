/* The primitives of bytecode/batch.h, as formulas. */
#include "lang/ragged/vector.h"

#include "base/sizes.h"

struct node *vector_in_memory(struct graph *g, enum dtype dtype, int64_t count,
                              const void *elements)
{
    return graph_source(g, graph_memory_source(g, dtype, count, elements),
                        &(struct shape){1, {count}});
}

struct node *vector_iota(struct graph *g, int64_t count)
{
    return graph_iota(g, &(struct shape){1, {count}});
}

struct node *vector_flat(struct graph *g, struct node *x)
{
    return x ? graph_reshape(g, x, &(struct shape){1, {x->count}}) : NULL;
}

struct node *vector_slice(struct graph *g, struct node *x, int64_t first, int64_t count)
{
    return graph_view(g, x, &(struct layout){{1, {count}}, {first, {1}}});
}

struct node *vector_gather(struct graph *g, struct node *x, struct node *picks)
{
    return graph_primitive(g, (struct primitive){PRIMITIVE_GATHER, .width = 1}, x, picks, NULL);
}

struct node *vector_repeat(struct graph *g, struct node *x, struct node *offsets)
{
    if (x && offsets && x->count == 1)
        return graph_broadcast(g, x, &(struct shape){1, {offsets_end(offsets)}});
    return graph_primitive(g, (struct primitive){.kind = PRIMITIVE_REPEAT}, x, NULL, offsets);
}

/* The truths in each run of FILTER_RUN, of which the last may be short. */
static struct node *count_runs(struct graph *g, struct node *mask)
{
    int64_t whole = mask->count / FILTER_RUN, rest = mask->count % FILTER_RUN;
    struct layout runs = {{2, {whole, FILTER_RUN}}, {0, {FILTER_RUN, 1}}};
    struct node *counts[] = {
        vector_flat(g, graph_reduce(g, REDUCE_SUM, graph_view(g, mask, &runs), 2)),
        graph_reduce(g, REDUCE_SUM, vector_slice(g, mask, whole * FILTER_RUN, rest), 1)};
    return rest == 0 ? counts[0] : graph_concat(g, counts, 2, 0);
}

/* The counts are kept, because a mask often selects from several tensors. */
struct node *offsets_of_truths(struct context *cx, struct node *mask)
{
    struct node *counts = mask ? count_runs(cx->graph, mask) : NULL;
    return vector_force(cx, counts) ? offsets_of_lengths(cx, counts) : NULL;
}

struct node *vector_filter_runs(struct graph *g, struct node *x, struct node *mask,
                                struct node *runs)
{
    if (x && runs && offsets_end(runs) == x->count)
        return x;
    return graph_primitive(g, (struct primitive){.kind = PRIMITIVE_FILTER}, x, mask, runs);
}

struct node *vector_filter(struct context *cx, struct node *x, struct node *mask)
{
    return x ? vector_filter_runs(cx->graph, x, mask, offsets_of_truths(cx, mask)) : NULL;
}

bool vector_both(struct graph *g, struct node *a, struct node *b, struct node **both)
{
    if (!a || !b || a == b) {
        *both = a ? a : b;
        return true;
    }
    return (*both = graph_binary(g, OP_AND, a, b)) != NULL;
}

/* Structure is computed even while the runner only explains, because the plans depend on it. */
static bool compute_now(struct context *cx, struct node *x, struct sink *sink)
{
    if (!x)
        return false;
    bool explains = cx->runner->explains;
    cx->runner->explains = false;
    bool computed = sink ? run_roots(cx->runner, &(struct root){x, sink}, 1, RUN_AGAIN, cx->err)
                         : run_force(cx->runner, &x, 1, RUN_AGAIN, cx->err);
    cx->runner->explains = explains;
    return computed;
}

const void *vector_force(struct context *cx, struct node *x)
{
    return x && compute_now(cx, x, NULL) ? x->source->memory : NULL;
}

bool vector_find(struct context *cx, struct node *truths, int64_t *position)
{
    struct graph *g = cx->graph;
    *position = -1;
    if (!truths || truths->count == 0)
        return truths != NULL;
    struct node *any = graph_reduce(g, REDUCE_MAX, truths, 1);
    const int64_t *first = vector_force(
        cx, graph_select(g, any, graph_reduce(g, REDUCE_ARGMAX, truths, 1), graph_integer(g, -1)));
    if (first)
        *position = *first;
    return first != NULL;
}

struct node *offsets_create(struct context *cx, int64_t lists, int64_t **array)
{
    *array = arena_alloc(cx->arena, (size_t)lists + 1, sizeof **array, cx->err);
    return vector_in_memory(cx->graph, DTYPE_I64, lists + 1, *array);
}

struct node *offsets_evenly(struct context *cx, int64_t lists, int64_t length)
{
    int64_t *array;
    struct node *offsets = offsets_create(cx, lists, &array);
    for (int64_t i = 0; offsets && i <= lists; i++)
        array[i] = i * length;
    return offsets;
}

struct node *offsets_of_lengths(struct context *cx, struct node *lengths)
{
    int64_t *array;
    struct node *offsets = lengths ? offsets_create(cx, lengths->count, &array) : NULL;
    if (!offsets)
        return NULL;
    struct sink sink = {.name = "offsets", .memory = array + 1};
    if (!compute_now(cx, graph_cast(cx->graph, lengths, DTYPE_I64), &sink))
        return NULL;
    for (int64_t i = 1, end = 0, count = lengths->count; i <= count; i++)
        array[i] = end += array[i];
    return offsets;
}

/* Takes a mask in order, and notes how many truths came before the end of each list and run. */
struct tally {
    struct sink sink;
    const int64_t *ends, *ends_end; /* of the lists that are still open */
    int64_t *lists, *runs;
    int64_t total;
};

static bool tally_truths(struct sink *sink, int64_t first, const void *bytes, size_t size,
                         struct error *err)
{
    (void)err;
    struct tally tally = *(struct tally *)sink;
    const uint8_t *truths = bytes;
    for (int64_t end = first + (int64_t)size, count; first < end; first += count, truths += count) {
        uint16_t before[FILTER_RUN + 1] = {0};
        count = size_min(end - first, FILTER_RUN - first % FILTER_RUN);
#pragma GCC unroll 8
        for (int i = 0, sum = 0; i < count; i++)
            before[i + 1] = (uint16_t)(sum += truths[i]);
        for (; tally.ends < tally.ends_end && *tally.ends <= first + count; tally.ends++)
            *tally.lists++ = tally.total + before[*tally.ends - first];
        tally.runs[first / FILTER_RUN + 1] = tally.total += before[count];
    }
    *(struct tally *)sink = tally;
    return true;
}

struct node *offsets_among_truths(struct context *cx, struct node *lists, struct node *mask,
                                  struct node **runs)
{
    struct tally tally = {.sink = {.name = "offsets", .ordered = true, .write = tally_truths}};
    struct node *offsets = mask ? offsets_create(cx, lists->count - 1, &tally.lists) : NULL;
    *runs =
        offsets ? offsets_create(cx, size_divide_up(mask->count, FILTER_RUN), &tally.runs) : NULL;
    tally.ends = offsets_array(lists);
    tally.ends_end = tally.ends + lists->count;
    if (*runs && !compute_now(cx, mask, &tally.sink))
        *runs = NULL;
    return *runs ? offsets : NULL;
}

struct node *offsets_compose(struct context *cx, struct node *outer, struct node *inner)
{
    struct node *composed = vector_gather(cx->graph, inner, outer);
    return vector_force(cx, composed) ? composed : NULL;
}

struct node *offsets_starts(struct graph *g, struct node *offsets)
{
    return offsets ? vector_slice(g, offsets, 0, offsets->count - 1) : NULL;
}

struct node *offsets_lengths(struct graph *g, struct node *offsets)
{
    struct node *ends = offsets ? vector_slice(g, offsets, 1, offsets->count - 1) : NULL;
    return graph_binary(g, OP_SUBTRACT, ends, offsets_starts(g, offsets));
}

struct node *offsets_positions(struct graph *g, struct node *offsets, struct node *starts)
{
    if (!offsets)
        return NULL;
    struct node *shifts = offsets_starts(g, offsets);
    if (starts)
        shifts = graph_binary(g, OP_SUBTRACT, shifts, starts);
    struct node *numbers = vector_iota(g, offsets_end(offsets));
    return graph_binary(g, OP_SUBTRACT, numbers, vector_repeat(g, shifts, offsets));
}
