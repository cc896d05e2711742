/* Which figure a result makes, or why it makes none. */
#include "base/spelling.h"
#include "show/plot/figure.h"
#include "tensor/dtypes.h"

static bool refuse_shape(const struct shape *shape, struct error *err)
{
    error_set(err,
              "cannot plot shape %s: a plot is of a vector, a matrix, an image of shape (H, W, 3) "
              "or a histogram",
              shape_text(shape).text);
    if (shape->rank == 0)
        return error_hint(err, "ravel(x) makes a vector of one element");
    if (shape->rank == 3 && shape->extent[0] == IMAGE_CHANNELS)
        return error_hint(err, "moveaxis(x, 0, -1) puts the channels last, and x[0] is a matrix");
    if (shape->rank == 3 && shape->extent[2] == IMAGE_CHANNELS + 1)
        return error_hint(err, "x[..., :3] drops an alpha channel, and x[..., 0] is a matrix");
    return error_hint(err, "pick a part, as in x[0], or join axes, as in "
                           "reshape(x, [-1, x.shape[-1]])");
}

static bool check_real(const struct result *tensor, struct error *err)
{
    if (!dtype_is_complex(tensor->dtype))
        return true;
    error_set(err, "cannot plot %s", dtype_name(tensor->dtype));
    return error_hint(err, "take abs(x), angle(x), real(x) or imag(x) first");
}

static bool choose_for_tensor(struct figure *figure, const struct result *tensor, struct error *err)
{
    const struct shape *shape = &tensor->shape;
    figure->tensor = *tensor;
    figure->kind = shape->rank == 1 ? FIGURE_LINE : shape->rank == 2 ? FIGURE_MAP : FIGURE_IMAGE;
    if (figure->kind == FIGURE_IMAGE && (shape->rank != 3 || shape->extent[2] != IMAGE_CHANNELS))
        return refuse_shape(shape, err);
    return check_real(tensor, err);
}

static bool is_vector(const struct result *result)
{
    return result->kind == RESULT_TENSOR && result->shape.rank == 1;
}

static bool choose_x(struct figure *figure, const struct result *column, struct error *err)
{
    figure->has_x = true;
    figure->edges = *column;
    if (column->shape.rank == 1 && !column->nesting)
        return check_real(column, err);
    return error_set(err, "cannot plot against '%s', which has not one value in each row",
                     column->key);
}

static bool choose_series(struct figure *figure, const struct result *column, struct error *err)
{
    if (!is_vector(column))
        return error_set(err, "cannot plot the column '%s', which has not one number in each row",
                         column->key) ||
               error_hint(err, "pick the others, as in x[[\"a\", \"b\"]]");
    if (figure->series_count == SERIES_MAX)
        return error_set(err, "cannot plot more than %d series", SERIES_MAX) ||
               error_hint(err, "pick some, as in x[[\"a\", \"b\"]]; array(x) gives a heat map");
    figure->series[figure->series_count++].tensor = *column;
    return check_real(column, err);
}

/* The number of the column that --x names, in any letter case if none has it exactly. */
static bool find_x(const struct result *table, const struct writing *writing, int64_t *x,
                   struct error *err)
{
    struct spelling spelling = {.word = writing->x_column};
    struct result column;
    *x = table->has_index && !spelling.word ? 0 : -1;
    for (int64_t i = 0; spelling.word && i < table->count; i++) {
        if (!writing->producer->item(writing->producer, table, i, &column, err))
            return false;
        if (strcmp(column.key, spelling.word) == 0 ||
            (*x < 0 && spelling_is_alike(column.key, spelling.word)))
            *x = i;
        spelling_offer(&spelling, column.key);
    }
    return !spelling.word || *x >= 0 ||
           error_set(err, "--x names '%s', and the result has no such column", spelling.word) ||
           spelling_hint(&spelling, err);
}

/* Text is drawn only along the horizontal axis, and so is an index. */
static bool choose_for_table(struct figure *figure, const struct result *table,
                             const struct writing *writing, struct error *err)
{
    struct result column;
    int64_t x;
    figure->kind = FIGURE_LINE;
    if (!find_x(table, writing, &x, err))
        return false;
    for (int64_t i = 0; i < table->count; i++)
        if (!writing->producer->item(writing->producer, table, i, &column, err) ||
            (i == x ? !choose_x(figure, &column, err)
                    : !column.dictionary && i >= table->has_index &&
                          !choose_series(figure, &column, err)))
            return false;
    figure->tensor = figure->series->tensor;
    return figure->series_count > 0 ||
           error_set(err, "cannot plot a table with no column of numbers%s",
                     x >= 0 ? " but that of its horizontal axis" : "");
}

static bool choose_for_items(struct figure *figure, const struct result *parent,
                             struct producer *producer, struct error *err)
{
    struct result *counts = &figure->tensor, *edges = &figure->edges;
    figure->kind = FIGURE_BARS;
    if (parent->count == 2) {
        if (!producer->item(producer, parent, 0, counts, err) ||
            !producer->item(producer, parent, 1, edges, err))
            return false;
        if (is_vector(counts) && is_vector(edges) &&
            edges->shape.extent[0] - 1 == counts->shape.extent[0])
            return check_real(counts, err) && check_real(edges, err);
    }
    bool is_list = parent->kind == RESULT_LIST;
    error_set(err, "cannot plot a %s, unless it is %sa histogram: n counts, then n + 1 edges",
              is_list ? "list" : "record", is_list ? "" : "of vectors of one length, or ");
    return error_hint(err, "pick one %s, or draw each with -o 'plot-{}.png'",
                      is_list ? "item, as in x[0]" : "field, as in x.name");
}

bool figure_choose(struct figure *figure, const struct result *result,
                   const struct writing *writing, struct error *err)
{
    if (result->is_table)
        return choose_for_table(figure, result, writing, err);
    if (writing->x_column)
        return error_set(err, "--x names a column, and the result is no table");
    if (result->dictionary)
        return error_set(err, "cannot plot text");
    switch (result->kind) {
    case RESULT_TENSOR:
        return choose_for_tensor(figure, result, err);
    case RESULT_LIST:
    case RESULT_RECORD:
        return choose_for_items(figure, result, writing->producer, err);
    case RESULT_RAGGED:
        error_set(err, "cannot plot ragged lists or missing values");
        return error_hint(err, "dense(x, fill=nan) pads lists, and fill_none(x, nan) replaces "
                               "nulls; NaN has its own colour");
    default:
        error_set(err, "cannot plot %s", result->kind == RESULT_NULL ? "null" : "a string");
        return error_hint(err, "a plot is of a vector, a matrix, an image or a histogram");
    }
}
