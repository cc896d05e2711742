/* The producer for values. A result's handle is its node, list or record. */
#include "value/produce.h"

#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/nested.h"
#include "value/number.h"
#include "value/pieces.h"
#include "value/ragged.h"
#include "value/record.h"
#include "value/text_tensor.h"

/* Tensors are computed into memory while they come to no more than this. */
enum { SMALL_RESULTS_SIZE = 4 << 20 };

/* More tensors than this take several plans, to keep those small. */
enum { POURED_AT_ONCE = 1024 };

struct survey {
    struct context *cx;
    bool explain, is_written, at_once;
    struct node **nodes; /* the small ones, and with `at_once` the others too */
    size_t count;
    int64_t small_size, later_runs;
    bool has_large; /* among those nodes */
};

static bool compute_early(struct survey *survey, struct node *node)
{
    struct context *cx = survey->cx;
    survey->nodes = arena_grow(cx->arena, survey->nodes, survey->count, sizeof node, cx->err);
    if (survey->nodes)
        survey->nodes[survey->count++] = node;
    return survey->nodes != NULL;
}

/* A ragged result is written from memory, whatever its size. */
static bool survey_ragged(struct survey *survey, const struct ragged *r)
{
    for (int axis = 0; axis < r->rank; axis++)
        if (r->levels[axis].present && !compute_early(survey, r->levels[axis].present))
            return false;
    return compute_early(survey, r->values);
}

/* The elements in C order, if they lie in memory as one run. */
static const void *find_elements(const struct node *node)
{
    if (node_is_in_memory(node))
        return node->source->memory;
    if (node->kind != NODE_VIEW || !node_is_in_memory(node->inputs[0]) ||
        !layout_is_run(node->view))
        return NULL;
    const char *whole = node->inputs[0]->source->memory;
    return whole + (size_t)node->view->access.offset * dtype_size(node->dtype);
}

/* Many small items would each be a stage, and the tensors that they are views of are one. */
static bool compute_wholes(const struct survey *survey, const struct list *list)
{
    struct context *cx = survey->cx;
    size_t count = 0;
    for (size_t i = 0; list->wholes && !survey->explain && list->wholes[i]; i++) {
        struct node *whole = list->wholes[i];
        if (node_size(whole) <= SMALL_RESULTS_SIZE) {
            list->wholes[i] = list->wholes[count];
            list->wholes[count++] = whole;
        }
    }
    return count == 0 || run_force(cx->runner, list->wholes, count, RUN_AGAIN, cx->err);
}

static bool survey_tensor(struct survey *survey, struct node *node, int64_t runs)
{
    struct context *cx = survey->cx;
    int64_t size = node_size(node);
    if (find_elements(node) && !survey->explain)
        return true;
    if (size <= SMALL_RESULTS_SIZE - survey->small_size) {
        survey->small_size += size;
        return compute_early(survey, node);
    }
    if (survey->at_once && runs == 1)
        return survey->has_large = compute_early(survey, node);
    survey->later_runs += runs > 1 ? 2 : 1;
    struct sink text = {.name = "output", .ordered = !survey->at_once};
    return !survey->explain || run_roots(cx->runner, &(struct root){node, .sink = &text}, 1,
                                         runs > 1 ? RUN_AGAIN : RUN_LAST, cx->err);
}

static bool survey_value(struct survey *survey, struct value value)
{
    if (!graph_spend(survey->cx->graph, 1))
        return false;
    switch (value.kind) {
    case VALUE_TENSOR:
        return survey_tensor(survey, value.node, 1);
    case VALUE_RAGGED:
        return survey_ragged(survey, value.ragged);
    case VALUE_TEXT:
        return survey_value(survey, value.text->codes);
    case VALUE_LIST:
        if (!value.list->items)
            return graph_spend(survey->cx->graph, (size_t)value.list->count) &&
                   survey_tensor(survey, value.list->pieces.base, value.list->count);
        if (!compute_wholes(survey, value.list))
            return false;
        for (int64_t i = 0; i < value.list->count; i++)
            if (!survey_value(survey, value.list->items[i]))
                return false;
        return true;
    case VALUE_RECORD:
        if (value.record->is_groups && survey->is_written)
            return value_refuse(survey->cx, value, "a value that can be written");
        for (size_t i = 0; i < value.record->count; i++)
            if (!survey_value(survey, value.record->fields[i].value))
                return false;
        return true;
    case VALUE_INTEGER:
        return !survey->is_written || number_check_width(survey->cx, value);
    case VALUE_SLICE:
    case VALUE_ELLIPSIS:
    case VALUE_FUNCTION:
    case VALUE_MODULE:
    case VALUE_ITERATOR:
    case VALUE_UNUSABLE:
        return !survey->is_written ||
               value_refuse(survey->cx, value, "a value that can be written");
    default:
        return true;
    }
}

