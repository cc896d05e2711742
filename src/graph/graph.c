/* Making nodes, each only once. */
#include "graph/graph.h"

#include "base/sizes.h"
#include "graph/events.h"
#include "scalar/scan.h"
#include "tensor/dtypes.h"

bool graph_spend(struct graph *g, size_t operations)
{
    if (operations > GRAPH_OPERATIONS_MAX - g->operations)
        return error_set(g->err, "the program has more than 4,000,000 operations and list "
                                 "items at once, which is the limit");
    g->operations += operations;
    return true;
}

/* The bytes that tell apart nodes of one kind, shape and dtype on the same inputs. */
static size_t detail_of(const struct node *node, const void **bytes)
{
    switch (node->kind) {
    case NODE_SOURCE:
        *bytes = &node->source;
        return sizeof node->source;
    case NODE_VIEW:
        *bytes = &node->view->access;
        return (size_t)(1 + node->shape->rank) * sizeof(int64_t);
    case NODE_CORE:
        *bytes = node->core;
        return sizeof *node->core;
    case NODE_PRODUCT:
        *bytes = &node->terms;
        return sizeof node->terms;
    case NODE_PLACEHOLDER:
        *bytes = &node->serial;
        return sizeof node->serial;
    case NODE_CONSTANT:
        *bytes = node->constant;
        return dtype_size(node->dtype);
    case NODE_MAP:
        *bytes = &node->op;
        return sizeof node->op + sizeof node->events;
    default:
        *bytes = &node->axis; /* or the reducer, in the same place */
        return sizeof node->axis;
    }
}

static uint64_t hash_node(const struct node *node)
{
    const void *detail;
    size_t size = detail_of(node, &detail);
    uint64_t hash = table_hash((uint64_t)node->kind * DTYPE_COUNT + node->dtype, detail, size);
    hash = table_hash(hash, node->shape->extent, (size_t)node->shape->rank * sizeof(int64_t));
    return table_hash(hash, node->inputs, node->input_count * sizeof(struct node *));
}

static bool same_node(const void *item, const void *key)
{
    const struct node *a = item, *b = key;
    if (a->kind != b->kind || a->dtype != b->dtype || a->input_count != b->input_count ||
        !shape_equal(a->shape, b->shape))
        return false;
    for (size_t i = 0; i < a->input_count; i++)
        if (a->inputs[i] != b->inputs[i])
            return false;
    const void *a_detail, *b_detail;
    size_t size = detail_of(a, &a_detail);
    detail_of(b, &b_detail);
    return memcmp(a_detail, b_detail, size) == 0;
}

/* Moves what a new node points to from its maker's stack into the arena. */
static bool own_parts(struct graph *g, struct node *node)
{
    node->inputs =
        arena_copy(g->arena, node->inputs, node->input_count * sizeof(struct node *), g->err);
    if (!node->inputs)
        return false;
    if (node->kind == NODE_CORE &&
        !(node->core = arena_copy(g->arena, node->core, sizeof *node->core, g->err)))
        return false;
    if (node->kind == NODE_VIEW) {
        node->view = arena_copy(g->arena, node->view, sizeof *node->view, g->err);
        node->shape = node->view ? &node->view->shape : NULL;
    } else if (node->kind != NODE_MAP) {
        node->shape = arena_copy(g->arena, node->shape, sizeof *node->shape, g->err);
    }
    return node->shape != NULL;
}

static void inherit_backlog(struct node *node)
{
    struct backlog *own = &node->backlog;
    int64_t kept_size = 0;
    for (size_t i = 0; i < node->input_count; i++) {
        const struct node *input = node->inputs[i];
        if (input->kept) {
            kept_size = size_min(kept_size + node_size(input), INT64_MAX / 4);
            own->writable_size = size_max(own->writable_size, input->writer ? node_size(input) : 0);
        } else if (!input->source) {
            own->kept_size = size_max(own->kept_size, input->backlog.kept_size);
            own->writable_size = size_max(own->writable_size, input->backlog.writable_size);
            own->stored_size = size_max(own->stored_size, input->backlog.stored_size);
            own->depth = (int)size_max(own->depth, input->backlog.depth);
            own->stores = (int)size_max(own->stores, input->backlog.stores);
        }
    }
    own->kept_size = size_min(own->kept_size + kept_size, INT64_MAX / 4);
    own->depth++;
}

