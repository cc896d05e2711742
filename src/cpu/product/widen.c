/* The copy keeps the load's innermost axis innermost, so most loads are cast as one run. */
#include "cpu/product/widen.h"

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

bool widen_load(const struct kernels *kernels, struct widened *widened, const struct operand *load,
                const struct box *box, enum dtype dtype)
{
    if (widened->stored == dtype) {
        widened->operand = *load;
        widened->dtype = dtype;
        return false;
    }
    struct box own = {.rank = box->rank};
    for (int axis = 0; axis < box->rank; axis++)
        own.extent[axis] = load->stride[axis] != 0 ? box->extent[axis] : 1;
    if (widened->dtype == dtype && widened->operand.origin == load->origin &&
        memcmp(own.extent, widened->box.extent, sizeof own.extent) == 0)
        return false;
    widened->dtype = dtype;
    widened->box = own;
    widened->operand = (struct operand){widened->wide_room, .origin = load->origin};

    /* Packing puts a reduced axis innermost. */
    int inner = innermost_axis(load, &own);
    own.reduced = UINT32_C(1) << inner;
    int64_t count = own.extent[inner];
    for (int axis = own.rank; axis-- > 0;) {
        widened->operand.stride[axis] = own.extent[axis] == 1 ? 0 : axis == inner ? 1 : count;
        count *= axis == inner ? 1 : own.extent[axis];
    }
    struct packing packing;
    packing_init(&packing, &own, true, false, load);
    struct planes narrow = {.re = load->data};
    if (!packing_is_identity(&packing)) {
        narrow.re = widened->narrow_room;
        packing_gather(kernels->copies, &packing, widened->stored, narrow, load->data);
    }
    widened->count = (size_t)count;
    kernels->maps->casts[dtype][widened->stored]((struct planes){.re = widened->wide_room}, &narrow,
                                                 widened->count);
    return true;
}
