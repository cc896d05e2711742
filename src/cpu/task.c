/* Running the phases of one task. */
#include "cpu/task.h"

#include "base/foresee.h"
#include "cpu/bind.h"
#include "cpu/chain.h"
#include "cpu/pack.h"

/* Writes elements `first` to `first + count` of a narrow plane, repeated to the wide order. */
static void spread_plane(const struct cpu_lane *lane, char *to, const char *narrow, size_t step,
                         int size_index, size_t first, size_t count)
{
    bool repeats_rows = lane->kept_inside && step != 0;
    size_t period = repeats_rows ? lane->kept : lane->reduced;
    size_t point = first / period, phase = first % period;
    for (size_t length; count > 0; count -= length, to += length << size_index, phase = 0) {
        length = step == 0 || count < period - phase ? count : period - phase;
        if (repeats_rows)
            memcpy(to, narrow + phase * step, length * step);
        else
            lane->kernels->copies->fill[size_index](to, narrow + point++ * step, length);
    }
}

/* A register that would be a copy of one run of the narrow value points there instead. */
static void spread(struct cpu_lane *lane, const struct instruction *instruction, size_t first,
                   size_t count)
{
    const struct cell *cell = &lane->program->cells[instruction->result];
    const struct cell_binding *narrow = &lane->cells[instruction->operands[0]];
    struct cell_binding *wide = &lane->cells[instruction->result];
    if (cell->kind == CELL_REGISTER) {
        bool is_run = lane->kept_inside && first % lane->kept + count <= lane->kept;
        wide->at = is_run ? binding_from(narrow, first % lane->kept) : wide->own;
        if (is_run)
            return;
    }
    struct planes result = binding_from(wide, first);
    int size_index = plane_size_index(cell->dtype);
    spread_plane(lane, result.re, narrow->at.re, narrow->step, size_index, first, count);
    if (result.im)
        spread_plane(lane, result.im, narrow->at.im, narrow->step, size_index, first, count);
}

static unsigned run_block(struct cpu_lane *lane, const struct instruction *instruction,
                          size_t first, size_t count)
{
    if (lane->cells[instruction->result].load >= 0)
        return 0;
    if (instruction->kind == INSTRUCTION_SPREAD) {
        spread(lane, instruction, first, count);
        return 0;
    }
    const struct cell *cells = lane->program->cells;
    enum dtype dtype = cells[instruction->operands[0]].dtype;
    struct planes result = binding_from(&lane->cells[instruction->result], first);
    struct planes operands[OP_OPERANDS_MAX];
    for (int i = instruction_operand_count(instruction); i-- > 0;)
        operands[i] = binding_from(&lane->cells[instruction->operands[i]], first);
    const struct map_kernels *maps = lane->kernels->maps;
    map_kernel *kernel = instruction->op == OP_CAST
                             ? maps->casts[cells[instruction->result].dtype][dtype]
                             : maps->ops[instruction->op][dtype];
    unsigned flags = kernel(result, operands, count);
    return instruction->is_quiet ? 0 : flags;
}

/* Those that are used where they lie may have to come from memory. */
static void foresee_loads(const struct cpu_lane *lane, bool wide, size_t first, size_t count)
{
    for (int i = 0; i < lane->in_place_count; i++) {
        const struct cell_binding *binding = &lane->cells[lane->in_place[i]];
        if (lane->program->cells[lane->in_place[i]].wide == wide)
            foresee(binding_from(binding, first).re, count * binding->step);
    }
}

/* Runs the elementwise instructions of a phase, which start at `*next`. */
static unsigned run_phase(struct cpu_lane *lane, const struct task *task, int *next)
{
    const struct instruction *instructions = lane->program->instructions;
    int begin = *next, end = begin, phase = instructions[begin].phase;
    while (end < lane->program->instruction_count && instructions[end].phase == phase)
        end++;
    *next = end;
    bool wide = phase % 2 == 1;
    if (wide && task->kind == TASK_FINISH)
        return 0;
    size_t total = wide ? lane->kept * lane->reduced : lane->kept;
    unsigned flags = 0;
    for (size_t first = 0; first < total; first += lane->block) {
        size_t count = total - first < lane->block ? total - first : lane->block;
        if (phase <= 1 && total > lane->block)
            foresee_loads(lane, wide, first, count);
        for (int i = begin; i < end;) {
            int chained = chain_run(lane, &instructions[i], first, count);
            i += chained;
            if (chained == 0)
                flags |= run_block(lane, &instructions[i++], first, count);
        }
    }
    return flags;
}

