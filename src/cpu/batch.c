/* The lane, which hands each core to its loops. */
#include "cpu/batch.h"

#include "cpu/bins.h"
#include "cpu/lists.h"
#include "cpu/move.h"
#include "cpu/scan.h"
#include "cpu/scan_down.h"
#include "cpu/search.h"
#include "cpu/sort.h"
#include "cpu/transform.h"

static const struct cpu_core {
    core_kernel *run;
    size_t (*room)(const struct batch_load *load); /* the bytes that it works in, or NULL */
    core_kernel *finish;                           /* of a whole result, or NULL */
} cores[] = {[CORE_GATHER] = {.run = move_elements},
             [CORE_FILTER] = {.run = move_elements},
             [CORE_LOCATE] = {.run = move_elements},
             [CORE_REPEAT] = {.run = move_elements},
             [CORE_REDUCE] = {.run = lists_reduce},
             [CORE_SCAN] = {scan_lists, .room = scan_room},
             [CORE_SCAN_DOWN] = {scan_down, .room = scan_down_room},
             [CORE_TAKE] = {.run = move_elements},
             [CORE_TAKE_EACH] = {.run = move_elements},
             [CORE_SEARCH] = {search_picks, .room = search_room},
             [CORE_COUNT] = {.run = search_and_count},
             [CORE_SCATTER] = {scatter_values, .finish = scatter_finish},
             [CORE_PARTITION] = {partition_values, .room = partition_room},
             [CORE_TRANSFORM] = {transform_batch, .room = transform_room},
             [CORE_CONVOLVE] = {transform_batch, .room = transform_room},
             [CORE_SORT] = {sort_lists, .room = sort_room},
             [CORE_ARGSORT] = {sort_lists, .room = sort_room},
             [CORE_TOP] = {sort_lists, .room = sort_room},
             [CORE_SELECT] = {sort_lists, .room = sort_room}};

struct cpu_batch_lane {
    struct lane lane;
    struct core_call call;
    struct budget *budget;
    _Alignas(BUDGET_ALIGNMENT) char room[];
};

static bool run_batch(struct lane *lane, const struct task *task, unsigned *flags,
                      struct error *err)
{
    (void)err;
    struct core_call *call = &((struct cpu_batch_lane *)lane)->call;
    const struct cpu_core *core = &cores[call->core->kind];
    core_kernel *kernel = task->kind == TASK_FINISH ? core->finish : core->run;
    call->batch = task->batch;
    *flags |= kernel ? kernel(call) : 0;
    call->has_begun = true;
    return true;
}

static void close_lane(struct lane *lane)
{
    budget_free(((struct cpu_batch_lane *)lane)->budget, lane);
}

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct lane **opened, struct error *err)
{
    const struct cpu_core *core = &cores[load->core->kind];
    struct cpu_batch_lane *lane =
        budget_alloc(budget, sizeof *lane + (core->room ? core->room(load) : 0), err);
    if (!lane)
        return false;
    *lane = (struct cpu_batch_lane){
        {run_batch, .close = close_lane}, {kernels, load, load->core, .room = lane->room}, budget};
    *opened = &lane->lane;
    return true;
}
