/* Finding a program's chains, and binding their operands. */
#include "cpu/chain.h"

enum { CHAIN_LENGTH_MAX = 32 };

static bool is_arithmetic(const struct cpu_lane *lane, const struct instruction *instruction)
{
    enum op op = instruction->op;
    return instruction->kind == INSTRUCTION_MAP &&
           (op == OP_ADD || op == OP_MULTIPLY || op == OP_SUBTRACT || op == OP_DIVIDE) &&
           lane->kernels->maps->chains[lane->program->cells[instruction->result].dtype];
}

static bool continues(const struct cpu_lane *lane, const struct instruction *next)
{
    int value = next[-1].result;
    return is_arithmetic(lane, next - 1) && is_arithmetic(lane, next) &&
           lane->program->cells[value].kind == CELL_REGISTER && lane->cells[value].uses == 1 &&
           (next->operands[0] == value || next->operands[1] == value) &&
           !program_stores(lane->program, value);
}

void chain_find_all(struct cpu_lane *lane)
{
    const struct instruction *all = lane->program->instructions;
    int count = lane->program->instruction_count;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < instruction_operand_count(&all[i]); j++)
            lane->cells[all[i].operands[j]].uses++;
    for (int i = 0, length; i < count; i += length) {
        length = 1;
        while (length < CHAIN_LENGTH_MAX && i + length < count && continues(lane, &all[i + length]))
            length++;
        lane->cells[all[i].result].chain_length = length > 1 ? length : 0;
    }
}

static struct chain_step step_of(const struct cpu_lane *lane, enum chain_op op, int cell,
                                 size_t first)
{
    bool is_uniform = lane->program->cells[cell].kind == CELL_CONSTANT;
    return (struct chain_step){binding_from(&lane->cells[cell], first).re,
                               is_uniform ? 0 : SIZE_MAX, op};
}

static enum chain_op op_of(enum op op, bool is_swapped)
{
    if (op == OP_SUBTRACT)
        return is_swapped ? CHAIN_SUBTRACT_FROM : CHAIN_SUBTRACT;
    if (op == OP_DIVIDE)
        return is_swapped ? CHAIN_DIVIDE_INTO : CHAIN_DIVIDE;
    return op == OP_ADD ? CHAIN_ADD : CHAIN_MULTIPLY;
}

int chain_run(const struct cpu_lane *lane, const struct instruction *start, size_t first,
              size_t count)
{
    int length = lane->cells[start->result].chain_length, value = start->operands[0];
    enum dtype dtype = lane->program->cells[value].dtype;
    if (length == 0 || count * dtype_size(dtype) % CHAIN_STRIP_SIZE != 0)
        return 0;
    struct chain_step steps[1 + CHAIN_LENGTH_MAX];
    steps[0] = step_of(lane, CHAIN_ADD, value, first);
    for (int i = 0; i < length; value = start[i++].result) {
        bool is_swapped = start[i].operands[0] != value;
        steps[1 + i] =
            step_of(lane, op_of(start[i].op, is_swapped), start[i].operands[!is_swapped], first);
    }
    lane->kernels->maps->chains[dtype](binding_from(&lane->cells[value], first).re, steps,
                                       1 + length, count * dtype_size(dtype));
    return length;
}
