/* Questions about a stage's program, and its verifier. */
#include "bytecode/program.h"

/* The first phase in which a reduction can stand. */
enum { FIRST_REDUCTION_PHASE = 2 };

int instruction_operand_count(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_MAP ? op_signature(instruction->op)->operand_count : 1;
}

int program_state_words(const struct program *program)
{
    int words = 0;
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *instruction = &program->instructions[i];
        if (instruction->kind == INSTRUCTION_REDUCE)
            words += reduction_signature(instruction->reducer,
                                         program->cells[instruction->operands[0]].dtype)
                         ->words;
    }
    return words;
}

bool program_can_split(const struct program *program)
{
    int count = program->instruction_count;
    return program_stores_kind(program, false) &&
           (count == 0 || program->instructions[count - 1].phase <= FIRST_REDUCTION_PHASE);
}

bool program_stores_kind(const struct program *program, bool wide)
{
    for (int i = 0; i < program->store_count; i++)
        if (program_store_is_wide(program, i) == wide)
            return true;
    return false;
}

bool program_stores(const struct program *program, int cell)
{
    for (int i = 0; i < program->store_count; i++)
        if (program->stores[i] == cell)
            return true;
    return false;
}

/* Whether an instruction can take narrow elements in place of their cast. */
static bool folds_narrow(const struct instruction *use, enum dtype from, enum dtype to)
{
    if (use->kind != INSTRUCTION_REDUCE || use->reducer == REDUCE_PROD)
        return false;
    if (dtype_is_half(from))
        return to == DTYPE_F32 && (use->reducer == REDUCE_MIN || use->reducer == REDUCE_MAX);
    if (!dtype_is_integer(to))
        return use->reducer == REDUCE_DEVIATION && from == DTYPE_F32;
    if (dtype_is_signed(from) ? !dtype_is_signed(to)
                              : !dtype_is_unsigned(from) && from != DTYPE_BOOL)
        return false;
    return use->reducer == REDUCE_SUM ? from != DTYPE_BOOL : to != DTYPE_U64;
}

int program_widened_load(const struct program *program, const struct instruction *cast)
{
    const struct cell *from = &program->cells[cast->operands[0]];
    const struct cell *to = &program->cells[cast->result];
    if (cast->kind != INSTRUCTION_MAP || cast->op != OP_CAST || from->kind != CELL_LOAD ||
        to->kind != CELL_TILE || !to->wide || program_stores(program, cast->result) ||
        dtype_size(from->dtype) >= dtype_size(to->dtype))
        return -1;
    const struct instruction *end = program->instructions + program->instruction_count;
    for (const struct instruction *use = cast + 1; use < end; use++)
        for (int i = 0; i < instruction_operand_count(use); i++)
            if (use->operands[i] == cast->result && !folds_narrow(use, from->dtype, to->dtype))
                return -1;
    return cast->operands[0];
}

static bool is_computed(const struct cell *cell)
{
    return cell->kind == CELL_REGISTER || cell->kind == CELL_TILE;
}

static const char *verify_map(const struct program *program, const struct instruction *map)
{
    const struct cell *result = &program->cells[map->result];
    enum dtype dtype = program->cells[map->operands[0]].dtype;
    for (int i = 0; i < instruction_operand_count(map); i++) {
        const struct cell *operand = &program->cells[map->operands[i]];
        if (operand->kind != CELL_CONSTANT && operand->wide != result->wide)
            return "an operation mixes wide and narrow values";
        if (operand->dtype != (map->op == OP_SELECT && i == 2 ? DTYPE_BOOL : dtype))
            return "an operation mixes dtypes";
    }
    bool known = map->op == OP_CAST
                     ? cast_is_direct(result->dtype, dtype)
                     : op_takes(map->op, dtype) && result->dtype == op_result(map->op, dtype);
    return known ? NULL : "an operation has no kernel for its dtype";
}

static const char *verify_types(const struct program *program,
                                const struct instruction *instruction)
{
    const struct cell *result = &program->cells[instruction->result];
    const struct cell *operand = &program->cells[instruction->operands[0]];
    if (instruction->kind == INSTRUCTION_MAP)
        return verify_map(program, instruction);
    if (instruction->kind == INSTRUCTION_SPREAD)
        return result->wide && !operand->wide && result->dtype == operand->dtype
                   ? NULL
                   : "a spread does not take a narrow value to a wide one";
    const struct reduction_signature *reduction =
        reduction_signature(instruction->reducer, operand->dtype);
    if (reduction->words == 0 || reduction->result != result->dtype)
        return "a reduction has no kernel for its dtype";
    return operand->wide && operand->kind != CELL_CONSTANT && !result->wide &&
                   result->kind == CELL_TILE
               ? NULL
               : "a reduction does not take a wide value to a narrow tile";
}

/* Whether the operand's cell holds its value when instruction number `user` runs. */
static bool is_available(const struct program *program, int user, int operand)
{
    const struct cell *cell = &program->cells[operand];
    const struct instruction *instructions = program->instructions;
    if (!is_computed(cell))
        return true;
    for (int i = user; i-- > 0;) {
        if (instructions[i].result == operand)
            return cell->kind == CELL_TILE || instructions[i].phase == instructions[user].phase;
        const struct cell *other = &program->cells[instructions[i].result];
        if (cell->kind == CELL_REGISTER && other->kind == CELL_REGISTER &&
            other->index == cell->index)
            return false;
    }
    return false;
}

static const char *verify_instruction(const struct program *program, int index)
{
    const struct instruction *instruction = &program->instructions[index];
    if (instruction->result < 0 || instruction->result >= program->cell_count)
        return "a result is not a cell";
    const struct cell *result = &program->cells[instruction->result];
    if (!is_computed(result) || result->wide != (instruction->phase % 2 == 1))
        return "a result does not belong in its phase";
    if (index > 0 &&
        (instruction[-1].phase > instruction->phase ||
         (instruction[-1].phase == instruction->phase && instruction->kind == INSTRUCTION_REDUCE &&
          instruction[-1].kind != INSTRUCTION_REDUCE)))
        return "the instructions are out of order";
    for (int i = 0; i < instruction_operand_count(instruction); i++) {
        int operand = instruction->operands[i];
        if (operand < 0 || operand >= program->cell_count || !is_available(program, index, operand))
            return "an operand does not hold its value";
        const struct cell *cell = &program->cells[operand];
        if (cell->kind == CELL_REGISTER && result->kind == CELL_REGISTER &&
            cell->index == result->index)
            return "a result overlaps its operand";
    }
    return verify_types(program, instruction);
}

const char *program_verify(const struct program *program)
{
    if (program->load_count > PROGRAM_LOADS_MAX || program->store_count > PROGRAM_STORES_MAX)
        return "too many loads or stores";
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        int end = cell->kind == CELL_REGISTER ? program->register_count : program->load_count;
        if (cell->kind != CELL_CONSTANT && cell->kind != CELL_TILE &&
            (cell->index < 0 || cell->index >= end))
            return "a cell's index is out of range";
    }
    for (int i = 0; i < program->instruction_count; i++) {
        const char *fault = verify_instruction(program, i);
        if (fault)
            return fault;
    }
    for (int i = 0; i < program->store_count; i++) {
        int cell = program->stores[i];
        if (cell < 0 || cell >= program->cell_count || program->cells[cell].kind == CELL_REGISTER ||
            !is_available(program, program->instruction_count, cell))
            return "a stored cell does not hold its value";
    }
    return NULL;
}
