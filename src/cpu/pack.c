/* Strided copies of boxes, reduced to copies of matrices. */
#include "cpu/pack.h"

#include <stdlib.h>

#include "base/sizes.h"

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

static struct copy_axis take_axis(struct packing *packing, int axis)
{
    if (packing->rank == 0)
        return (struct copy_axis){1, 0, 0};
    struct copy_axis taken = packing->axes[axis];
    packing->rank--;
    memmove(&packing->axes[axis], &packing->axes[axis + 1],
            (size_t)(packing->rank - axis) * sizeof taken);
    return taken;
}

/* The axis with the smallest stride on one side; a broadcast one comes last. */
static int tightest_axis(const struct packing *packing, bool in_source)
{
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
    return best;
}

/* The axis that makes a matrix with `inner`. The source's tightest suits the cache, but in a tiny
 * matrix the call costs more than the elements, and runs that overlap are in the cache anyway. */
static int outer_axis(const struct packing *rest, struct copy_axis inner)
{
    enum { TINY_MATRIX = 48, LONGER = 4 };
    int best = tightest_axis(rest, true);
    int64_t extent = rest->axes[best].extent;
    bool weaves_pairs = inner.extent == 2 && extent >= PAIR_BAND;
    bool overlaps =
        inner.from == 1 && rest->axes[best].from > 0 && rest->axes[best].from < inner.extent;
    if (rest->rank < 2 || weaves_pairs || (inner.extent * extent >= TINY_MATRIX && !overlaps))
        return best;
    for (int axis = rest->rank; axis-- > 0;)
        if (rest->axes[axis].extent > LONGER * rest->axes[best].extent)
            best = axis;
    return best;
}

static int64_t nearer_stride(struct copy_axis axis)
{
    return axis.from == 0 ? llabs(axis.to) : size_min(llabs(axis.to), llabs(axis.from));
}

/* Puts last the axes that lead to neighbours of what is in the cache, on either side. */
static void order_for_cache(struct packing *rest)
{
    for (int i = 1; i < rest->rank; i++) {
        struct copy_axis axis = rest->axes[i];
        int at = i;
        for (; at > 0 && nearer_stride(rest->axes[at - 1]) < nearer_stride(axis); at--)
            rest->axes[at] = rest->axes[at - 1];
        rest->axes[at] = axis;
    }
}

static void copy_box(const struct copy_kernels *kernels, struct packing rest, int size_index,
                     char *to, const char *from)
{
    struct copy_axis inner = take_axis(&rest, tightest_axis(&rest, false));
    struct copy_axis outer = take_axis(&rest, outer_axis(&rest, inner));
    order_for_cache(&rest);
    int64_t index[BOX_RANK_MAX + 1] = {0}, to_offset = 0, from_offset = 0, size = 1 << size_index;
    do
        kernels->matrix[size_index](to + to_offset * size, from + from_offset * size, outer, inner);
    while (advance(rest.axes, rest.rank, index, &to_offset, &from_offset));
}

/* For a packing of parts, which are its last axis. False if it is no transpose. */
static bool turn_complex(const struct copy_kernels *kernels, struct packing rest, int size_index,
                         char *to, const char *from)
{
    struct copy_axis parts = take_axis(&rest, rest.rank - 1);
    struct copy_axis inner = take_axis(&rest, tightest_axis(&rest, false));
    struct copy_axis outer = take_axis(&rest, tightest_axis(&rest, true));
    if (parts.extent != 2 || size_min(inner.extent, outer.extent) < PAIR_BAND || outer.from == 0 ||
        llabs(outer.from) > 2 || llabs(inner.from) <= PAIR_BAND)
        return false;
    int64_t index[BOX_RANK_MAX + 1] = {0}, to_offset = 0, from_offset = 0, size = 1 << size_index;
    do
        kernels->pairs[size_index](to + to_offset * size, from + from_offset * size, outer, inner,
                                   parts);
    while (advance(rest.axes, rest.rank, index, &to_offset, &from_offset));
    return true;
}

/* The packing in elements of the planes, in which the parts of a complex number are one more axis.
 */
static struct packing with_parts(const struct packing *packing, enum dtype dtype,
                                 struct planes packed)
{
    struct packing parts = *packing;
    if (!dtype_is_complex(dtype))
        return parts;
    for (int i = 0; i < parts.rank; i++)
        parts.axes[i].from *= 2;
    int64_t gap = ((char *)packed.im - (char *)packed.re) >> plane_size_index(dtype);
    parts.axes[parts.rank++] = (struct copy_axis){2, gap, 1};
    return parts;
}

void packing_gather(const struct copy_kernels *kernels, const struct packing *packing,
                    enum dtype dtype, struct planes packed, const void *operand)
{
    struct packing parts = with_parts(packing, dtype, packed);
    if (!dtype_is_complex(dtype) ||
        !turn_complex(kernels, parts, plane_size_index(dtype), packed.re, operand))
        copy_box(kernels, parts, plane_size_index(dtype), packed.re, operand);
}

void packing_scatter(const struct copy_kernels *kernels, const struct packing *packing,
                     enum dtype dtype, void *operand, struct planes packed)
{
    struct packing back = with_parts(packing, dtype, packed);
    for (struct copy_axis *axis = back.axes; axis < back.axes + back.rank; axis++)
        *axis = (struct copy_axis){axis->extent, axis->from, axis->to};
    if (!dtype_is_complex(dtype) ||
        !turn_complex(kernels, back, plane_size_index(dtype), operand, packed.re))
        copy_box(kernels, back, plane_size_index(dtype), operand, packed.re);
}

void packing_gather_whole(const struct copy_kernels *kernels, const struct packing *packing,
                          enum dtype dtype, void *packed, const void *operand)
{
    size_t size = dtype_size(dtype);
    struct packing words = *packing;
    if (size > sizeof(uint64_t)) {
        struct copy_axis word = {2, 1, 1};
        for (int i = 0; i < words.rank; i++) {
            words.axes[i].to *= 2;
            words.axes[i].from *= 2;
        }
        if (words.axes[words.rank - 1].from == 2)
            word.extent *= words.axes[--words.rank].extent;
        words.axes[words.rank++] = word;
        size = sizeof(uint64_t);
        if (turn_complex(kernels, words, __builtin_ctzll(size), packed, operand))
            return;
    }
    copy_box(kernels, words, __builtin_ctzll(size), packed, operand);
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
