/* The lane, which hands each primitive to its loops. */
#include "cpu/batch.h"

#include "cpu/lists.h"
#include "cpu/move.h"
#include "cpu/scan.h"
#include "cpu/sort.h"

struct cpu_batch_lane {
    struct batch_lane lane;
    const struct kernels *kernels;
    const struct primitive *primitive;
    struct budget *budget;
    struct sort_item items[]; /* twice the longest list, for a sort */
};

static bool sorts(const struct primitive *primitive)
{
    return primitive->kind == PRIMITIVE_SORT || primitive->kind == PRIMITIVE_ARGSORT;
}

static bool run_batch(struct batch_lane *base, const struct batch *batch, unsigned *flags,
                      struct error *err)
{
    (void)err;
    struct cpu_batch_lane *lane = (struct cpu_batch_lane *)base;
    const struct primitive *primitive = lane->primitive;
    if (primitive->kind == PRIMITIVE_REDUCE)
        *flags |= lists_reduce(lane->kernels, primitive, batch);
    else if (primitive->kind == PRIMITIVE_SCAN)
        *flags |= scan_lists(primitive, batch);
    else if (sorts(primitive))
        sort_lists(primitive, batch, lane->items);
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
    size_t items = sorts(load->primitive) ? 2 * (size_t)load->largest.longest : 0;
    struct cpu_batch_lane *lane =
        budget_alloc(budget, sizeof *lane + items * sizeof lane->items[0], err);
    if (!lane)
        return false;
    *lane = (struct cpu_batch_lane){{run_batch, close_lane}, kernels, load->primitive, budget};
    *opened = &lane->lane;
    return true;
}
