/* Moving a box of elements between an operand's strides and the packed order of a lane. */
#ifndef TENSQ_CPU_PACK_H
#define TENSQ_CPU_PACK_H

#include "bytecode/executor.h"
#include "cpu/kernels.h"

/* The axes of a box from outermost to innermost, merged where they can be. `to` is the stride in
 * packed order and `from` the operand's. There is at least one. */
struct packing {
    int rank;
    struct copy_axis axes[BOX_RANK_MAX + 1];
};

/* A narrow value leaves out the reduced axes. A wide one has them outside the kept ones if
 * `kept_inside`, and otherwise inside. */
void packing_init(struct packing *packing, const struct box *box, bool wide, bool kept_inside,
                  const struct operand *operand);

/* Whether the operand, if it is not complex, is packed as it lies. */
bool packing_is_identity(const struct packing *packing);

/* Whether every element of the operand is the same one. */
bool packing_is_uniform(const struct packing *packing);

/* The planes of a complex dtype must lie in one block of memory. */
void packing_gather(const struct copy_kernels *kernels, const struct packing *packing,
                    enum dtype dtype, struct planes packed, const void *operand);

void packing_scatter(const struct copy_kernels *kernels, const struct packing *packing,
                     enum dtype dtype, void *operand, struct planes packed);

/* As packing_gather, but leaves the parts of a complex number together. */
void packing_gather_whole(const struct copy_kernels *kernels, const struct packing *packing,
                          enum dtype dtype, void *packed, const void *operand);

/* Packs the positions that the operand would read. */
void packing_count(const struct copy_kernels *kernels, const struct packing *packing,
                   int64_t *packed, int64_t origin);

/* The index into the arrays of copy_kernels for the planes of a dtype. */
static inline int plane_size_index(enum dtype dtype)
{
    return __builtin_ctzll(dtype_size(dtype_real(dtype)));
}

#endif