static void inherit(struct node *node)
{
    inherit_backlog(node);
    bool passes_rows = node->kind != NODE_CONCAT && !node_kind_is_core(node->kind);
    for (size_t i = 0; i < node->input_count; i++) {
        const struct node *input = node->inputs[i];
        if (passes_rows && node->row.length == 0 && !input->source)
            node->row = input->row;
        if (input->placeholder &&
            (!node->placeholder || node->placeholder->id < input->placeholder->id))
            node->placeholder = input->placeholder;
        /* Kept elements may be freed, and then have to be computed as before. */
        node->discards |= input->discards;
        if (input->source)
            continue;
        bool is_choice = node_is_choice(node, i);
        node->may_raise |= input->may_raise && !node_kind_is_core(node->kind);
        node->discards |= is_choice && input->may_raise;
    }
    node->may_raise |= events_arise(node);
}

static struct node *intern(struct graph *g, struct node model)
{
    int64_t bytes;
    if (!shape_bytes(model.shape, model.dtype, &bytes)) {
        error_set(g->err, "%s of shape %s is too large: the limit is 2^63 bytes",
                  dtype_name(model.dtype), shape_text(model.shape).text);
        return NULL;
    }
    if (bytes == 0)
        model = (struct node){.kind = NODE_CONSTANT, .dtype = model.dtype, .shape = model.shape};
    uint64_t hash = hash_node(&model);
    struct node *node = table_find(&g->nodes, hash, same_node, &model);
    if (node)
        return node;
    model.count = shape_count(model.shape);
    model.id = g->made++;
    g->has_storage_dtype |= dtype_is_storage(model.dtype);
    inherit(&model);
    if (!own_parts(g, &model))
        return NULL;
    node = arena_copy(g->arena, &model, sizeof model, g->err);
    return node && table_add(&g->nodes, g->arena, hash, node, g->err) ? node : NULL;
}

struct node *graph_source_over(struct graph *g, struct source *source, const struct shape *shape,
                               struct node **others, size_t count)
{
    if (!source)
        return NULL;
    return intern(g, (struct node){.kind = NODE_SOURCE,
                                   .dtype = source->dtype,
                                   .shape = shape,
                                   .input_count = count,
                                   .inputs = others,
                                   .source = source});
}

struct node *graph_source(struct graph *g, struct source *source, const struct shape *shape)
{
    return graph_source_over(g, source, shape, NULL, 0);
}

static struct node *begin_source(struct graph *g, struct node *node, struct source *source,
                                 const struct shape *shape)
{
    node->dtype = source->dtype;
    node->shape = shape;
    node->count = source->count;
    node->id = g->made++;
    node->source = source;
    return node;
}

struct node *graph_new_source(struct graph *g, struct source *source, const struct shape *shape)
{
    struct node *node = source ? arena_alloc(g->arena, 1, sizeof *node, g->err) : NULL;
    return node ? begin_source(g, node, source, shape) : NULL;
}

struct node *graph_new_elements(struct graph *g, enum dtype dtype, const struct shape *shape,
                                int64_t count, void **elements)
{
    size_t size = (size_t)count * dtype_size(dtype);
    struct {
        struct node node;
        struct source source;
        _Alignas(DTYPE_MAX_SIZE) char few[DTYPE_MAX_SIZE];
    } *all = arena_alloc(g->arena, 1, sizeof *all, g->err);
    if (!all || !(*elements = size <= sizeof all->few ? all->few
                                                      : arena_alloc_plain(g->arena, size, g->err)))
        return NULL;
    all->node.is_immediate = true;
    all->source.name = "memory";
    all->source.dtype = dtype;
    all->source.count = count;
    all->source.memory = *elements;
    return begin_source(g, &all->node, &all->source, shape);
}

struct source *graph_memory_source(struct graph *g, enum dtype dtype, int64_t count,
                                   const void *elements)
{
    struct source source = {.name = "memory", .dtype = dtype, .count = count, .memory = elements};
    return elements ? arena_copy(g->arena, &source, sizeof source, g->err) : NULL;
}

struct node *graph_constant(struct graph *g, enum dtype dtype, const struct shape *shape,
                            const void *element)
{
    struct node model = {.kind = NODE_CONSTANT, .dtype = dtype, .shape = shape};
    memcpy(model.constant, element, dtype_size(dtype));
    return intern(g, model);
}

struct node *graph_iota(struct graph *g, const struct shape *shape)
{
    return intern(g, (struct node){.kind = NODE_IOTA, .dtype = DTYPE_I64, .shape = shape});
}

struct node *graph_placeholder(struct graph *g, struct node *rows, const struct node *leader)
{
    if (!rows)
        return NULL;
    struct layout row = {.shape = *rows->shape};
    layout_remove_axis(&row, 0);
    struct node *node = intern(g, (struct node){.kind = NODE_PLACEHOLDER,
                                                .dtype = rows->dtype,
                                                .shape = &row.shape,
                                                .input_count = 1,
                                                .inputs = &rows,
                                                .serial = g->made});
    if (node)
        node->placeholder = leader ? leader : node;
    return node;
}

