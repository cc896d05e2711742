/* Counting a mask tells which of its runs of FILTER_RUN elements have truths. The others need not
 * be read or computed again. */
#include "array/select/mask.h"

#include "array/select/leaves.h"
#include "array/select/pick.h"
#include "array/vector.h"
#include "base/sizes.h"

/* Vectors, and the runs of them from `first` up to `end`. */
struct filter {
    struct node *values; /* or NULL for the numbers of the elements */
    struct node *mask;
    struct node *runs; /* their offsets among the truths */
    const int64_t *offsets;
    int64_t first, end;
};

static bool has_truths(const struct filter *filter, int64_t run)
{
    return filter->offsets[run + 1] > filter->offsets[run];
}

static struct node *filter_every_run(struct context *cx, const struct filter *filter)
{
    struct graph *g = cx->graph;
    int64_t start = filter->first * FILTER_RUN, *array;
    int64_t count = size_min(filter->end * FILTER_RUN, filter->mask->count) - start;
    int64_t runs = filter->end - filter->first, before = filter->offsets[filter->first];
    bool is_whole = runs == filter->runs->count - 1;
    struct node *offsets = is_whole ? filter->runs : offsets_create(cx, runs, &array);
    for (int64_t i = 0; offsets && !is_whole && i <= runs; i++)
        array[i] = filter->offsets[filter->first + i] - before;
    struct node *mask = vector_slice(g, filter->mask, start, count);
    if (filter->values)
        return vector_filter_runs(g, vector_slice(g, filter->values, start, count), mask, offsets);
    struct node *numbers = graph_core(g, (struct core){.kind = CORE_LOCATE}, mask, NULL, offsets);
    return start == 0 ? numbers : graph_binary(g, OP_ADD, numbers, graph_integer(g, start));
}

/* The runs of a vector that have these numbers. Only the last can be short. */
static struct node *pick_runs(struct context *cx, struct node *x, const int64_t *runs,
                              int64_t count)
{
    struct graph *g = cx->graph;
    if (!x)
        return NULL;
    int64_t whole = x->count / FILTER_RUN;
    bool ends_short = runs[count - 1] == whole;
    struct layout matrix = {{2, {whole, FILTER_RUN}}, {0, {FILTER_RUN, 1}}};
    struct node *picks = vector_in_memory(g, DTYPE_I64, count - ends_short, runs);
    struct node *parts[] = {
        vector_flat(g, pick_along(cx, graph_view(g, x, &matrix), 0, picks)),
        vector_slice(g, x, whole * FILTER_RUN, ends_short ? x->count % FILTER_RUN : 0)};
    return graph_concat(g, parts, COUNT_OF(parts), 0);
}

static struct node *filter_some_runs(struct context *cx, const struct filter *filter, int64_t count)
{
    int64_t *array, *runs = arena_alloc(cx->arena, (size_t)count, sizeof *runs, cx->err);
    struct node *offsets = runs ? offsets_create(cx, count, &array) : NULL;
    if (!offsets)
        return NULL;
    for (int64_t run = filter->first, i = 0; run < filter->end; run++) {
        if (has_truths(filter, run)) {
            runs[i++] = run;
            array[i] = filter->offsets[run + 1] - filter->offsets[filter->first];
        }
    }
    struct node *values =
        filter->values ? filter->values : vector_iota(cx->graph, filter->mask->count);
    values = pick_runs(cx, values, runs, count);
    return values ? vector_filter_runs(cx->graph, values, pick_runs(cx, filter->mask, runs, count),
                                       offsets)
                  : NULL;
}

/* At least one of the runs has truths. */
static struct node *filter_runs(struct context *cx, struct filter filter)
{
    while (!has_truths(&filter, filter.first))
        filter.first++;
    while (!has_truths(&filter, filter.end - 1))
        filter.end--;
    int64_t count = 0;
    for (int64_t run = filter.first; run < filter.end; run++)
        count += has_truths(&filter, run);
    return leaves_are_large(cx, filter.mask) && count < (filter.end - filter.first) / LEAVES_SPARSE
               ? filter_some_runs(cx, &filter, count)
               : filter_every_run(cx, &filter);
}

/* `values` is as in struct filter. */
static struct node *count_and_filter(struct context *cx, struct node *values, struct node *mask)
{
    struct graph *g = cx->graph;
    mask = vector_flat(g, mask);
    struct node *offsets = offsets_of_truths(cx, mask);
    if (!offsets)
        return NULL;
    int64_t count = offsets_end(offsets);
    if (count == 0 || count == mask->count)
        return values ? vector_slice(g, values, 0, count) : vector_iota(g, count);
    return filter_runs(
        cx, (struct filter){values, mask, offsets, offsets_array(offsets), 0, offsets->count - 1});
}

struct node *mask_select(struct context *cx, struct node *x, struct node *mask)
{
    x = vector_flat(cx->graph, x);
    return x ? count_and_filter(cx, x, mask) : NULL;
}

struct node *mask_locate(struct context *cx, struct node *mask)
{
    return count_and_filter(cx, NULL, mask);
}

static bool is_filter(const struct node *x)
{
    return x->kind == NODE_CORE && !x->source &&
           (x->core->kind == CORE_FILTER || x->core->kind == CORE_LOCATE);
}

static struct node *narrow_leaf(struct context *cx, struct node *x, const void *selection)
{
    (void)selection;
    if (x->kind != NODE_VIEW || x->source || !is_filter(x->inputs[0]))
        return x;
    struct node *whole = x->inputs[0], *offsets = whole->inputs[whole->input_count - 1];
    struct span span = layout_span(x->view);
    struct filter filter = {whole->core->kind == CORE_FILTER ? whole->inputs[0] : NULL,
                            whole->inputs[whole->input_count - 2],
                            offsets,
                            offsets_array(offsets),
                            offsets_find(offsets, span.first),
                            offsets_find(offsets, span.first + span.length - 1) + 1};
    if (!leaves_are_large(cx, filter.mask) || span.length > whole->count / LEAVES_SPARSE)
        return x;
    struct layout view = *x->view;
    view.access.offset -= filter.offsets[filter.first];
    return graph_view(cx->graph, filter_runs(cx, filter), &view);
}

struct node *mask_narrow(struct context *cx, struct node *view)
{
    return view && leaves_include(view, is_filter) ? leaves_select(cx, view, narrow_leaf, NULL)
                                                   : view;
}
