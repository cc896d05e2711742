/* An operand that lies in the lane's order is used where it is, and any other is copied. */
#include "cpu/bind.h"

#include "base/sizes.h"
#include "cpu/pack.h"

/* A store that is already in packed order is computed in place. */
static void bind_stores(struct cpu_lane *lane, const struct task *task)
{
    const struct program *program = lane->program;
    for (int i = 0; i < program->store_count; i++)
        lane->cells[program->stores[i]].at = lane->cells[program->stores[i]].own;
    for (int i = 0; i < program->store_count; i++) {
        const struct cell *cell = &program->cells[program->stores[i]];
        if (!task_stores(task->kind, cell->wide))
            continue;
        struct packing packing;
        packing_init(&packing, &task->box, cell->wide, lane->kept_inside, &task->stores[i]);
        if (cell->kind != CELL_CONSTANT && !dtype_is_complex(cell->dtype) &&
            packing_is_identity(&packing))
            lane->cells[program->stores[i]].at.re = task->stores[i].data;
    }
}

static void bind_load(struct cpu_lane *lane, const struct task *task, int index)
{
    const struct cell *cell = &lane->program->cells[index];
    const struct operand *load = &task->loads[cell->index];
    struct cell_binding *binding = &lane->cells[index];
    struct packing packing;
    packing_init(&packing, &task->box, cell->wide, lane->kept_inside, load);
    bool stored = program_stores(lane->program, index);
    bool reusable = load->unchanged && binding->packed && !stored;
    binding->step = dtype_size(dtype_real(cell->dtype));
    binding->packed = false;
    if (cell->kind == CELL_LOAD && !dtype_is_complex(cell->dtype) &&
        packing_is_identity(&packing)) {
        binding->at.re = load->data;
        lane->in_place[lane->in_place_count++] = index;
        return;
    }
    if (!stored)
        binding->at = binding->own;
    /* One block of a repeated element serves all. A fold walks a wide value by itself. */
    if (packing_is_uniform(&packing) && !stored && !cell->wide) {
        packing.axes[0].extent = size_min(packing.axes[0].extent, (int64_t)lane->block);
        binding->step = 0;
    }
    binding->packed = !stored;
    if (reusable)
        return;
    if (cell->kind == CELL_IOTA)
        packing_count(lane->kernels->copies, &packing, binding->at.re, load->origin);
    else
        packing_gather(lane->kernels->copies, &packing, cell->dtype, binding->at, load->data);
}

static void bind_loads(struct cpu_lane *lane, const struct task *task)
{
    const struct program *program = lane->program;
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        if ((cell->kind == CELL_LOAD || cell->kind == CELL_IOTA) &&
            !(cell->wide && task->kind == TASK_FINISH))
            bind_load(lane, task, i);
    }
    for (int i = 0; i < program->instruction_count; i++) {
        struct cell_binding *result = &lane->cells[program->instructions[i].result];
        if (result->load < 0)
            continue;
        const struct cell_binding *load = &lane->cells[result->load];
        result->at.re = program->instructions[i].op == OP_IMAG ? load->at.im : load->at.re;
        result->step = load->step;
    }
}

void bind_cells(struct cpu_lane *lane, const struct task *task)
{
    lane->kept = (size_t)box_count(&task->box, false);
    lane->reduced = (size_t)box_count(&task->box, true);
    lane->in_place_count = 0;
    bind_stores(lane, task);
    bind_loads(lane, task);
}

static void deliver_store(const struct cpu_lane *lane, const struct task *task, int index)
{
    const struct cell *cell = &lane->program->cells[lane->program->stores[index]];
    const struct cell_binding *binding = &lane->cells[lane->program->stores[index]];
    if (!task_stores(task->kind, cell->wide) || binding->at.re == task->stores[index].data)
        return;
    struct packing packing;
    packing_init(&packing, &task->box, cell->wide, lane->kept_inside, &task->stores[index]);
    for (int axis = 0; axis < packing.rank && cell->kind == CELL_CONSTANT; axis++)
        packing.axes[axis].to = 0;
    packing_scatter(lane->kernels->copies, &packing, cell->dtype, task->stores[index].data,
                    binding->at);
}

void bind_deliver(const struct cpu_lane *lane, const struct task *task)
{
    for (int i = 0; i < lane->program->store_count; i++)
        deliver_store(lane, task, i);
}

bool bind_copy_directly(const struct cpu_lane *lane, const struct task *task)
{
    const struct program *program = lane->program;
    const struct cell *cell = program->cells;
    if (program->cell_count > 1 || program->store_count > 1 || cell->kind != CELL_LOAD)
        return false;
    struct packing packing;
    packing_init(&packing, &task->box, cell->wide, lane->kept_inside, task->stores);
    if (!packing_is_identity(&packing))
        return false;
    packing_init(&packing, &task->box, cell->wide, lane->kept_inside, task->loads);
    packing_gather_whole(lane->kernels->copies, &packing, cell->dtype, task->stores->data,
                         task->loads->data);
    return true;
}
