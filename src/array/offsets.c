/* Making and reading offsets. They are held in memory, and their running totals are taken there. */
#include "array/vector.h"

#include "base/sizes.h"
#include <inttypes.h>

int64_t offsets_find(const struct node *offsets, int64_t element)
{
    return size_find_range(offsets_array(offsets), offsets->count - 1, element);
}

static struct node *create_unfilled(struct context *cx, int64_t lists, int64_t **array)
{
    if (lists == INT64_MAX) {
        error_set(cx->err, "out of memory: %" PRId64 " lists are too many", lists);
        return NULL;
    }
    struct node *offsets = run_create(cx->runner, DTYPE_I64, lists + 1);
    return offsets && (*array = run_fill(cx->runner, offsets)) ? offsets : NULL;
}

struct node *offsets_create(struct context *cx, int64_t lists, int64_t **array)
{
    struct node *offsets = create_unfilled(cx, lists, array);
    if (offsets)
        memset(*array, 0, (size_t)node_size(offsets));
    return offsets;
}

/* As a formula, equal offsets are one node, and so are equal sorts and scans. */
struct node *offsets_evenly(struct context *cx, int64_t lists, int64_t length)
{
    struct graph *g = cx->graph;
    struct node *offsets = graph_binary(g, OP_MULTIPLY, vector_iota(g, lists + (lists < INT64_MAX)),
                                        graph_integer(g, length));
    if (!offsets || node_is_in_memory(offsets))
        return offsets;
    int64_t *array = run_fill(cx->runner, offsets);
    for (int64_t i = 0; array && i <= lists; i++)
        array[i] = i * length;
    return array ? offsets : NULL;
}

struct node *offsets_of_lengths(struct context *cx, struct node *lengths)
{
    int64_t *array;
    struct node *offsets = lengths ? create_unfilled(cx, lengths->count, &array) : NULL;
    if (!offsets)
        return NULL;
    struct sink sink = {.name = "offsets", .memory = array + 1};
    array[0] = 0;
    if (!vector_pour(cx, graph_cast(cx->graph, lengths, DTYPE_I64), &sink))
        return NULL;
    /* Lengths that were checked are read again here, from a file that may have changed since. */
    for (int64_t i = 1, end = 0, count = lengths->count; i <= count; i++) {
        if (array[i] < 0 || __builtin_add_overflow(end, array[i], &end)) {
            error_set(cx->err, "the lengths of some lists are negative, or too large together");
            return NULL;
        }
        array[i] = end;
    }
    return offsets;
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
    if (*runs && !vector_pour(cx, mask, &tally.sink))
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

struct node *vector_filter(struct context *cx, struct node *x, struct node *mask)
{
    return x ? vector_filter_runs(cx->graph, x, mask, offsets_of_truths(cx, mask)) : NULL;
}