bool graph_ask_for(struct graph *g, const struct node *placeholder)
{
    g->asked_for = placeholder;
    return error_set(g->err, "internal fault in the plan: a placeholder has no elements");
}

static bool broadcasts(const struct layout *layout)
{
    for (int axis = 0; axis < layout->shape.rank; axis++)
        if (layout->shape.extent[axis] > 1 && layout->access.stride[axis] == 0)
            return true;
    return false;
}

static struct node *view_of(struct graph *g, struct node *x, const struct layout *layout)
{
    int64_t bytes;
    if (x->kind == NODE_CONSTANT || !shape_bytes(&layout->shape, x->dtype, &bytes) || bytes == 0)
        return graph_constant(g, x->dtype, &layout->shape, x->constant);
    struct layout view = *layout;
    /* A broadcast stays apart from the selection under it, so that the planner can compute just
     * that selection once. */
    struct split split;
    if (x->kind == NODE_VIEW && !x->source &&
        !(broadcasts(layout) && x->count < x->inputs[0]->count) &&
        layout_compose(&layout->shape, &layout->access, x->view, &view.access, &split))
        x = x->inputs[0];
    if (shape_equal(&view.shape, x->shape) && layout_is_run(&view))
        return x;
    for (int axis = 0; axis < view.shape.rank; axis++)
        if (view.shape.extent[axis] == 1)
            view.access.stride[axis] = 0;
    return intern(g, (struct node){.kind = NODE_VIEW,
                                   .dtype = x->dtype,
                                   .shape = &view.shape,
                                   .input_count = 1,
                                   .inputs = &x,
                                   .view = &view});
}

/* A view within one of a few consecutive parts is a view of that part, and needs no other. */
struct node *graph_view(struct graph *g, struct node *x, const struct layout *layout)
{
    enum { FEW_PARTS = 8 };
    struct node *view = x ? view_of(g, x, layout) : NULL;
    const struct node *whole = view && view->kind == NODE_VIEW ? view->inputs[0] : NULL;
    if (!whole || whole->kind != NODE_CONCAT || whole->source || view->source ||
        whole->input_count > FEW_PARTS || shape_count_between(whole->shape, 0, whole->axis) > 1)
        return view;
    struct layout within = *view->view;
    struct span span = layout_span(&within);
    struct node *const *part = whole->inputs;
    for (; span.first >= (*part)->count; part++) {
        span.first -= (*part)->count;
        within.access.offset -= (*part)->count;
    }
    return span.first + span.length <= (*part)->count ? view_of(g, *part, &within) : view;
}

struct node *graph_map(struct graph *g, enum op op, enum event_rule events, enum dtype dtype,
                       struct node **operands)
{
    size_t count = (size_t)op_signature(op)->operand_count;
    struct node *inputs[OP_OPERANDS_MAX] = {operands[0]};
    for (size_t i = 0; i < count; i++)
        if (!(inputs[i] = operands[i]))
            return NULL;
    struct node *first = inputs[0];
    if ((op == OP_REAL || op == OP_IMAG) && first->kind == NODE_MAP && first->op == OP_COMPLEX &&
        !first->source)
        return first->inputs[op == OP_IMAG];
    struct node map = {NODE_MAP,         dtype,   first->shape, .input_count = count,
                       .inputs = inputs, .op = op};
    /* Where there are no events to ignore, the two rules give one node. */
    if (events != EVENTS_IGNORED || events_arise(&map))
        map.events = events;
    if (g->guard && shape_equal(first->shape, g->guard->shape) && events_arise(&map) &&
        !(inputs[count - 1] = events_guard(g, &map, g->guard)))
        return NULL;
    return intern(g, map);
}

struct node *graph_rebuild(struct graph *g, const struct node *x, enum event_rule events,
                           struct node **inputs)
{
    if (x->kind == NODE_MAP)
        return graph_map(g, x->op, events, x->dtype, inputs);
    for (size_t i = 0; i < x->input_count; i++)
        if (!inputs[i])
            return NULL;
    struct node model = {x->kind,          x->dtype,     x->shape, .input_count = x->input_count,
                         .inputs = inputs, .row = x->row};
    memcpy(model.constant, x->constant, sizeof model.constant); /* or what else is in its place */
    return intern(g, model);
}

struct node *graph_axes_last(struct graph *g, struct node *x, uint32_t axes)
{
    if (!x)
        return NULL;
    struct layout plain = layout_contiguous(x->shape), moved = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int axis = 0; axis < x->shape->rank; axis++)
            if ((int)(axes >> axis & 1) == pass)
                layout_insert_axis(&moved, moved.shape.rank, x->shape->extent[axis],
                                   plain.access.stride[axis]);
    return graph_view(g, x, &moved);
}

