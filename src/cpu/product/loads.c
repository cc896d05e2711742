/* A widened copy keeps the load's innermost axis innermost, so most loads are cast as one run. */
#include "cpu/product/loads.h"

#include <stdlib.h>

#include "cpu/pack.h"

static int innermost_axis(const struct operand *load, const struct box *box)
{
    int best = box->rank - 1;
    for (int axis = 0; axis < box->rank; axis++)
        if (box->extent[axis] > 1 &&
            (box->extent[best] == 1 || llabs(load->stride[axis]) < llabs(load->stride[best])))
            best = axis;
    return best;
}

struct box load_box(const struct operand *load, const struct box *box)
{
    struct box own = {.rank = box->rank};
    for (int axis = 0; axis < box->rank; axis++)
        own.extent[axis] = load->stride[axis] != 0 ? box->extent[axis] : 1;
    return own;
}

struct operand load_gather(const struct kernels *kernels, const struct operand *load,
                           struct box own, enum dtype dtype, int inner, void *room)
{
    struct operand gathered = {load->data, .origin = load->origin};
    int64_t count = own.extent[inner];
    for (int axis = own.rank; axis-- > 0;) {
        gathered.stride[axis] = own.extent[axis] == 1 ? 0 : axis == inner ? 1 : count;
        count *= axis == inner ? 1 : own.extent[axis];
    }
    /* Packing puts a reduced axis innermost. */
    own.reduced = UINT32_C(1) << inner;
    struct packing packing;
    packing_init(&packing, &own, true, false, load);
    if (!packing_is_identity(&packing)) {
        gathered.data = room;
        packing_gather(kernels->copies, &packing, dtype, (struct planes){.re = room}, load->data);
    }
    return gathered;
}

bool load_widen(const struct kernels *kernels, struct widened *widened, const struct operand *load,
                const struct box *box, enum dtype dtype)
{
    if (widened->stored == dtype) {
        widened->operand = *load;
        widened->dtype = dtype;
        return false;
    }
    struct box own = load_box(load, box);
    if (widened->dtype == dtype && widened->operand.origin == load->origin &&
        memcmp(own.extent, widened->own.extent, sizeof own.extent) == 0)
        return false;
    widened->dtype = dtype;
    widened->own = own;
    widened->operand = load_gather(kernels, load, own, widened->stored, innermost_axis(load, &own),
                                   widened->narrow_room);
    struct planes narrow = {.re = widened->operand.data}, wide = {.re = widened->wide_room};
    kernels->maps->casts[dtype][widened->stored](wide, &narrow, (size_t)box_count(&own, false));
    widened->operand.data = widened->wide_room;
    return true;
}
