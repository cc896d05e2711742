/* The axes of the domain and of every load are exchanged alike. */
#include "plan/fold_order.h"

#include <stdlib.h>

static bool folds_in_any_order(const struct program *program)
{
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *fold = &program->instructions[i];
        enum dtype dtype = program->cells[fold->operands[0]].dtype;
        if (fold->kind == INSTRUCTION_REDUCE && fold->reducer != REDUCE_MIN &&
            fold->reducer != REDUCE_MAX && (fold->reducer != REDUCE_SUM || dtype_is_float(dtype)))
            return false;
    }
    return true;
}

static void swap_axes(int64_t *values, int a, int b)
{
    int64_t first = values[a];
    values[a] = values[b];
    values[b] = first;
}

void fold_order_follow(struct section *section, const struct port *lead)
{
    if (!folds_in_any_order(&section->program))
        return;
    const int64_t *stride = lead->access.stride;
    const uint32_t reduced = section->domain.reduced;
    for (int a = 0; a < section->domain.rank; a++) {
        for (int b = a + 1; (reduced >> a & 1) && b < section->domain.rank; b++) {
            if (!(reduced >> b & 1) || stride[a] == 0 || llabs(stride[a]) >= llabs(stride[b]))
                continue;
            swap_axes(section->domain.extent, a, b);
            for (int i = 0; i < section->program.load_count; i++)
                swap_axes(section->loads[i].access.stride, a, b);
        }
    }
}
