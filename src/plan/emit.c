/* Giving each term a cell and a phase, ordering the instructions, and sharing out registers. */
#include "plan/emit.h"

#include <stdlib.h>

static int add_cell(struct program *program, enum cell_kind kind, enum dtype dtype, bool wide)
{
    program->cells[program->cell_count] = (struct cell){.kind = kind, .dtype = dtype, .wide = wide};
    return program->cell_count++;
}

/* Appends an instruction with a fresh result, which it returns. */
static int add_instruction(struct program *program, struct instruction instruction,
                           enum dtype dtype)
{
    instruction.result = add_cell(program, CELL_REGISTER, dtype, instruction.phase % 2 == 1);
    program->instructions[program->instruction_count++] = instruction;
    return instruction.result;
}

/* The first wide phase in which a value of this phase can be used. */
static int wide_phase(int phase)
{
    return phase | 1;
}

/* The cell that holds a term's value, as a wide one, in a wide phase. */
static int widened(struct program *program, struct term *term, int phase)
{
    if (term->phase % 2 == 1)
        return term->cell;
    if (term->spread_phase != phase) {
        struct instruction spread = {INSTRUCTION_SPREAD, .phase = phase, .operands = {term->cell}};
        term->spread_cell = add_instruction(program, spread, term->node->dtype);
        term->spread_phase = phase;
    }
    return term->spread_cell;
}

static void emit_leaf(struct program *program, const struct box *domain, struct term *term)
{
    if (term->kind == TERM_CONSTANT) {
        term->cell = add_cell(program, CELL_CONSTANT, term->node->dtype, false);
        memcpy(program->cells[term->cell].constant, term->node->constant, DTYPE_MAX_SIZE);
        return;
    }
    for (int axis = 0; axis < domain->rank; axis++)
        if ((domain->reduced >> axis & 1) && term->access->stride[axis] != 0)
            term->phase = 1;
    term->cell = add_cell(program, term->kind == TERM_IOTA ? CELL_IOTA : CELL_LOAD,
                          term->node->dtype, term->phase == 1);
    program->cells[term->cell].index = program->load_count++;
}

static void emit_map(struct program *program, struct term *term)
{
    struct instruction map = {INSTRUCTION_MAP, .op = term->node->op,
                              .is_quiet = term->node->events == EVENTS_IGNORED};
    bool wide = false;
    for (size_t i = 0; i < term->node->input_count; i++) {
        wide |= term->inputs[i]->phase % 2 == 1;
        map.phase = term->inputs[i]->phase > map.phase ? term->inputs[i]->phase : map.phase;
    }
    term->phase = map.phase = wide ? wide_phase(map.phase) : map.phase;
    for (size_t i = 0; i < term->node->input_count; i++) {
        struct term *input = term->inputs[i];
        map.operands[i] =
            wide && input->kind != TERM_CONSTANT ? widened(program, input, map.phase) : input->cell;
    }
    term->cell = add_instruction(program, map, term->node->dtype);
}

static void emit_reduction(struct program *program, struct term *term)
{
    int phase = wide_phase(term->inputs[0]->phase);
    struct instruction reduce = {INSTRUCTION_REDUCE, .reducer = term->node->reducer,
                                 .phase = phase + 1,
                                 .operands = {widened(program, term->inputs[0], phase)}};
    term->phase = reduce.phase;
    term->cell = add_instruction(program, reduce, term->node->dtype);
    program->cells[term->cell].kind = CELL_TILE;
}

static int compare_instructions(const void *left, const void *right)
{
    const struct instruction *a = left, *b = right;
    if (a->phase != b->phase)
        return a->phase - b->phase;
    if ((a->kind == INSTRUCTION_REDUCE) != (b->kind == INSTRUCTION_REDUCE))
        return a->kind == INSTRUCTION_REDUCE ? -1 : 1;
    return a->result - b->result;
}

static void make_tile(struct program *program, int cell)
{
    if (program->cells[cell].kind == CELL_REGISTER)
        program->cells[cell].kind = CELL_TILE;
}

/* `last_use` and `unused` have room for a number for each cell. */
static void assign_registers(struct program *program, int *last_use, int *unused)
{
    const struct instruction *instructions = program->instructions;
    for (int i = 0; i < program->instruction_count; i++) {
        last_use[instructions[i].result] = i;
        for (int j = 0; j < instruction_operand_count(&instructions[i]); j++) {
            int operand = instructions[i].operands[j];
            if (instructions[last_use[operand]].phase != instructions[i].phase)
                make_tile(program, operand);
            last_use[operand] = i;
        }
    }
    int unused_count = 0;
    for (int i = 0; i < program->instruction_count; i++) {
        struct cell *result = &program->cells[instructions[i].result];
        if (result->kind == CELL_REGISTER)
            result->index = unused_count > 0 ? unused[--unused_count] : program->register_count++;
        for (int j = 0; j < instruction_operand_count(&instructions[i]); j++) {
            int operand = instructions[i].operands[j];
            if (program->cells[operand].kind == CELL_REGISTER && last_use[operand] == i) {
                unused[unused_count++] = program->cells[operand].index;
                last_use[operand] = -1;
            }
        }
    }
}

bool emit_program(struct arena *arena, struct fusion *fusion, int store_count,
                  struct program *program, struct error *err)
{
    /* Each use of a term may need a spread, and only a stage that reduces has any. */
    size_t most = (size_t)fusion->term_count;
    if (fusion->row_length > 0)
        most = most * OP_OPERANDS_MAX + (size_t)store_count;
    *program = (struct program){.store_count = store_count};
    program->cells = arena_alloc(arena, most, sizeof *program->cells, err);
    program->instructions = arena_alloc(arena, most, sizeof *program->instructions, err);
    int *scratch = arena_alloc(arena, 2 * most, sizeof *scratch, err);
    if (!program->cells || !program->instructions || !scratch)
        return false;
    for (struct term *term = fusion->terms; term; term = term->next) {
        term->spread_phase = 0; /* the terms may have been emitted before */
        if (term->kind == TERM_MAP)
            emit_map(program, term);
        else if (term->kind == TERM_REDUCE)
            emit_reduction(program, term);
        else
            emit_leaf(program, &fusion->domain, term);
    }
    for (int i = 0; i < store_count; i++) {
        struct term *result = fusion->results[i];
        program->stores[i] =
            fusion->is_wide[i] ? widened(program, result, wide_phase(result->phase)) : result->cell;
        make_tile(program, program->stores[i]);
    }
    qsort(program->instructions, (size_t)program->instruction_count, sizeof *program->instructions,
          compare_instructions);
    assign_registers(program, scratch, scratch + most);
    const char *fault = program_verify(program);
    return !fault || error_set(err, "internal fault in the plan: %s", fault);
}