static bool describe_tensor(struct node *node, struct result *result)
{
    if (node)
        *result = (struct result){.dtype = node->dtype,
                                  .shape = *node->shape,
                                  .elements = find_elements(node),
                                  .handle = node};
    return node != NULL;
}

static bool describe_ragged(struct context *cx, const struct ragged *r, struct result *result)
{
    struct nesting *nesting = arena_alloc(cx->arena, 1, sizeof *nesting, cx->err);
    if (!nesting)
        return false;
    nesting->rank = r->rank;
    for (int axis = 0; axis < r->rank; axis++) {
        const struct level *level = &r->levels[axis];
        nesting->axes[axis] =
            (struct nesting_axis){level->count, level->length,
                                  axis > 0 && level->offsets ? offsets_array(level->offsets) : NULL,
                                  level->present ? vector_force(cx, level->present) : NULL};
        if (level->present && !nesting->axes[axis].present)
            return false;
    }
    *result = (struct result){RESULT_RAGGED, .dtype = r->values->dtype,
                              .elements = vector_force(cx, r->values), .nesting = nesting};
    return result->elements != NULL;
}

static bool describe_text(struct context *cx, const struct text_tensor *text, struct result *result)
{
    struct value codes = text->codes;
    if (!dictionary_load(text->dictionary, cx->err) ||
        !(codes.kind == VALUE_TENSOR ? describe_tensor(codes.node, result)
                                     : describe_ragged(cx, codes.ragged, result)))
        return false;
    if (codes.kind == VALUE_RAGGED)
        result->shape = (struct shape){1, {codes.ragged->values->count}};
    result->kind = RESULT_LIST;
    result->count = result->shape.extent[0];
    result->dictionary = text->dictionary;
    return true;
}

static bool describe_value(struct context *cx, struct value value, struct result *result)
{
    if (value.kind == VALUE_TEXT &&
        (value.text->codes.kind == VALUE_TENSOR || value.text->codes.ragged->rank == 1))
        return describe_text(cx, value.text, result);
    if (value.kind == VALUE_TEXT && !text_tensor_expand(cx, value.text, &value))
        return false;
    if (value.kind == VALUE_LIST && value.list->is_plain && ragged_is_needed(value.list) &&
        ragged_is_literal(value.list) && !convert_to_array(cx, &value))
        return false;
    if (value.kind == VALUE_RAGGED)
        return describe_ragged(cx, value.ragged, result);
    if (value_is_number(value)) {
        void *element = arena_alloc(cx->arena, 1, DTYPE_MAX_SIZE, cx->err);
        *result =
            (struct result){.dtype = number_dtype(value), .elements = element, .is_number = true};
        return element && number_encode(cx, value, result->dtype, element);
    }
    if (value.kind == VALUE_TENSOR ||
        (value.kind == VALUE_LIST && value.list->is_plain && convert_is_rectangular(value.list)))
        return describe_tensor(convert_to_tensor(cx, value), result);
    if (value.kind == VALUE_LIST)
        *result = (struct result){RESULT_LIST, .count = value.list->count,
                                  .is_tuple = value.list->is_tuple, .handle = value.list};
    else if (value.kind == VALUE_RECORD)
        *result = (struct result){RESULT_RECORD,
                                  .count = (int64_t)value.record->count,
                                  .has_index = value.record->has_index,
                                  .is_table = record_has_rows(value.record),
                                  .rows = value.record->rows,
                                  .handle = value.record};
    else if (value.kind == VALUE_NONE)
        *result = (struct result){.kind = RESULT_NULL};
    else
        *result = (struct result){RESULT_STRING, .text = value.kind == VALUE_DTYPE
                                                             ? dtype_name(value.dtype)
                                                             : value.string};
    return true;
}

