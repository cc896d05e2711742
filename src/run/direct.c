/* Each node gets its elements after its inputs have theirs. */
#include "run/direct.h"

#include <string.h>

#include "base/sizes.h"
#include "graph/holds.h"
#include "scalar/floating.h"
#include "scalar/product.h"
#include "tensor/strided.h"

enum {
    DEPTH_MAX = 512,
    PRODUCT_TERMS_MAX = 4096, /* in all results together */
    PICKS_BEFORE_WHOLE = 8,
    PICK_SIZE = 64 << 10, /* bytes that can be computed in the time of one plan */
    WHOLE_SHARE = 4       /* of the memory that is left */
};

static const void *compute(struct runner *runner, struct node *node);

const void *direct_whole(struct runner *runner, struct node *node)
{
    struct source *source = node->source;
    if (node_is_in_memory(node))
        return source->memory;
    if (direct_is_small(node))
        return compute(runner, node);
    if (node->placeholder || ++node->times_picked < PICKS_BEFORE_WHOLE)
        return NULL;
    const void *mapping = source && source->map && !source->sequential ? source->map(source) : NULL;
    if (mapping || node->needs_plan || node->times_picked < node_size(node) / PICK_SIZE)
        return mapping;

    /* An event in some element that the program never picks is no reason to stop it. */
    struct error ignored;
    unsigned flags = runner->flags;
    node->needs_plan =
        (size_t)node_size(node) > budget_left(runner->graph->arena->budget) / WHOLE_SHARE ||
        (source && source->sequential) || !run_force(runner, &node, 1, RUN_AGAIN, &ignored);
    runner->flags = node->needs_plan ? flags : runner->flags;
    return node_is_in_memory(node) ? node->source->memory : NULL;
}

static bool read_run(const struct node *node, int64_t first, int64_t count, void *result)
{
    struct error ignored;
    return node->source && !node->source->sequential &&
           source_read(node->source, first, count, result, &ignored);
}

static bool compute_view(struct runner *runner, const struct node *view, void *result)
{
    struct node *base = view->inputs[0];
    const void *whole = direct_whole(runner, base);
    if (!whole)
        return layout_is_run(view->view) &&
               read_run(base, view->view->access.offset, view->count, result);
    struct layout plain = layout_contiguous(view->shape);
    strided_copy(view->shape, dtype_size(view->dtype), result, &plain.access, whole,
                 &view->view->access);
    return true;
}

static bool compute_map(struct runner *runner, const struct node *map, void *result)
{
    const void *operands[OP_OPERANDS_MAX] = {0};
    for (size_t i = 0; i < map->input_count; i++)
        if (!(operands[i] = compute(runner, map->inputs[i])))
            return false;
    unsigned flags = runner->direct->map(runner->direct, map->op, map->inputs[0]->dtype, map->dtype,
                                         result, operands, (size_t)map->count);
    return flags == 0 || map->events == EVENTS_IGNORED;
}

static bool compute_fold(struct runner *runner, const struct node *fold, void *result)
{
    const void *elements = compute(runner, fold->inputs[0]);
    return elements &&
           runner->direct->fold(runner->direct, fold->reducer, fold->inputs[0]->dtype, result,
                                elements, (size_t)fold->count, (size_t)fold->row.length) == 0;
}

static bool compute_concat(struct runner *runner, const struct node *concat, char *result)
{
    int64_t rows = shape_count_between(concat->shape, 0, concat->axis);
    for (size_t i = 0; i < concat->input_count; i++) {
        const char *part = compute(runner, concat->inputs[i]);
        int64_t width = node_size(concat->inputs[i]) / rows;
        if (!part)
            return false;
        for (int64_t row = 0; row < rows; row++)
            memcpy(result + row * (node_size(concat) / rows), part + row * width, (size_t)width);
        result += width;
    }
    return true;
}

/* Where the terms of one result of a product begin in an input. */
static int64_t first_term(const struct node *product, const struct node *input, int64_t number)
{
    const struct shape *shape = input->shape;
    int64_t first = 0, stride = shape->extent[shape->rank - 1];
    for (int axis = product->shape->rank; axis-- > 0; stride *= shape->extent[axis]) {
        first += shape->extent[axis] > 1 ? number % product->shape->extent[axis] * stride : 0;
        number /= product->shape->extent[axis];
    }
    return first;
}

