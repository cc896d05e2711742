/* Walking down from the targets, and deciding at each node whether to fuse or to cut. */
#include "plan/fusion.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "plan/queue.h"
#include "plan/usage.h"
#include "plan/window.h"

enum {
    TERMS_MAX = 2048,
    USEFUL_RUN = 8192,     /* elements: shorter reads and writes cost more than a second pass */
    WORTH_HOISTING = 4096, /* points: a smaller domain recomputes a broadcast value */
    HOISTED_REPEATS = 4,
    CHAINED_REDUCTIONS = 4, /* that one stage takes, however long its rows are */

    /* What a temporary must save to be worth it, in the weights of plan/usage.h. A tiny one has to
     * pay for its stage, and a large one for memory that would not be needed otherwise. */
    TINY_COUNT = 4096,
    TINY_SAVING = 32,
    CACHED_SAVING = 4,
    LARGE_SAVING = 64,
    LARGE_STEP_WEIGHT = 16, /* from which a loop stores steps that leave the cache */
    CHAIN_WEIGHT = 64       /* of the end of a long chain of steps */
};

/* One walk. When the domain has to change, the walk ends and another starts. */
struct walk {
    const struct fusion_context *context;
    unsigned number;
    struct target *const *targets;
    int target_count;
    struct fusion *fusion;
    struct shape shape; /* of the domain */
    struct table terms;
    struct queue open; /* terms not yet expanded or cut */
    struct term *leaves;
    bool domain_changed;
    struct error *err;
};

static bool is_leaf(const struct node *node)
{
    return node->source || node->kind == NODE_CONSTANT || node->kind == NODE_IOTA ||
           node->kind == NODE_CONCAT || node_kind_is_core(node->kind);
}

bool term_is_cut(const struct term *term)
{
    return term->kind == TERM_LOAD && !is_leaf(term->node);
}

bool term_is_own_core(const struct term *term)
{
    const struct node *node = term->node;
    return node_kind_is_core(node->kind) && !node->source && !node->usage->awaited;
}

static struct meeting *meeting_of(const struct walk *walk, const struct node *node)
{
    struct meeting *met = &node->usage->met;
    if (met->walk != walk->number)
        *met = (struct meeting){.walk = walk->number};
    return met;
}

/* Whether the stage writes the node's temporary. */
static bool is_stored(const struct walk *walk, const struct node *node)
{
    for (int i = 0; node->usage->awaited && i < walk->target_count; i++)
        if (walk->targets[i]->node == node && target_is_own_temporary(walk->targets[i]))
            return true;
    return false;
}

static bool is_target(const struct walk *walk, const struct node *node)
{
    for (int i = 0; i < walk->target_count; i++)
        if (walk->targets[i]->node == node)
            return true;
    return false;
}

/* The axes along which the access repeats an element. */
static uint32_t repeating_axes(const struct walk *walk, const struct access *access)
{
    uint32_t axes = 0;
    for (int axis = walk->shape.rank; axis-- > 0;)
        axes = axes << 1 | (access->stride[axis] == 0);
    return axes;
}

static bool split_axis(struct walk *walk, struct split split)
{
    struct box *domain = &walk->fusion->domain;
    if (split.axis < 0 || domain->rank == BOX_RANK_MAX)
        return false;
    box_split(domain, split.axis, split.length);
    return walk->domain_changed = true;
}

/* Whether a reduction that is broadcast along `axes` can run on rows held in cache, with those as
 * the stage's reduced axes. Makes them so if the stage has none yet. */
static bool claim_row(struct walk *walk, uint32_t axes, struct row row)
{
    struct fusion *fusion = walk->fusion;
    struct box claimed = fusion->domain;
    claimed.reduced = axes;
    int64_t limit = walk->context->options->row_limit;
    if (box_count(&claimed, true) != row.length ||
        row.length > limit / size_min(row.inner, USEFUL_RUN))
        return false;
    if (fusion->row_length > 0) {
        fusion->holds_rows |= axes == fusion->domain.reduced;
        return axes == fusion->domain.reduced;
    }
    int64_t span = shape_count_between(&walk->shape, __builtin_ctz(axes), walk->shape.rank);
    if (storage_is_ordered(walk->targets[0]->storage) && span > limit)
        return false;
    fusion->domain = claimed;
    fusion->row_length = row.length;
    fusion->wide_count = walk->targets[0]->node->count;
    return walk->domain_changed = true;
}

