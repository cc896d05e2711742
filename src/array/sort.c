/* A long list is cut into *runs*, which are sorted and kept. Evenly spaced samples of those give
 * the bounds of *buckets*, each of which has a stretch of every run. A bucket is then sorted in its
 * turn. Its stretches are in the order of their runs, so the whole is stable; and a sample's place
 * breaks ties, so equal values cannot make a bucket long. */
#include "array/sort.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "graph/order.h"
#include "run/fit.h"
#include "run/picked.h"
#include "scalar/order.h"

/* The samples and the stretches grow with its square. Longer runs are spilled in their turn. */
enum { RUNS_MAX = 256 };

struct integers {
    int64_t *items;
    int64_t count;
};

struct spilled_sort {
    struct context *cx;
    bool descending;
    int64_t longest;          /* list that fits */
    struct node *sorted;      /* the runs */
    const struct node *ranks; /* in each list: only the buckets that have one are wanted; or NULL */

    struct integers buckets;         /* their offsets */
    struct integers starts, offsets; /* of their stretches: among the runs, and among the buckets */
    struct integers origins;         /* of the run of each stretch, in its list */
    struct integers places;          /* of the ranks, among the buckets */
};

static bool append(struct context *cx, struct integers *list, int64_t item)
{
    list->items = arena_grow(cx->arena, list->items, (size_t)list->count, sizeof item, cx->err);
    if (list->items)
        list->items[list->count++] = item;
    return list->items != NULL;
}

static int64_t last_of(struct integers list)
{
    return list.items[list.count - 1];
}

static struct node *vector_of(struct graph *g, struct integers list)
{
    return vector_in_memory(g, DTYPE_I64, list.count, list.items);
}

/* A bucket has at most one and a half times as many values. */
static int64_t run_length(const struct spilled_sort *s, int64_t length)
{
    return length <= s->longest ? s->longest
                                : size_max(s->longest / 2, size_divide_up(length, RUNS_MAX));
}

static struct node *cut_runs(const struct spilled_sort *s, const struct node *offsets)
{
    const int64_t *lists = offsets_array(offsets);
    struct integers runs = {0};
    for (int64_t i = 0; i < offsets->count - 1; i++)
        for (int64_t at = lists[i]; at < lists[i + 1]; at += run_length(s, lists[i + 1] - lists[i]))
            if (!append(s->cx, &runs, at))
                return NULL;
    return append(s->cx, &runs, offsets_end(offsets)) ? vector_of(s->cx->graph, runs) : NULL;
}

/* clang-format off */
#define KEY_CASE(unused, T)                                                          \
    case DTYPE_OF_##T: { word_##T bits; memcpy(&bits, element, sizeof bits); return T##_sort_key(bits); }

static int64_t key_of(enum dtype dtype, const void *element)
{
    switch (dtype) { EACH_SORTED(KEY_CASE, _) default: return 0; }
}
/* clang-format on */

static bool read_item(const struct spilled_sort *s, int64_t position, struct sort_item *item)
{
    char element[DTYPE_MAX_SIZE];
    if (!source_read(s->sorted->source, position, 1, element, s->cx->err))
        return false;
    *item =
        (struct sort_item){key_of(s->sorted->dtype, element) ^ -(int64_t)s->descending, position};
    return true;
}

static int compare_items(const void *left, const void *right)
{
    const struct sort_item *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->position > b->position) - (a->position < b->position);
}

/* Moves a position in a run on to its first value that is not below the bound. */
static bool advance(const struct spilled_sort *s, int64_t *low, int64_t high,
                    const struct sort_item *bound)
{
    while (*low < high) {
        int64_t middle = *low + (high - *low) / 2;
        struct sort_item item;
        if (!read_item(s, middle, &item))
            return false;
        if (compare_items(&item, bound) < 0)
            *low = middle + 1;
        else
            high = middle;
    }
    return true;
}

/* The runs of one list, and how far each has been dealt out to buckets. */
struct dealing {
    int64_t first, end, length;
    int runs;
    int64_t dealt, rank; /* values so far, and wanted ranks among them */
    int64_t next[RUNS_MAX];
};

/* Says whether the next `count` values have a wanted rank. */
static bool place_ranks(struct spilled_sort *s, struct dealing *d, int64_t count, bool *is_wanted)
{
    const int64_t *ranks = s->ranks ? s->ranks->source->memory : NULL;
    *is_wanted = !ranks && count > 0;
    for (; ranks && d->rank < s->ranks->count && ranks[d->rank] < d->dealt + count;
         *is_wanted = true)
        if (!append(s->cx, &s->places, last_of(s->buckets) + ranks[d->rank++] - d->dealt))
            return false;
    d->dealt += count;
    return true;
}

/* The bucket has the values below the bound, or without one all that are left. */
static bool deal_bucket(struct spilled_sort *s, struct dealing *d, const struct sort_item *bound)
{
    int64_t before[RUNS_MAX] = {0}, count = 0;
    for (int run = 0; run < d->runs; run++) {
        int64_t end = size_min(d->first + (run + 1) * d->length, d->end);
        before[run] = d->next[run];
        if (!bound)
            d->next[run] = end;
        else if (!advance(s, &d->next[run], end, bound))
            return false;
        count += d->next[run] - before[run];
    }
    bool is_wanted;
    if (!place_ranks(s, d, count, &is_wanted))
        return false;
    for (int run = 0; is_wanted && run < d->runs; run++)
        if (d->next[run] > before[run] &&
            !(append(s->cx, &s->starts, before[run]) &&
              append(s->cx, &s->origins, run * d->length) &&
              append(s->cx, &s->offsets, last_of(s->offsets) + d->next[run] - before[run])))
            return false;
    return !is_wanted || append(s->cx, &s->buckets, last_of(s->offsets));
}

