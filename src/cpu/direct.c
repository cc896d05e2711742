/* Calling a kernel without a lane. */
#include "cpu/direct.h"

#include "scalar/signature.h"

enum { STATE_WORDS = 512 }; /* of the rows that are folded together */

static unsigned map(const struct direct_kernels *self, enum op op, enum dtype from, enum dtype to,
                    void *result, const void *const *operands, size_t count)
{
    const struct map_kernels *maps = ((const struct cpu_direct *)self)->kernels->maps;
    struct planes planes[OP_OPERANDS_MAX] = {0};
    for (int i = 0; i < op_signature(op)->operand_count; i++)
        planes[i].re = (void *)operands[i];
    map_kernel *kernel = op == OP_CAST ? maps->casts[to][from] : maps->ops[op][from];
    return kernel((struct planes){.re = result}, planes, count);
}

static unsigned fold(const struct direct_kernels *self, enum reducer reducer, enum dtype dtype,
                     void *result, const void *elements, size_t rows, size_t length)
{
    const struct kernels *kernels = ((const struct cpu_direct *)self)->kernels;
    const struct fold_kernels *usual = &kernels->folds->of[reducer][dtype];
    const struct fold_loops *quick = &kernels->quick_folds->of[reducer][dtype];
    const struct reduction_signature *signature = reduction_signature(reducer, dtype);
    size_t most = STATE_WORDS / (size_t)signature->words;
    unsigned flags = 0;
    for (size_t row = 0, count; row < rows; row += count) {
        uint64_t states[STATE_WORDS];
        struct planes from = {.re = (char *)elements + row * length * dtype_size(dtype)};
        struct planes to = {.re = (char *)result + row * dtype_size(signature->result)};
        count = rows - row < most ? rows - row : most;
        (quick->rows ? quick : &usual->loops)->rows(states, from, count, length, length);
        flags |= usual->finish(to, states, count);
    }
    return flags;
}

struct cpu_direct cpu_direct_of(const struct kernels *kernels)
{
    return (struct cpu_direct){{map, fold}, kernels};
}