/* Whether a node that is broadcast along `axes` is better computed once, by an earlier stage. */
static bool should_hoist(struct walk *walk, struct node *node, uint32_t axes)
{
    if (node->row.length > 0)
        return !claim_row(walk, axes, node->row);
    node = usage_base(node);
    int64_t points = shape_count(&walk->shape);
    return !is_leaf(node) && points >= WORTH_HOISTING && node->count <= points / HOISTED_REPEATS &&
           (axes != walk->fusion->domain.reduced || walk->fusion->row_length == 0);
}

struct term_key {
    const struct node *node;
    const struct access *access;
    size_t size;
    bool cut;
};

static bool term_matches(const void *item, const void *key)
{
    const struct term *term = item;
    const struct term_key *wanted = key;
    return term->node == wanted->node && term->must_load == wanted->cut &&
           memcmp(term->access, wanted->access, wanted->size) == 0;
}

static void add_leaf(struct walk *walk, struct term *term)
{
    const struct node *node = term->node;
    term->kind = node->kind == NODE_CONSTANT ? TERM_CONSTANT
                 : node->kind == NODE_IOTA   ? TERM_IOTA
                                             : TERM_LOAD;
    walk->fusion->load_count += term->kind != TERM_CONSTANT;
    walk->fusion->cut_count += term_is_cut(term);
    walk->fusion->core_count += term_is_own_core(term);
    term->next = walk->leaves;
    walk->leaves = term;
}

/* The term covers its node if its axes, from the tightest on, leave no gap. */
static void count_points(const struct walk *walk, struct term *term)
{
    int axes[RANK_MAX], count = access_order(term->access, walk->shape.rank, axes);
    int64_t points = 1, span = 1;
    for (int i = 0; i < count; i++) {
        int64_t extent = walk->shape.extent[axes[i]], stride = llabs(term->access->stride[axes[i]]);
        points *= extent;
        span += stride <= span ? (extent - 1) * stride : 0;
    }
    struct meeting *met = meeting_of(walk, term->node);
    term->points = points;
    met->terms++;
    met->points += size_min(points, term->node->count - met->points);
    met->is_covered |= term->is_covered = span == term->node->count;
}

static struct term *find_or_add(struct walk *walk, struct node *node, const struct access *access,
                                bool cut)
{
    struct term_key key = {node, access, (size_t)(1 + walk->shape.rank) * sizeof(int64_t),
                           cut && !is_leaf(node)};
    if (node->kind == NODE_CONSTANT)
        key.size = 0;
    uint64_t hash = table_hash(node->id, access, key.size);
    struct term *term = table_find(&walk->terms, hash, term_matches, &key);
    if (term)
        return term;
    struct arena *arena = walk->context->arena;
    term = arena_alloc(arena, 1, sizeof *term, walk->err);
    if (!term || !table_add(&walk->terms, arena, hash, term, walk->err))
        return NULL;
    term->node = node;
    term->access = access;
    term->must_load = key.cut;
    walk->fusion->term_count++;
    if (!node->source && node->kind != NODE_CONSTANT)
        count_points(walk, term);
    if (cut || is_leaf(node))
        add_leaf(walk, term);
    else if (!queue_push(&walk->open, arena, node->id, term, walk->err))
        return NULL;
    return term;
}

static bool must_cut(const struct walk *walk, const struct node *node)
{
    if (node->usage->awaited)
        return !is_stored(walk, node);
    return !walk->context->options->fuse && node->kind != NODE_VIEW && !is_target(walk, node);
}

/* A view that the access cannot be led through is computed whole, unless it is large and can be
 * read as a source, as the parts of a quantised tensor can. */