/* One reduction of the program, and where its states lie among those of all. */
struct reduction {
    const struct instruction *instruction;
    const struct fold_kernels *kernels;
    size_t offset, words;
};

/* Moves to the next reduction. Start from a zeroed one. */
static bool next_reduction(const struct cpu_lane *lane, struct reduction *reduction)
{
    const struct program *program = lane->program;
    int i = reduction->instruction ? (int)(reduction->instruction - program->instructions) + 1 : 0;
    while (i < program->instruction_count && program->instructions[i].kind != INSTRUCTION_REDUCE)
        i++;
    if (i == program->instruction_count)
        return false;
    const struct instruction *instruction = &program->instructions[i];
    enum dtype dtype = program->cells[instruction->operands[0]].dtype;
    *reduction = (struct reduction){
        instruction, &lane->kernels->folds->of[instruction->reducer][dtype],
        reduction->offset + reduction->words,
        (size_t)reduction_signature(instruction->reducer, dtype)->words * lane->kept};
    return true;
}

/* Folds `length` reduced points of the task, from number `first` on. */
static void fold(const struct cpu_lane *lane, const struct reduction *reduction, uint64_t *states,
                 size_t first, size_t length)
{
    int operand = reduction->instruction->operands[0];
    const struct cell_binding *wide = &lane->cells[operand];
    enum dtype dtype =
        dtype_real(lane->program->cells[wide->load < 0 ? operand : wide->load].dtype);
    enum reducer reducer = reduction->instruction->reducer;
    const struct fold_loops *loops = &lane->kernels->quick_folds->of[reducer][dtype];
    if (!loops->rows)
        loops = reducer == REDUCE_DEVIATION ? &lane->kernels->folds->of[reducer][dtype].loops
                                            : &reduction->kernels->loops;
    states += reduction->offset;
    if (lane->kept_inside)
        loops->columns(states, binding_from(wide, first * lane->kept), lane->kept, length);
    else
        loops->rows(states, binding_from(wide, first), lane->kept, length, lane->reduced);
}

void cpu_combine(void *context, uint64_t *left, const uint64_t *right)
{
    const struct cpu_lane *lane = context;
    for (struct reduction each = {0}; next_reduction(lane, &each);)
        each.kernels->combine(left + each.offset, right + each.offset, lane->kept);
}

static void accumulate(struct cpu_lane *lane, const struct task *task)
{
    struct partial *partial = task->partial;
    for (int64_t done = 0, length; done < (int64_t)lane->reduced; done += length) {
        length = partial_subtree_length(task->first_reduced + done, (int64_t)lane->reduced - done);
        for (struct reduction each = {0}; next_reduction(lane, &each);)
            fold(lane, &each, partial_subtree(partial, partial->count), (size_t)done,
                 (size_t)length);
        partial_push(partial, task->first_reduced + done, length, cpu_combine, lane);
    }
}

static unsigned reduce(struct cpu_lane *lane, const struct task *task,
                       const struct reduction *reduction)
{
    uint64_t *states = task->kind == TASK_FINISH ? task->partial->words : lane->states;
    if (task->kind == TASK_WHOLE)
        fold(lane, reduction, states, 0, lane->reduced);
    return reduction->kernels->finish(lane->cells[reduction->instruction->result].at,
                                      states + reduction->offset, lane->kept);
}

bool cpu_task_run(struct lane *base, const struct task *task, unsigned *flags, struct error *err)
{
    (void)err;
    struct cpu_lane *lane = (struct cpu_lane *)base;
    const struct program *program = lane->program;
    if (bind_copy_directly(lane, task))
        return true;
    bind_cells(lane, task);
    struct reduction reduction = {0};
    for (int next = 0; next < program->instruction_count;) {
        if (program->instructions[next].kind != INSTRUCTION_REDUCE) {
            *flags |= run_phase(lane, task, &next);
        } else if (task->kind == TASK_ACCUMULATE) {
            accumulate(lane, task);
            break;
        } else if (next_reduction(lane, &reduction)) {
            *flags |= reduce(lane, task, &reduction);
            next++;
        }
    }
    bind_deliver(lane, task);
    return true;
}
