/* Distinct values and distinct rows. */
#include "library/operands.h"

#include "array/unique.h"

static bool call_unique(struct call *call, struct value *result)
{
    enum { AXIS = UNIQUE_RESULTS, EQUAL_NAN };
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0), *results[UNIQUE_RESULTS] = {0};
    bool wanted[UNIQUE_RESULTS] = {true}, flattens = argument_is_none(call, AXIS), equal_nan;
    int axis = 0;
    for (int i = UNIQUE_INDEX; x && i < UNIQUE_RESULTS; i++)
        if (!argument_flag(call, i, &wanted[i]))
            return false;
    if (!x || !argument_flag(call, EQUAL_NAN, &equal_nan) ||
        (!flattens && !argument_axis(call, AXIS, x->shape->rank, &axis)))
        return false;
    struct node *rows = flattens ? vector_flat(g, x) : graph_move_axis(g, x, axis, 0);
    if (!rows)
        return false;
    struct shape shape = *rows->shape;
    struct unique_items items = {vector_flat(g, rows), shape.extent[0],
                                 shape_count_between(&shape, 1, shape.rank),
                                 equal_nan && shape.rank == 1};
    if (!items.x || !unique_find(call->cx, &items, wanted, results))
        return false;
    shape.extent[0] = results[UNIQUE_COUNTS]->count;
    results[UNIQUE_VALUES] =
        graph_move_axis(g, graph_reshape(g, results[UNIQUE_VALUES], &shape), 0, axis);
    if (flattens)
        results[UNIQUE_INVERSE] = graph_reshape(g, results[UNIQUE_INVERSE], x->shape);
    size_t count = 0;
    for (int i = 0; i < UNIQUE_RESULTS; i++)
        if (wanted[i])
            results[count++] = results[i];
    return count == 1 ? value_tensor(results[UNIQUE_VALUES], result)
                      : list_of_results(call->cx, results, count, result);
}

static const struct function rows[] = {
    {"unique",
     "x, return_index=false, return_inverse=false, return_counts=false, axis=None, *, "
     "equal_nan=true",
     call_unique, 0, "The distinct values in order, or the distinct slices along an axis.",
     "unique([3, 1, 3, 2])", "[1,2,3]"},
};

const struct function_group unique_functions = FUNCTION_GROUP("Distinct values", rows, 0);
