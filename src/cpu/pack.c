/* Strided copies of boxes, reduced to copies of matrices. */
#include "cpu/pack.h"

#include <stdlib.h>

static void add_axis(struct packing *packing, int64_t extent, int64_t stride)
{
    struct copy_axis *last = &packing->axes[packing->rank > 0 ? packing->rank - 1 : 0];
    if (packing->rank > 0 && last->from == extent * stride)
        *last = (struct copy_axis){last->extent * extent, 0, stride};
    else
        packing->axes[packing->rank++] = (struct copy_axis){extent, 0, stride};
}

void packing_init(struct packing *packing, const struct box *box, bool wide, bool kept_inside,
                  const struct operand *operand)
{
    packing->rank = 0;
    for (int pass = 0; pass < 2; pass++) {
        bool reduced = (pass == 0) == kept_inside;
        for (int axis = 0; axis < box->rank && (wide || !reduced); axis++)
            if ((box->reduced >> axis & 1) == reduced && box->extent[axis] > 1)
                add_axis(packing, box->extent[axis], operand->stride[axis]);
    }
    if (packing->rank == 0)
        add_axis(packing, 1, 1);
    int64_t stride = 1;
    for (int axis = packing->rank; axis-- > 0; stride *= packing->axes[axis].extent)
        packing->axes[axis].to = stride;
}

bool packing_is_identity(const struct packing *packing)
{
    return packing->rank == 1 && packing->axes[0].from == 1;
}

bool packing_is_uniform(const struct packing *packing)
{
    return packing->rank == 1 && packing->axes[0].from == 0;
}

/* Steps to the next point of the axes, last axis first, moving both offsets. */
static bool advance(const struct copy_axis *axes, int rank, int64_t *index, int64_t *to,
                    int64_t *from)
{
    for (int axis = rank; axis-- > 0;) {
        *to += axes[axis].to;
        *from += axes[axis].from;
        if (++index[axis] < axes[axis].extent)
            return true;
        *to -= axes[axis].extent * axes[axis].to;
        *from -= axes[axis].extent * axes[axis].from;
        index[axis] = 0;
    }
    return false;
}

/* Removes and returns the axis with the smallest stride on one side; a broadcast one comes last. */
static struct copy_axis take_tightest(struct packing *packing, bool in_source)
{
    if (packing->rank == 0)
        return (struct copy_axis){1, 0, 0};
    int best = 0;
    uint64_t best_stride = UINT64_MAX;
    for (int axis = 0; axis < packing->rank; axis++) {
        uint64_t stride =
            (uint64_t)llabs(in_source ? packing->axes[axis].from : packing->axes[axis].to) - 1;
        if (stride <= best_stride) {
            best = axis;
            best_stride = stride;
        }
    }
    struct copy_axis taken = packing->axes[best];
    packing->rank--;
    memmove(&packing->axes[best], &packing->axes[best + 1],
            (size_t)(packing->rank - best) * sizeof taken);
    return taken;
}

static void copy_box(const struct copy_kernels *kernels, struct packing rest, int size_index,
                     char *to, const char *from)
{
    struct copy_axis inner = take_tightest(&rest, false), outer = take_tightest(&rest, true);
    int64_t index[BOX_RANK_MAX + 1] = {0}, to_offset = 0, from_offset = 0, size = 1 << size_index;
    do
        kernels->matrix[size_index](to + to_offset * size, from + from_offset * size, outer, inner);
    while (advance(rest.axes, rest.rank, index, &to_offset, &from_offset));
}

/* The packing of one plane of the dtype, in either direction. */
static struct packing plane_packing(const struct packing *packing, enum dtype dtype, bool unpacking)
{
    struct packing plane = *packing;
    for (int i = 0; i < plane.rank; i++) {
        int64_t packed = packing->axes[i].to;
        int64_t loose = packing->axes[i].from * (dtype_is_complex(dtype) ? 2 : 1);
        plane.axes[i].to = unpacking ? loose : packed;
        plane.axes[i].from = unpacking ? packed : loose;
    }
    return plane;
}

void packing_gather(const struct copy_kernels *kernels, const struct packing *packing,
                    enum dtype dtype, struct planes packed, const void *operand)
{
    struct packing plane = plane_packing(packing, dtype, false);
    copy_box(kernels, plane, plane_size_index(dtype), packed.re, operand);
    if (dtype_is_complex(dtype))
        copy_box(kernels, plane, plane_size_index(dtype), packed.im,
                 (const char *)operand + dtype_size(dtype) / 2);
}

void packing_scatter(const struct copy_kernels *kernels, const struct packing *packing,
                     enum dtype dtype, void *operand, struct planes packed)
{
    struct packing plane = plane_packing(packing, dtype, true);
    copy_box(kernels, plane, plane_size_index(dtype), operand, packed.re);
    if (dtype_is_complex(dtype))
        copy_box(kernels, plane, plane_size_index(dtype), (char *)operand + dtype_size(dtype) / 2,
                 packed.im);
}

void packing_count(const struct copy_kernels *kernels, const struct packing *packing,
                   int64_t *packed, int64_t origin)
{
    const struct copy_axis *inner = &packing->axes[packing->rank - 1];
    int64_t index[BOX_RANK_MAX + 1] = {0}, to = 0;
    do
        kernels->count_from(packed + to, origin, inner->from, (size_t)inner->extent);
    while (advance(packing->axes, packing->rank - 1, index, &to, &origin));
}