struct node *graph_fold(struct graph *g, enum reducer reducer, struct node *x, uint32_t axes)
{
    /* With the folded axes last, every fold is one of runs. */
    struct node *input = graph_axes_last(g, x, axes);
    if (!input)
        return NULL;
    struct shape shape = *x->shape;
    struct row row = {1, 1};
    for (int axis = 0; axis < shape.rank; axis++) {
        if (axes >> axis & 1) {
            row.length *= shape.extent[axis];
            shape.extent[axis] = 1;
        } else if (row.length > 1) {
            row.inner *= shape.extent[axis];
        }
    }
    return graph_fold_runs(g, reducer, input, row, &shape);
}

struct node *graph_fold_runs(struct graph *g, enum reducer reducer, struct node *x, struct row row,
                             const struct shape *shape)
{
    return intern(g, (struct node){.kind = NODE_REDUCE,
                                   .dtype = reduction_signature(reducer, x->dtype)->result,
                                   .shape = shape,
                                   .input_count = 1,
                                   .inputs = &x,
                                   .reducer = reducer,
                                   .row = row});
}

struct node *graph_product(struct graph *g, struct node *a, struct node *b, struct terms terms,
                           const struct shape *shape, enum dtype dtype)
{
    if (!a || !b)
        return NULL;
    return intern(g, (struct node){.kind = NODE_PRODUCT,
                                   .dtype = dtype,
                                   .shape = shape,
                                   .input_count = 2,
                                   .inputs = (struct node *[]){a, b},
                                   .terms = terms});
}

struct node *graph_concat(struct graph *g, struct node **parts, size_t count, int axis)
{
    struct node **filled = arena_alloc(g->arena, count, sizeof *filled, g->err);
    size_t filled_count = 0;
    int64_t extent = 0;
    for (size_t i = 0; i < count; i++) {
        if (!filled || !parts[i])
            return NULL;
        if (__builtin_add_overflow(extent, parts[i]->shape->extent[axis], &extent))
            extent = INT64_MAX;
        if (parts[i]->count > 0)
            filled[filled_count++] = parts[i];
    }
    if (filled_count == 1)
        return filled[0];
    struct shape shape = *parts[0]->shape;
    shape.extent[axis] = extent;
    return intern(g, (struct node){.kind = NODE_CONCAT,
                                   .dtype = parts[0]->dtype,
                                   .shape = &shape,
                                   .input_count = filled_count,
                                   .inputs = filled,
                                   .axis = axis});
}

static int64_t count_units(const struct core_descriptor *descriptor, const struct core *core,
                           struct node *const *inputs)
{
    enum batch_share share = descriptor->shares[BATCH_VALUES];
    if (descriptor->has_lists)
        return inputs[core_array_inputs(descriptor)]->count - 1;
    return share == SHARE_LENGTH  ? inputs[BATCH_VALUES]->count / core->length
           : share == SHARE_WIDTH ? inputs[BATCH_VALUES]->count / core->width
                                  : inputs[BATCH_PICKS]->count;
}

static int64_t result_count(const struct core_descriptor *descriptor, const struct core *core,
                            struct node *const *inputs, size_t count)
{
    const struct node *last = inputs[count - 1];
    int64_t units = count_units(descriptor, core, inputs), results;
    if (descriptor->has_bins)
        return ((const int64_t *)last->source->memory)[core->width];
    switch (descriptor->shares[BATCH_RESULT]) {
    case SHARE_WHOLE:
        return core->width;
    case SHARE_WIDTH:
        return __builtin_mul_overflow(units, core->width, &results) ? INT64_MAX : results;
    case SHARE_LIST:
        return ((const int64_t *)last->source->memory)[units];
    default:
        return units;
    }
}

int64_t graph_core_units(const struct core *core, struct node *const *inputs)
{
    return count_units(core_descriptor_of(core->kind), core, inputs);
}

struct node *graph_core(struct graph *g, struct core core, struct node *values, struct node *picks,
                        struct node *offsets)
{
    const struct core_descriptor *descriptor = core_descriptor_of(core.kind);
    struct node *inputs[3] = {values, picks};
    size_t count = core_array_inputs(descriptor);
    if (descriptor->has_lists || descriptor->has_bins)
        inputs[count++] = offsets;
    if (!values)
        return NULL;
    for (size_t i = 1; i < count; i++)
        if (!inputs[i])
            return NULL;
    struct shape shape = {1, {result_count(descriptor, &core, inputs, count)}};
    core.dtype = values->dtype;
    core.picks = picks ? picks->dtype : DTYPE_BOOL;
    core.result = descriptor->result(&core);
    return intern(g, (struct node){.kind = NODE_CORE,
                                   .dtype = core.result,
                                   .shape = &shape,
                                   .input_count = count,
                                   .inputs = inputs,
                                   .core = &core});
}