/* Only sums of one chain, of operands that have all their terms. */
static bool compute_product(struct runner *runner, const struct node *product, void *result)
{
    int64_t terms = product->terms.count;
    const void *sides[2];
    if (terms > product->terms.chain || terms * product->count > PRODUCT_TERMS_MAX ||
        (product->dtype != DTYPE_F32 && product->dtype != DTYPE_F64))
        return false;
    for (int side = 0; side < 2; side++) {
        struct node *input = product->inputs[side];
        if (input->dtype != product->dtype || input->shape->extent[product->shape->rank] != terms ||
            !(sides[side] = compute(runner, input)))
            return false;
    }
    for (int64_t i = 0; i < product->count; i++) {
        int64_t a = first_term(product, product->inputs[0], i);
        int64_t b = first_term(product, product->inputs[1], i);
        float narrow = 0;
        double wide = 0;
        for (int64_t end = a + terms; a < end; a++, b++)
            if (product->dtype == DTYPE_F32)
                narrow = product_step_f32(narrow, ((const float *)sides[0])[a],
                                          ((const float *)sides[1])[b]);
            else
                wide = product_step_f64(wide, ((const double *)sides[0])[a],
                                        ((const double *)sides[1])[b]);
        if (product->dtype == DTYPE_F32)
            ((float *)result)[i] = f32_canonical(0 + narrow);
        else
            ((double *)result)[i] = f64_canonical(0 + wide);
    }
    return true;
}

static bool fill(struct runner *runner, const struct node *node, void *result)
{
    switch (node->source ? NODE_SOURCE : node->kind) {
    case NODE_SOURCE:
        return read_run(node, 0, node->count, result);
    case NODE_CONSTANT:
        strided_fill(result, node->constant, dtype_size(node->dtype), node->count);
        return true;
    case NODE_IOTA:
        for (int64_t i = 0; i < node->count; i++)
            ((int64_t *)result)[i] = i;
        return true;
    case NODE_VIEW:
        return compute_view(runner, node, result);
    case NODE_MAP:
        return compute_map(runner, node, result);
    case NODE_REDUCE:
        return compute_fold(runner, node, result);
    case NODE_CONCAT:
        return compute_concat(runner, node, result);
    case NODE_PRODUCT:
        return compute_product(runner, node, result);
    default:
        return false;
    }
}

static bool is_possible(const struct node *node)
{
    bool is_arithmetic = node->kind == NODE_MAP || node->kind == NODE_REDUCE;
    return direct_is_small(node) && !node->needs_plan && !node->placeholder && !node->kept &&
           node->backlog.depth <= DEPTH_MAX && node->kind != NODE_CORE &&
           !(is_arithmetic &&
             (dtype_is_complex(node->dtype) || dtype_is_complex(node->inputs[0]->dtype)));
}

static const void *compute(struct runner *runner, struct node *node)
{
    struct graph *g = runner->graph;
    if (node_is_in_memory(node))
        return node->source->memory;
    if (node->kind == NODE_CONSTANT && node->count == 1)
        return node->constant;
    if (!is_possible(node))
        return NULL;
    struct error ignored;
    struct source *source = arena_alloc(g->arena, 1, sizeof *source, &ignored);
    void *elements = source ? arena_alloc_plain(g->arena, (size_t)node_size(node), &ignored) : NULL;
    node->needs_plan = !elements || !fill(runner, node, elements);
    if (node->needs_plan)
        return NULL;
    /* A file's node is known by its source, which must therefore stay. */
    if (node->kind != NODE_SOURCE) {
        *source = (struct source){"memory", node->dtype, node->count, .memory = elements};
        graph_keep(g, node, source, NULL);
    }
    return elements;
}

const void *direct_elements(struct runner *runner, struct node *node)
{
    bool is_new = !node->source && node->input_count > 0;
    const void *elements = runner->direct ? compute(runner, node) : NULL;
    runner->direct_steps += is_new && elements;
    return elements;
}