bool produce_result(struct value_producer *producer, struct value value, struct result *result)
{
    if (!describe_value(producer->cx, value, result))
        return false;
    result->metadata = value_metadata(value);
    return true;
}

/* A piece that is one run of a base in memory needs no node. */
static bool describe_piece(const struct pieces *pieces, int64_t index, struct result *result)
{
    const struct node *base = pieces->base;
    struct layout layout = pieces_layout(pieces, index);
    if (!node_is_in_memory(base) || shape_count(&layout.shape) == 0 || !layout_is_run(&layout))
        return false;
    size_t offset = (size_t)layout.access.offset * dtype_size(base->dtype);
    *result = (struct result){.dtype = base->dtype,
                              .shape = layout.shape,
                              .elements = (const char *)base->source->memory + offset};
    return true;
}

static struct shape shape_of_row(const struct shape *whole)
{
    struct shape shape = {whole->rank - 1};
    memcpy(shape.extent, whole->extent + 1, (size_t)shape.rank * sizeof *shape.extent);
    return shape;
}

static bool describe_in_text(struct context *cx, const struct result *text, int64_t index,
                             struct result *item)
{
    const int32_t *codes =
        text->elements ? text->elements : vector_force(cx, (struct node *)text->handle);
    const bool *present = text->nesting ? text->nesting->axes[0].present : NULL;
    if (!codes)
        return false;
    if (text->shape.rank == 1) {
        *item = present && !present[index]
                    ? (struct result){RESULT_NULL}
                    : (struct result){RESULT_STRING, .text = text->dictionary->words[codes[index]]};
        return true;
    }
    struct shape shape = shape_of_row(&text->shape);
    *item = (struct result){RESULT_LIST,
                            .dtype = DTYPE_I32,
                            .shape = shape,
                            .elements = codes + index * shape_count(&shape),
                            .count = shape.extent[0],
                            .dictionary = text->dictionary};
    return true;
}

static bool produce_item(struct producer *base, const struct result *parent, int64_t index,
                         struct result *item, struct error *err)
{
    (void)err;
    struct value_producer *producer = (struct value_producer *)base;
    if (parent->kind == RESULT_RECORD) {
        const struct field *field = &((const struct record *)parent->handle)->fields[index];
        bool described = produce_result(producer, field->value, item);
        item->key = field->key;
        return described;
    }
    if (parent->dictionary)
        return describe_in_text(producer->cx, parent, index, item);
    const struct list *list = parent->handle;
    struct value value;
    return (!list->items && describe_piece(&list->pieces, index, item)) ||
           (list_item(producer->cx, list, index, &value) && produce_result(producer, value, item));
}

static bool describe_cell(struct context *cx, struct value column, int64_t row, struct result *cell)
{
    const struct text_tensor *text = column.kind == VALUE_TEXT ? column.text : NULL;
    struct value values = text ? text->codes : column;
    const struct ragged *r = values.kind == VALUE_RAGGED ? values.ragged : NULL;
    if (column.kind == VALUE_RECORD)
        return describe_value(cx, column, cell);
    if (r && r->rank > 1)
        return ragged_row(cx, *r, row, &column) &&
               (!text || text_tensor_wrap(cx, text, column, &column)) &&
               describe_value(cx, column, cell);
    struct node *node = r ? r->values : values.node;
    const bool *present = r ? vector_force(cx, r->levels[0].present) : NULL;
    const char *elements = vector_force(cx, node);
    if (!elements || (r && !present) || (text && !dictionary_load(text->dictionary, cx->err)))
        return false;
    *cell = (struct result){RESULT_NULL};
    if (present && !present[row])
        return true;
    struct result whole = {
        .shape = *node->shape, .elements = elements, .dictionary = text ? text->dictionary : NULL};
    if (text)
        return describe_in_text(cx, &whole, row, cell);
    *cell = (struct result){.dtype = node->dtype, .shape = shape_of_row(node->shape)};
    cell->elements = elements + (size_t)(row * shape_count(&cell->shape)) * dtype_size(node->dtype);
    return true;
}

static bool produce_cell(struct producer *base, const struct result *table, int64_t index,
                         int64_t row, struct result *cell, struct error *err)
{
    (void)err;
    const struct field *field = &((const struct record *)table->handle)->fields[index];
    bool described = describe_cell(((struct value_producer *)base)->cx, field->value, row, cell);
    cell->key = field->key;
    return described;
}