/* Between two bounds a run has at most one spacing more than its samples there stand for. */
static bool deal_by_samples(struct spilled_sort *s, struct dealing *d, struct arena *scratch)
{
    int64_t spacing = size_max(d->length / (2 * d->runs), 1), count = 0;
    struct sort_item *samples =
        arena_alloc(scratch, (size_t)(d->runs * size_divide_up(d->length, spacing)),
                    sizeof *samples, s->cx->err);
    if (!samples)
        return false;
    for (int run = 0; run < d->runs; run++)
        for (int64_t at = d->next[run]; at < size_min(d->next[run] + d->length, d->end);
             at += spacing)
            if (!read_item(s, at, &samples[count++]))
                return false;
    qsort(samples, (size_t)count, sizeof *samples, compare_items);
    for (int64_t step = d->length / spacing, i = step; i < count; i += step)
        if (!deal_bucket(s, d, &samples[i]))
            return false;
    return true;
}

static bool deal_list(struct spilled_sort *s, int64_t first, int64_t end)
{
    struct dealing d = {first, end, .length = run_length(s, end - first)};
    for (int64_t at = first; at < end; at += d.length)
        d.next[d.runs++] = at;
    struct arena scratch = {.budget = s->cx->arena->budget};
    bool dealt = d.runs <= 1 || deal_by_samples(s, &d, &scratch);
    arena_release(&scratch);
    return dealt && deal_bucket(s, &d, NULL);
}

/* What is kept for each value of the runs, in the order of the buckets. */
static struct node *by_bucket(const struct spilled_sort *s, struct node *kept)
{
    struct context *cx = s->cx;
    struct source *source = kept ? picked_stretches(cx->arena, kept->source, s->starts.items,
                                                    s->offsets.items, s->starts.count, cx->err)
                                 : NULL;
    return graph_source_over(cx->graph, source, &(struct shape){1, {last_of(s->offsets)}}, &kept,
                             1);
}

static struct node *sort_buckets(struct spilled_sort *s, enum core_kind kind, struct node *x,
                                 const struct node *offsets)
{
    struct context *cx = s->cx;
    struct graph *g = cx->graph;
    struct node *runs = cut_runs(s, offsets);
    if (!(s->sorted = vector_keep(cx, sort_lists_of(cx, CORE_SORT, x, runs, s->descending))) ||
        !append(cx, &s->buckets, 0) || !append(cx, &s->offsets, 0))
        return NULL;
    for (int64_t i = 0; i < offsets->count - 1; i++)
        if (!deal_list(s, offsets_array(offsets)[i], offsets_array(offsets)[i + 1]))
            return NULL;
    struct node *buckets = vector_of(g, s->buckets);
    struct node *result = sort_lists_of(cx, kind, by_bucket(s, s->sorted), buckets, s->descending);
    if (kind == CORE_SORT || !result)
        return result;
    struct node *in_runs = vector_keep(cx, sort_lists_of(cx, CORE_ARGSORT, x, runs, s->descending));
    struct node *in_lists =
        graph_binary(g, OP_ADD, by_bucket(s, in_runs),
                     vector_repeat(g, vector_of(g, s->origins), vector_of(g, s->offsets)));
    return vector_gather(
        g, in_lists,
        graph_binary(g, OP_ADD, result, vector_repeat(g, offsets_starts(g, buckets), buckets)));
}

/* Past the limit the list stays whole, and is refused if it is ever computed. */
static bool needs_spilling(struct context *cx, enum core_kind kind, const struct node *x,
                           const struct node *offsets)
{
    const int64_t *lists = offsets_array(offsets);
    int64_t fitting = fit_longest_list(cx->runner, kind, x->dtype), longest = 0;
    for (int64_t i = 0; x->count > fitting && i < offsets->count - 1; i++)
        longest = size_max(longest, lists[i + 1] - lists[i]);
    return longest > fitting &&
           (size_t)longest * dtype_size(x->dtype) / FIT_BUDGETS_MAX <= cx->arena->budget->limit;
}

struct node *sort_lists_of(struct context *cx, enum core_kind kind, struct node *x,
                           struct node *offsets, bool descending)
{
    if (!graph_ordered(cx->graph, x) || !offsets)
        return NULL;
    struct spilled_sort s = {cx, descending,
                             .longest = fit_longest_list(cx->runner, kind, x->dtype)};
    return needs_spilling(cx, kind, x, offsets)
               ? sort_buckets(&s, kind, x, offsets)
               : graph_sort_lists(cx->graph, kind, x, offsets, descending);
}

struct node *sort_vector(struct context *cx, enum core_kind kind, struct node *x)
{
    return x ? sort_lists_of(cx, kind, x, offsets_evenly(cx, 1, x->count), false) : NULL;
}

/* Selecting from lists of one value gives each the bits that its key stands for. */
struct node *sort_select(struct context *cx, struct node *x, struct node *offsets,
                         struct node *ranks)
{
    struct graph *g = cx->graph;
    if (!graph_ordered(g, x) || !offsets || !ranks)
        return NULL;
    if (!needs_spilling(cx, CORE_SELECT, x, offsets))
        return graph_select_from_lists(g, x, offsets, ranks);
    struct spilled_sort s = {cx, .longest = fit_longest_list(cx->runner, CORE_SORT, x->dtype),
                             .ranks = ranks};
    struct node *sorted = sort_buckets(&s, CORE_SORT, x, offsets);
    return sorted
               ? graph_select_from_lists(g, vector_gather(g, sorted, vector_of(g, s.places)),
                                         offsets_evenly(cx, s.places.count, 1), vector_iota(g, 1))
               : NULL;
}
