/* The lane, which hands each primitive to its loops. */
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
    const struct primitive *primitive = lane->load->primitive;
    if (primitive->kind == PRIMITIVE_REDUCE)
        *flags |= lists_reduce(lane->kernels, primitive, batch);
    else if (primitive->kind == PRIMITIVE_SCAN)
        *flags |= scan_lists(lane->kernels, primitive, batch, lane->room);
    else if (primitive->kind == PRIMITIVE_SCAN_DOWN)
        *flags |= scan_down(lane->kernels, primitive, batch, lane->room);
    else if (primitive->kind == PRIMITIVE_SEARCH)
        search_picks(lane->kernels->sorts, primitive, batch, lane->room);
    else if (primitive->kind == PRIMITIVE_COUNT)
        search_and_count(lane->kernels, primitive, batch);
    else if (primitive_orders(primitive->kind))
        sort_lists(lane->kernels->sorts, lane->load, batch, lane->room);
    else
        move_elements(primitive, batch);
    return true;
}

static void close_lane(struct batch_lane *lane)
{
    budget_free(((struct cpu_batch_lane *)lane)->budget, lane);
}

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct batch_lane **opened, struct error *err)
{
    enum primitive_kind kind = load->primitive->kind;
    size_t room = primitive_orders(kind)        ? sort_room(load)
                  : kind == PRIMITIVE_SCAN      ? scan_room(load)
                  : kind == PRIMITIVE_SCAN_DOWN ? scan_down_room(load)
                  : kind == PRIMITIVE_SEARCH    ? search_room(load)
                                                : 0;
    struct cpu_batch_lane *lane = budget_alloc(budget, sizeof *lane + room, err);
    if (!lane)
        return false;
    *lane = (struct cpu_batch_lane){{run_batch, close_lane}, kernels, load, budget};
    *opened = &lane->lane;
    return true;
}
