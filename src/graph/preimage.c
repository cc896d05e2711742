/* The mask is folded over the axes that the view repeats, turned to the input's order, and then
 * padded with false, from the innermost axis out. */
#include "graph/preimage.h"

#include <stdlib.h>

#include "graph/formula.h"

/* Pads each row of a matrix. */
static struct node *pad_rows(struct graph *g, struct node *x, int64_t before, int64_t after)
{
    if (!x)
        return NULL;
    struct node *none = graph_number(g, DTYPE_BOOL, false);
    int64_t rows = x->shape->extent[0];
    struct node *parts[] = {graph_broadcast(g, none, &(struct shape){2, {rows, before}}), x,
                            graph_broadcast(g, none, &(struct shape){2, {rows, after}})};
    return graph_concat(g, parts, 3, 1);
}

/* Gives the mask as a view whose positions in the input rise, and those strides. */
static struct node *in_input_order(struct graph *g, const struct layout *view, struct node *mask,
                                   struct layout *order)
{
    uint32_t repeated = 0;
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (view->access.stride[axis] == 0 && view->shape.extent[axis] > 1)
            repeated |= UINT32_C(1) << axis;
    if (repeated && !(mask = graph_reduce(g, REDUCE_MAX, mask, repeated)))
        return NULL;
    struct layout plain = layout_contiguous(mask->shape), turned = {0};
    *order = turned;
    for (int axis = 0; axis < view->shape.rank; axis++) {
        int64_t extent = plain.shape.extent[axis], stride = view->access.stride[axis];
        int place = 0;
        if (extent == 1)
            continue;
        while (place < order->shape.rank && order->access.stride[place] > llabs(stride))
            place++;
        layout_insert_axis(order, place, extent, llabs(stride));
        layout_insert_axis(&turned, place, extent, plain.access.stride[axis]);
        if (stride < 0)
            layout_slice(&turned, place, extent - 1, extent, -1);
    }
    return graph_view(g, mask, &turned);
}

struct node *graph_preimage(struct graph *g, const struct node *view, struct node *mask)
{
    const struct node *input = view->inputs[0];
    struct layout order;
    if (!(mask = in_input_order(g, view->view, mask, &order)))
        return NULL;
    int64_t rows = mask->count, length = 1; /* of the stretches of the input that are done */
    for (int axis = order.shape.rank; axis-- > 0;) {
        int64_t extent = order.shape.extent[axis], stride = order.access.stride[axis];
        if (stride < length)
            return graph_broadcast(g, graph_number(g, DTYPE_BOOL, true), input->shape);
        mask = pad_rows(g, graph_reshape(g, mask, &(struct shape){2, {rows, length}}), 0,
                        stride - length);
        rows /= extent;
        length += (extent - 1) * stride;
        mask = graph_reshape(g, mask, &(struct shape){2, {rows, extent * stride}});
        mask = graph_slice(g, mask, 1, 0, length, 1);
    }
    int64_t first = layout_span(view->view).first;
    mask = pad_rows(g, graph_reshape(g, mask, &(struct shape){2, {1, length}}), first,
                    input->count - first - length);
    return graph_reshape(g, mask, input->shape);
}
