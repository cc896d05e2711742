/* Laying out a lane's memory. */
#include "cpu/lane.h"

#include "base/budget.h"
#include "base/sizes.h"
#include "cpu/chain.h"
#include "cpu/pack.h"
#include "cpu/task.h"

enum {
    BLOCK_MAX = 1024,
    BLOCK_MIN = 64,
    BLOCKS_SIZE = 512 << 10, /* blocks shrink so that all registers and constants fit in this */
    LINE = BUDGET_ALIGNMENT
};

/* Hands out consecutive pieces of a block of memory, or without one only adds their sizes up. */
struct lane_memory {
    char *base;
    size_t used;
};

/* The spare line keeps buffers of a power-of-two size from falling on the same cache sets. */
static void *take(struct lane_memory *room, size_t size)
{
    void *piece = room->base ? room->base + room->used : NULL;
    room->used += (size + LINE - 1) / LINE * LINE + LINE;
    return piece;
}

static struct planes take_planes(struct lane_memory *room, enum dtype dtype, size_t count)
{
    size_t size = count * dtype_size(dtype_real(dtype));
    struct planes planes = {take(room, size), NULL};
    if (dtype_is_complex(dtype))
        planes.im = take(room, size);
    return planes;
}

static size_t choose_block(const struct workload *workload)
{
    const struct program *program = workload->program;
    int64_t blocks = program->register_count + 1;
    for (int i = 0; i < program->cell_count; i++)
        blocks += program->cells[i].kind == CELL_CONSTANT;
    int64_t fitting = size_clamp(BLOCKS_SIZE / (blocks * DTYPE_MAX_SIZE), BLOCK_MIN, BLOCK_MAX);
    int64_t count = box_count(&workload->largest, false) * box_count(&workload->largest, true);
    return (size_t)size_min(size_floor_power_of_two(fitting), count);
}

static void fill_constant(const struct kernels *kernels, const struct cell *cell,
                          struct planes planes, size_t count)
{
    int size_index = plane_size_index(cell->dtype);
    kernels->copies->fill[size_index](planes.re, cell->constant, count);
    if (planes.im)
        kernels->copies->fill[size_index](planes.im, cell->constant + (1 << size_index), count);
}

/* A part of a complex load is one of its planes already. */
static int load_in_place_of(const struct program *program, const struct instruction *instruction)
{
    bool is_part = instruction->kind == INSTRUCTION_MAP &&
                   (instruction->op == OP_REAL || instruction->op == OP_IMAG) &&
                   program->cells[instruction->operands[0]].kind == CELL_LOAD &&
                   !program_stores(program, instruction->result);
    return is_part ? instruction->operands[0] : program_widened_load(program, instruction);
}

static bool is_never_computed(const struct program *program, int cell)
{
    for (int i = 0; program->cells[cell].kind == CELL_TILE && i < program->instruction_count; i++)
        if (program->instructions[i].result == cell)
            return load_in_place_of(program, &program->instructions[i]) >= 0;
    return false;
}

/* Measures the lane if the room has no memory, and otherwise builds it there. */
static void lay_out(struct lane_memory *room, const struct cpu_lane *model,
                    const struct box *largest)
{
    const struct program *program = model->program;
    size_t kept = (size_t)box_count(largest, false), all = kept * (size_t)box_count(largest, true);
    struct cpu_lane *lane =
        take(room, sizeof *lane + (size_t)program->cell_count * sizeof lane->cells[0]);
    uint64_t *states = take(room, (size_t)program_state_words(program) * kept * sizeof *states);
    size_t half = (model->block * sizeof(double) + LINE - 1) / LINE * LINE + LINE;
    char *registers = take(room, (size_t)program->register_count * 2 * half);
    if (lane) {
        *lane = *model;
        lane->states = states;
    }
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        bool one_block = cell->kind == CELL_REGISTER || cell->kind == CELL_CONSTANT;
        struct planes own = {0};
        if (cell->kind != CELL_REGISTER && !is_never_computed(program, i))
            own = take_planes(room, cell->dtype,
                              one_block    ? model->block
                              : cell->wide ? all
                                           : kept);
        if (!lane)
            continue;
        if (cell->kind == CELL_REGISTER) {
            own.re = registers + (size_t)cell->index * 2 * half;
            own.im = dtype_is_complex(cell->dtype) ? (char *)own.re + half : NULL;
        }
        if (cell->kind == CELL_CONSTANT)
            fill_constant(model->kernels, cell, own, model->block);
        lane->cells[i] =
            (struct cell_binding){.at = own,
                                  .own = own,
                                  .step = one_block ? 0 : dtype_size(dtype_real(cell->dtype)),
                                  .load = -1};
    }
    for (int i = 0; lane && i < program->instruction_count; i++)
        lane->cells[program->instructions[i].result].load =
            load_in_place_of(program, &program->instructions[i]);
}

static void close_lane(struct lane *lane)
{
    budget_free(((struct cpu_lane *)lane)->budget, lane);
}

bool cpu_lane_open(const struct kernels *kernels, const struct workload *workload,
                   struct budget *budget, struct lane **lane, struct error *err)
{
    struct cpu_lane model = {.lane = {cpu_task_run, cpu_combine, .close = close_lane},
                             .kernels = kernels,
                             .program = workload->program,
                             .budget = budget,
                             .kept_inside = workload->kept_inside,
                             .block = choose_block(workload)};
    struct lane_memory room = {0};
    lay_out(&room, &model, &workload->largest);
    room = (struct lane_memory){.base = budget_alloc(budget, room.used, err)};
    if (!room.base)
        return false;
    lay_out(&room, &model, &workload->largest);
    chain_find_all((struct cpu_lane *)room.base);
    *lane = (struct lane *)room.base;
    return true;
}
