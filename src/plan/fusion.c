/* Walking down from the targets, and deciding at each node whether to fuse or to cut. */
#include "plan/fusion.h"

#include "base/sizes.h"
#include "plan/queue.h"

enum {
    TERMS_MAX = 2048,
    USEFUL_RUN = 8192,     /* elements: shorter reads and writes cost more than a second pass */
    WORTH_HOISTING = 4096, /* points: a smaller domain recomputes a broadcast value */
    HOISTED_REPEATS = 4
};

/* One walk. When the domain has to change, the walk ends and another starts. */
struct walk {
    const struct fusion_context *context;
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
           node->kind == NODE_CONCAT || node_kind_stands_alone(node->kind);
}

bool term_is_cut(const struct term *term)
{
    return term->kind == TERM_LOAD && !is_leaf(term->node);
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
    for (int axis = domain->rank++; axis > split.axis; axis--)
        domain->extent[axis] = domain->extent[axis - 1];
    domain->extent[split.axis] /= split.length;
    domain->extent[split.axis + 1] = split.length;
    uint32_t through = (UINT32_C(2) << split.axis) - 1;
    domain->reduced = (domain->reduced & through) | (domain->reduced & ~(through >> 1)) << 1;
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
    if (fusion->row_length > 0)
        return axes == fusion->domain.reduced;
    const struct sink *sink = walk->targets[0]->storage->sink;
    int64_t span = shape_count_between(&walk->shape, __builtin_ctz(axes), walk->shape.rank);
    if (sink && sink->ordered && span > limit)
        return false;
    fusion->domain = claimed;
    fusion->row_length = row.length;
    fusion->wide_targets = true;
    return walk->domain_changed = true;
}

/* Whether a node that is broadcast along `axes` is better computed once, by an earlier stage. */
static bool should_hoist(struct walk *walk, const struct node *node, uint32_t axes)
{
    if (node->row.length > 0)
        return !claim_row(walk, axes, node->row);
    while (node->kind == NODE_VIEW && !node->source)
        node = node->inputs[0];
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
    term->next = walk->leaves;
    walk->leaves = term;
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
    if (cut || is_leaf(node))
        add_leaf(walk, term);
    else if (!queue_push(&walk->open, arena, node->id, term, walk->err))
        return NULL;
    return term;
}

static bool must_cut(const struct walk *walk, const struct node *node)
{
    const struct fusion_context *context = walk->context;
    return !is_target(walk, node) && (context->is_awaited(context->planner, node) ||
                                      (!context->options->fuse && node->kind != NODE_VIEW));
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
            return split_axis(walk, split) ? NULL : find_or_add(walk, node, access, true);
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

static bool expand(struct walk *walk, struct term *term)
{
    struct fusion *fusion = walk->fusion;
    struct node *node = term->node;
    bool full =
        fusion->term_count >= TERMS_MAX ||
        (size_t)fusion->load_count + walk->open.count + node->input_count > PROGRAM_LOADS_MAX;
    if (full || (node->kind == NODE_REDUCE && !fits_domain(walk, term))) {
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
                              .wide_targets = fusion->wide_targets};
    walk->shape.rank = fusion->domain.rank;
    memcpy(walk->shape.extent, fusion->domain.extent, sizeof walk->shape.extent);
    number_points(&fusion->domain, fusion->wide_targets ? UINT32_MAX : ~fusion->domain.reduced,
                  &fusion->target_access);
    const struct access *whole = arena_copy(walk->context->arena, &fusion->target_access,
                                            sizeof fusion->target_access, walk->err);
    for (int i = 0; i < walk->target_count; i++)
        if (!whole || !(fusion->results[i] = resolve(walk, walk->targets[i]->node, whole)))
            return false;
    for (struct term *term; (term = queue_pop(&walk->open));)
        if (!expand(walk, term))
            return false;
    while (walk->leaves) {
        struct term *leaf = walk->leaves;
        walk->leaves = leaf->next;
        leaf->next = fusion->terms;
        fusion->terms = leaf;
    }
    return true;
}

bool fuse(const struct fusion_context *context, struct target *const *targets, int count,
          struct fusion *fusion, struct error *err)
{
    int64_t elements = targets[0]->node->count;
    *fusion = (struct fusion){.domain = {.rank = elements > 1, .extent = {elements}}};
    int64_t width = targets[0]->width;
    if (width > 1)
        fusion->domain = (struct box){.rank = 2, .extent = {elements / width, width}};
    for (;;) {
        struct walk walk = {.context = context,
                            .targets = targets,
                            .target_count = count,
                            .fusion = fusion,
                            .err = err};
        if (walk_down(&walk))
            return true;
        if (!walk.domain_changed)
            return false;
    }
}
