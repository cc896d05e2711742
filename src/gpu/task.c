/* Queuing a task on its lane's stream: uploads, launches, downloads, and one wait. */
#include "gpu/task.h"

#include "base/sizes.h"
#include "gpu/orders.h"
#include "gpu/pass.h"
#include "gpu/transfer.h"

static bool send_loads(struct gpu_lane *lane, const struct task *task, struct error *err)
{
    const struct program *program = lane->schedule.program;
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        if (cell->kind == CELL_LOAD && !(cell->wide && task->kind == TASK_FINISH) &&
            !transfer_load(lane, task, cell->index, cell->dtype, err))
            return false;
    }
    return true;
}

static bool send_orders(struct gpu_lane *lane, const struct task *task, struct error *err)
{
    size_t first = lane->steps_sent ? lane->flags_at : 0, end = orders_write(lane, task);
    lane->steps_sent = true;
    return transfer_up(lane, device_address_of(lane->orders.device) + first,
                       lane->orders.host + first, end - first, err);
}

static bool fetch_stores(struct gpu_lane *lane, const struct task *task, struct error *err)
{
    const struct program *program = lane->schedule.program;
    for (int i = 0; i < program->store_count; i++)
        if (task_stores(task->kind, program_store_is_wide(program, i)) &&
            !transfer_store(lane, task, &task->stores[i], program->load_count + i,
                            program->cells[program->stores[i]].dtype, err))
            return false;
    return true;
}

/* Runs a wide pass on `length` reduced points from number `first` on, and then merges the rows of
 * states that it leaves, each level after the one before, into row 0. */
static bool run_wide(struct gpu_lane *lane, int index, int64_t first, int64_t length,
                     struct error *err)
{
    for (int64_t level = 0, free_row = 1;; level++) {
        const struct pass *pass = &lane->schedule.passes[index + (level > 0)];
        struct launch launch = lane->launches[index + (level > 0)];
        int64_t rows = size_divide_up(length, pass->tile_reduced);
        *(pass->kept_across ? &launch.first_row : &launch.first_column) = (uint32_t)first;
        *(pass->kept_across ? &launch.height : &launch.width) = (uint32_t)length;
        launch.first_narrow_row = rows > 1 ? (uint32_t)free_row : 0;
        if (!pass_start(lane, pass, launch, err))
            return false;
        if (rows == 1 || !pass->leaves_states)
            return true;
        first = free_row;
        length = rows;
        free_row += rows;
    }
}

static size_t state_row_size(const struct gpu_lane *lane)
{
    return (size_t)(lane->schedule.state_words * lane->kept) * sizeof(uint64_t);
}

static device_address first_state_row(const struct gpu_lane *lane)
{
    return device_address_of(lane->scratch) + (size_t)lane->schedule.states;
}

static bool accumulate(struct gpu_lane *lane, const struct task *task, int index, struct error *err)
{
    struct partial *partial = task->partial;
    int64_t reduced = box_count(&task->box, true);
    for (int64_t done = 0, length; done < reduced; done += length) {
        length = partial_subtree_length(task->first_reduced + done, reduced - done);
        if (!run_wide(lane, index, done, length, err) ||
            !transfer_down(lane, lane->states, first_state_row(lane), state_row_size(lane), err) ||
            !transfer_await(lane, err))
            return false;
        memcpy(partial_subtree(partial, partial->count), lane->states, state_row_size(lane));
        partial_push(partial, task->first_reduced + done, length, lane->lane.combine, lane);
    }
    return true;
}

static bool run_passes(struct gpu_lane *lane, const struct task *task, struct error *err)
{
    bool sound = true;
    for (int i = 0; sound && i < lane->schedule.pass_count; i++) {
        const struct pass *pass = &lane->schedule.passes[i];
        if (pass->kind == PASS_NARROW) {
            sound = pass_start(lane, pass, lane->launches[i], err);
        } else if (pass->kind == PASS_MERGING) {
            continue;
        } else if (task->kind == TASK_WHOLE) {
            sound = run_wide(lane, i, 0, box_count(&task->box, true), err);
        } else if (task->kind == TASK_FINISH) {
            memcpy(lane->states, task->partial->words, state_row_size(lane));
            sound =
                transfer_up(lane, first_state_row(lane), lane->states, state_row_size(lane), err);
        } else {
            return accumulate(lane, task, i, err) && fetch_stores(lane, task, err);
        }
    }
    return sound && fetch_stores(lane, task, err);
}

bool gpu_task_run(struct lane *base, const struct task *task, unsigned *flags, struct error *err)
{
    struct gpu_lane *lane = (struct gpu_lane *)base;
    unsigned *raised = (unsigned *)(lane->orders.host + lane->flags_at);
    lane->kept = box_count(&task->box, false);
    if (!device_enter(lane->pool->device, err) || !send_loads(lane, task, err) ||
        !send_orders(lane, task, err) || !run_passes(lane, task, err) ||
        !transfer_down(lane, raised, lane->launches[0].flags, sizeof *raised, err) ||
        !transfer_await(lane, err))
        return false;
    *flags |= *raised;
    return true;
}
