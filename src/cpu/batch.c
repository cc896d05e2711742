/* The lane, which hands each core to its loops. */
#include "cpu/batch.h"

#include "cpu/lists.h"
#include "cpu/move.h"
#include "cpu/scan.h"
#include "cpu/scan_down.h"
#include "cpu/search.h"
#include "cpu/sort.h"

struct cpu_batch_lane {
    struct batch_lane lane;
    const struct kernels *kernels;
    const struct batch_load *load;
    struct budget *budget;
    _Alignas(BUDGET_ALIGNMENT) char room[]; /* to work in */
};

static bool run_batch(struct batch_lane *base, const struct batch *batch, unsigned *flags,
                      struct error *err)
{
    (void)err;
    struct cpu_batch_lane *lane = (struct cpu_batch_lane *)base;
    const struct core *core = lane->load->core;
    if (core->kind == CORE_REDUCE)
        *flags |= lists_reduce(lane->kernels, core, batch);
    else if (core->kind == CORE_SCAN)
        *flags |= scan_lists(lane->kernels, core, batch, lane->room);
    else if (core->kind == CORE_SCAN_DOWN)
        *flags |= scan_down(lane->kernels, core, batch, lane->room);
    else if (core->kind == CORE_SEARCH)
        search_picks(lane->kernels->sorts, core, batch, lane->room);
    else if (core->kind == CORE_COUNT)
        search_and_count(lane->kernels, core, batch);
    else if (core_orders(core->kind))
        sort_lists(lane->kernels->sorts, lane->load, batch, lane->room);
    else
        move_elements(core, batch);
    return true;
}

static void close_lane(struct batch_lane *lane)
{
    budget_free(((struct cpu_batch_lane *)lane)->budget, lane);
}

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct batch_lane **opened, struct error *err)
{
    enum core_kind kind = load->core->kind;
    size_t room = core_orders(kind)        ? sort_room(load)
                  : kind == CORE_SCAN      ? scan_room(load)
                  : kind == CORE_SCAN_DOWN ? scan_down_room(load)
                  : kind == CORE_SEARCH    ? search_room(load)
                                           : 0;
    struct cpu_batch_lane *lane = budget_alloc(budget, sizeof *lane + room, err);
    if (!lane)
        return false;
    *lane = (struct cpu_batch_lane){{run_batch, close_lane}, kernels, load, budget};
    *opened = &lane->lane;
    return true;
}