static struct node *node_of(struct graph *g, const struct result *tensor)
{
    if (tensor->handle)
        return (struct node *)tensor->handle;
    return graph_source(
        g, graph_memory_source(g, tensor->dtype, shape_count(&tensor->shape), tensor->elements),
        &tensor->shape);
}

static bool produce_elements(struct producer *base, const struct pouring *pourings, size_t count,
                             struct error *err)
{
    struct value_producer *producer = (struct value_producer *)base;
    struct root roots[POURED_AT_ONCE];
    for (size_t taken; count > 0; pourings += taken, count -= taken) {
        for (taken = 0; taken < count && taken < POURED_AT_ONCE; taken++) {
            roots[taken] = (struct root){node_of(producer->cx->graph, pourings[taken].tensor),
                                         .sink = pourings[taken].sink};
            if (!roots[taken].node)
                return false;
        }
        if (!run_roots(producer->cx->runner, roots, taken,
                       base->pours_again || taken < count ? RUN_AGAIN : producer->mode, err))
            return false;
    }
    return true;
}

/* Joins the corners of a view from `axis` on. Each is sliced on all axes before any is joined, so
 * nothing else is computed. */
static struct node *corners(struct graph *g, struct node *x, struct layout view,
                            const struct shape *kept, int axis)
{
    while (axis < kept->rank && kept->extent[axis] >= view.shape.extent[axis])
        axis++;
    if (axis == kept->rank)
        return graph_view(g, x, &view);
    struct layout tail = view;
    int64_t last = kept->extent[axis] / 2;
    layout_slice(&tail, axis, view.shape.extent[axis] - last, last, 1);
    layout_slice(&view, axis, 0, kept->extent[axis] - last, 1);
    struct node *parts[] = {corners(g, x, view, kept, axis + 1),
                            corners(g, x, tail, kept, axis + 1)};
    return graph_concat(g, parts, 2, axis);
}

static bool produce_edges(struct producer *base, const struct result *tensor,
                          const struct shape *kept, void *elements, struct error *err)
{
    struct value_producer *producer = (struct value_producer *)base;
    struct graph *g = producer->cx->graph;
    struct sink sink = {.name = "memory", .memory = elements};
    struct root root = {corners(g, node_of(g, tensor), layout_contiguous(&tensor->shape), kept, 0),
                        .sink = &sink};
    return root.node && run_roots(producer->cx->runner, &root, 1, RUN_AGAIN, err);
}

static bool produce_characters(struct producer *base, const struct result *text,
                               struct result *tensor, struct error *err)
{
    (void)err;
    struct context *cx = ((struct value_producer *)base)->cx;
    struct node *codes = node_of(cx->graph, text);
    return codes &&
           describe_tensor(text_tensor_characters(cx, (struct dictionary *)text->dictionary, codes),
                           tensor);
}

static bool force_small(const struct survey *survey)
{
    return run_force(survey->cx->runner, survey->nodes, survey->count,
                     survey->later_runs > 0 ? RUN_AGAIN : RUN_LAST, survey->cx->err);
}

bool produce_early(struct context *cx, struct value value)
{
    struct survey survey = {.cx = cx};
    return survey_value(&survey, value) && force_small(&survey);
}

static bool explain_at_once(const struct survey *survey)
{
    struct context *cx = survey->cx;
    struct sink file = {.name = "output"};
    struct root *roots = arena_alloc(cx->arena, survey->count, sizeof *roots, cx->err);
    for (size_t i = 0; roots && i < survey->count; i++)
        roots[i] = (struct root){survey->nodes[i], .sink = &file};
    return roots && run_roots(cx->runner, roots, survey->count, RUN_LAST, cx->err);
}

bool produce_prepare(struct value_producer *producer, struct context *cx, struct value value,
                     bool at_once)
{
    struct survey survey = {cx, cx->runner->explains, .is_written = true, .at_once = at_once};
    if (!survey_value(&survey, value))
        return false;
    *producer = (struct value_producer){
        {produce_item, produce_cell, produce_elements, produce_edges, produce_characters},
        cx,
        survey.later_runs > 1 && !at_once ? RUN_AGAIN : RUN_LAST};
    if (survey.has_large)
        return !survey.explain || explain_at_once(&survey);
    return force_small(&survey);
}