static struct term *load_view(struct walk *walk, struct node *view, const struct access *access)
{
    struct arena *arena = walk->context->plan_arena;
    struct node *whole = view->inputs[0], **twin = &view->usage->expanded;
    if (node_size(view) <= walk->context->options->cache_size || !node_can_expand(view))
        return find_or_add(walk, view, access, true);
    struct node model = {NODE_SOURCE, view->dtype, view->shape, view->count, .id = view->id};
    if (!*twin && (!(model.source = expanded_source(arena, whole->source, view->view, walk->err)) ||
                   !(model.usage = arena_alloc(arena, 1, sizeof *model.usage, walk->err)) ||
                   !(*twin = arena_copy(arena, &model, sizeof model, walk->err))))
        return NULL;
    return find_or_add(walk, *twin, access, false);
}

/* The term for a node under an access, looking through views. NULL on an error, and when the
 * domain has changed. */
static struct term *resolve(struct walk *walk, struct node *node, const struct access *access)
{
    bool cut = must_cut(walk, node);
    while (!cut && node->kind == NODE_VIEW && !node->source) {
        struct access *inner = arena_alloc(walk->context->arena, 1, sizeof *inner, walk->err);
        struct split split;
        if (!inner)
            return NULL;
        if (!layout_compose(&walk->shape, access, node->view, inner, &split))
            return split_axis(walk, split) ? NULL : load_view(walk, node, access);
        uint32_t repeating = repeating_axes(walk, inner);
        bool broadcast = repeating != repeating_axes(walk, access);
        node = node->inputs[0];
        access = inner;
        cut = must_cut(walk, node) ||
              (broadcast && !is_leaf(node) && should_hoist(walk, node, repeating));
        if (walk->domain_changed)
            return NULL;
    }
    return find_or_add(walk, node, access, cut);
}

/* Numbers the points of the chosen axes in C order, adding the strides to `access`. */
static void number_points(const struct box *domain, uint32_t axes, struct access *access)
{
    int64_t stride = 1;
    for (int axis = domain->rank; axis-- > 0;) {
        if (axes >> axis & 1) {
            access->stride[axis] += stride;
            stride *= domain->extent[axis];
        }
    }
}

/* Whether the reduction runs over the stage's reduced axes, adding one if it has none. */
static bool fits_domain(struct walk *walk, const struct term *term)
{
    struct fusion *fusion = walk->fusion;
    struct box *domain = &fusion->domain;
    int64_t length = term->node->row.length;
    if (repeating_axes(walk, term->access) != domain->reduced)
        return false;
    if (fusion->row_length > 0)
        return fusion->row_length == length;
    if (domain->rank == BOX_RANK_MAX)
        return false;
    fusion->row_length = length;
    if (length > 1) {
        domain->reduced = UINT32_C(1) << domain->rank;
        domain->extent[domain->rank++] = length;
    }
    return walk->domain_changed = true;
}

/* All the node's users in this stage have been expanded. */
static void find_sharing(const struct walk *walk, struct term *term)
{
    const struct usage *usage = term->node->usage;
    const struct meeting *met = meeting_of(walk, term->node);
    term->is_alone = met->terms == 1;
    term->is_shared = usage->pending > met->uses || met->has_shared_user;
    term->is_live = usage->is_live || met->has_live_user;
}

/* A loop that looks at a part of each step would go through all the steps before it every time.
 * So once its parts have cost as much as the whole, a step is computed whole, with its events. */
static bool ends_long_chain(const struct walk *walk, const struct term *term)
{
    return term->is_live && term->node->share_planned >= 1 &&
           term->node->usage->weight > CHAIN_WEIGHT && !is_stored(walk, term->node);
}

/* Whether an earlier plan has computed an input, and this one would again. */
static bool repeats_input(const struct node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (!node->inputs[i]->source && node->inputs[i]->times_computed > 0 &&
            node->inputs[i]->count == node->count)
            return true;
    return false;
}

/* A temporary has all the elements, so it must not have events that the stage would not. */
static bool is_worth_storing(const struct walk *walk, const struct term *term)
{
    const struct node *node = term->node;
    const struct usage *usage = node->usage;
    const struct meeting *met = &usage->met;
    const struct fusion *fusion = walk->fusion;
    bool recurs = term->is_live || (!walk->context->is_last && node->times_computed > 0);
    if (!(term->is_shared || recurs || !term->is_alone) || met->points < node->count ||
        (node->may_raise && !met->is_covered) || is_stored(walk, node))
        return false;
    double weight = usage->weight;
    if (fusion->holds_rows && (fusion->domain.reduced & ~repeating_axes(walk, term->access)) == 0)
        weight /= (double)fusion->row_length;
    double repeats = (double)size_max(usage->pending - met->uses, term->is_shared) + term->is_live +
                     (met->terms - 1) + usage->times + node->times_computed;
    bool is_cached = node_size(node) <= walk->context->options->cache_size;
    /* It is a step of a loop, and the next step will want it. */
    if (usage->is_live && node->count >= TINY_COUNT && (is_cached || weight > LARGE_STEP_WEIGHT) &&
        repeats_input(node))
        return true;
    return (weight - LOAD_WEIGHT - 1) * repeats > (node->count < TINY_COUNT ? TINY_SAVING
                                                   : is_cached              ? CACHED_SAVING
                                                                            : LARGE_SAVING);
}

/* What another stage will compute again needs its inputs there too. */
static void meet_inputs(const struct walk *walk, const struct term *term)
{
    const struct node *node = term->node;
    struct meeting *met = meeting_of(walk, node);
    bool recurs = !is_stored(walk, node);
    for (size_t i = 0; i < node->input_count; i++) {
        struct meeting *input = meeting_of(walk, usage_base(node->inputs[i]));
        input->uses += !met->is_expanded && !node->usage->is_taken;
        input->has_shared_user |= recurs && term->is_shared;
        input->has_live_user |= recurs && term->is_live;
    }
    met->is_expanded = true;
}

/* Each reduction in a chain of them keeps some rows in the task's buffers. The chain is best cut at
 * a step of its loop. */
static bool holds_enough_rows(const struct walk *walk, const struct node *node)
{
    const struct fusion *fusion = walk->fusion;
    int64_t most = size_max(CHAINED_REDUCTIONS,
                            walk->context->options->row_limit / size_max(fusion->row_length, 1));
    return fusion->holds_rows && !is_target(walk, node) &&
           fusion->reduce_count >= (node->is_stored ? most : 4 * most);
}

static bool expand(struct walk *walk, struct term *term)
{
    struct fusion *fusion = walk->fusion;
    struct node *node = term->node;
    bool full =
        fusion->term_count >= TERMS_MAX || holds_enough_rows(walk, node) ||
        (size_t)fusion->load_count + walk->open.count + node->input_count > PROGRAM_LOADS_MAX;
    find_sharing(walk, term);
    term->is_chosen = !full && (is_worth_storing(walk, term) || ends_long_chain(walk, term));
    if (full || term->is_chosen || (node->kind == NODE_REDUCE && !fits_domain(walk, term))) {
        add_leaf(walk, term);
        return true;
    }
    if (walk->domain_changed)
        return false;
    const struct access *access = term->access;
    if (node->kind == NODE_REDUCE) {
        struct access *run = arena_alloc(walk->context->arena, 1, sizeof *run, walk->err);
        if (!run)
            return false;
        run->offset = access->offset * node->row.length;
        for (int axis = 0; axis < walk->shape.rank; axis++)
            run->stride[axis] = access->stride[axis] * node->row.length;
        number_points(&fusion->domain, fusion->domain.reduced, run);
        access = run;
    }
    term->kind = node->kind == NODE_REDUCE ? TERM_REDUCE : TERM_MAP;
    fusion->reduce_count += term->kind == TERM_REDUCE;
    fusion->is_early |= term->is_shared && node != walk->targets[0]->node && is_stored(walk, node);
    meet_inputs(walk, term);
    term->next = fusion->terms;
    fusion->terms = term;
    for (size_t i = 0; i < node->input_count; i++)
        if (!(term->inputs[i] = resolve(walk, node->inputs[i], access)))
            return false;
    return true;
}

/* False on an error, and when the domain has changed. */
static bool walk_down(struct walk *walk)
{
    struct fusion *fusion = walk->fusion;
    *fusion = (struct fusion){.domain = fusion->domain,
                              .row_length = fusion->row_length,
                              .wide_count = fusion->wide_count};
    walk->shape.rank = fusion->domain.rank;
    memcpy(walk->shape.extent, fusion->domain.extent, sizeof walk->shape.extent);
    number_points(&fusion->domain, ~fusion->domain.reduced, &fusion->target_accesses[false]);
    number_points(&fusion->domain, UINT32_MAX, &fusion->target_accesses[true]);
    const struct access *accesses = arena_copy(walk->context->arena, fusion->target_accesses,
                                               sizeof fusion->target_accesses, walk->err);
    for (int i = 0; i < walk->target_count; i++) {
        struct node *node = walk->targets[i]->node;
        meeting_of(walk, usage_base(node))->uses += walk->targets[i]->is_use;
        fusion->is_wide[i] = node->count == fusion->wide_count;
        if (!accesses || !(fusion->results[i] = resolve(walk, node, &accesses[fusion->is_wide[i]])))
            return false;
    }
    for (struct term *term; (term = queue_pop(&walk->open));)
        if (!expand(walk, term))
            return false;
    while (walk->leaves) {
        struct term *leaf = walk->leaves;
        find_sharing(walk, leaf);
        walk->leaves = leaf->next;
        leaf->next = fusion->terms;
        fusion->terms = leaf;
    }
    return true;
}

/* The first with the fewest elements, and the most that any has. */
static const struct node *find_narrowest(struct target *const *targets, int count, int64_t *most)
{
    const struct node *narrow = targets[0]->node;
    *most = narrow->count;
    for (int i = 1; i < count; i++) {
        narrow = targets[i]->node->count < narrow->count ? targets[i]->node : narrow;
        *most = size_max(*most, targets[i]->node->count);
    }
    return narrow;
}

bool fusion_takes(struct target *const *targets, int count)
{
    int64_t most;
    const struct node *narrow = find_narrowest(targets, count, &most);
    for (int i = 0; i < count; i++)
        if (targets[i]->width != targets[0]->width ||
            (targets[i]->node->count != most && targets[i]->node->count != narrow->count))
            return false;
    struct row row = narrow->row;
    return most == narrow->count || (targets[0]->width == 0 && most / narrow->count == row.length &&
                                     most % narrow->count == 0 && narrow->count % row.inner == 0);
}

static void add_axis(struct box *domain, int64_t extent, bool is_reduced)
{
    if (extent == 1)
        return;
    domain->reduced |= (uint32_t)is_reduced << domain->rank;
    domain->extent[domain->rank++] = extent;
}

/* Wide targets beside narrow ones are taken to have the shape that those were reduced from. */
static void begin_domain(struct fusion *fusion, struct target *const *targets, int count)
{
    int64_t most, width = size_max(targets[0]->width, 1);
    const struct node *narrow = find_narrowest(targets, count, &most);
    *fusion = (struct fusion){0};
    if (most > narrow->count) {
        fusion->row_length = narrow->row.length;
        fusion->wide_count = most;
        width = narrow->row.inner;
    }
    add_axis(&fusion->domain, narrow->count / width, false);
    add_axis(&fusion->domain, most / narrow->count, true);
    add_axis(&fusion->domain, width, false);
}

bool fuse(struct fusion_context *context, struct target *const *targets, int count,
          struct fusion *fusion, struct error *err)
{
    for (begin_domain(fusion, targets, count);;) {
        struct walk walk = {context, ++context->walks, targets, count, fusion, .err = err};
        if (walk_down(&walk))
            break;
        if (!walk.domain_changed)
            return false;
    }
    /* The reduction that added an axis may have been cut in a later walk. */
    for (int axis = 0; axis < fusion->domain.rank; axis++)
        if (fusion->reduce_count == 0 && fusion->wide_count == 0 &&
            (fusion->domain.reduced >> axis & 1))
            fusion->domain.extent[axis] = 1;
    return true;
}
