/* A task is multiplied matrix by matrix in blocks or, where packing would not pay, in lines along
 * one axis of its results. Integers go as float64 whenever every sum in the task is then exact. */
#include "cpu/product/lane.h"

#include "base/arena.h"
#include "cpu/pack.h"
#include "cpu/product/lines.h"
#include "cpu/product/loads.h"

struct product_lane {
    struct lane lane;
    struct arena arena; /* owns the lane too */
    const struct product *product;
    struct blocked blocked;
    struct panel own_panel;
    bool packs;
    struct widened loads[PRODUCT_SIDES];
    double magnitudes[PRODUCT_SIDES]; /* the largest in each load of integers */

    /* One for each result of a task, in the order of the store. Those not needed are NULL. */
    double *totals;
    exact_total *exact_totals;
    void *results;
};

static struct result_walk walk_of(const struct product_lane *lane, const struct task *task,
                                  const struct operand *result)
{
    const struct widened *loads = lane->loads;
    return (struct result_walk){
        {&loads[PRODUCT_LEFT].operand, &loads[PRODUCT_RIGHT].operand, result},
        task->box,
        .dtype = loads->dtype};
}

static struct matrix_sizes sizes_of(const struct box *box)
{
    return (struct matrix_sizes){product_extent(box, PRODUCT_ROWS),
                                 product_extent(box, PRODUCT_COLUMNS),
                                 product_extent(box, PRODUCT_TERMS)};
}

static void multiply_in_blocks(struct product_lane *lane, const struct task *task,
                               const struct operand *result, enum dtype dtype, bool resumes)
{
    int rank = task->box.rank, rows = rank + PRODUCT_ROWS, columns = rank + PRODUCT_COLUMNS;
    struct result_walk walk = walk_of(lane, task, result);
    walk.box.extent[rows] = walk.box.extent[columns] = 1;
    do {
        struct matrix_job job = {sizes_of(&task->box),
                                 walk_factors(&walk, PRODUCT_LEFT, rows),
                                 walk_factors(&walk, PRODUCT_RIGHT, columns),
                                 {task->loads[PRODUCT_RIGHT].origin, walk.offsets[PRODUCT_RIGHT]},
                                 walk_place(&walk, WALK_RESULT, dtype_size(dtype)),
                                 dtype,
                                 result->stride[rows],
                                 resumes};
        blocked_multiply(&lane->blocked, &job);
    } while (walk_next(&walk));
}

static unsigned multiply_in_lines(const struct product_lane *lane, const struct task *task,
                                  const struct operand *totals)
{
    return lines_multiply(lane->blocked.kernels, lane->blocked.products,
                          walk_of(lane, task, totals), lane->product->chain);
}

/* Axis `place` of the results in the order of the store, which has the rows before the columns. */
static int stored_axis(const struct box *box, int place)
{
    int rows = box->rank + PRODUCT_ROWS, columns = box->rank + PRODUCT_COLUMNS;
    return place == rows ? columns : place == columns ? rows : place;
}

static struct operand without_gaps(void *data, const struct box *box)
{
    struct operand operand = {.data = data};
    int64_t stride = 1;
    for (int place = box->rank - 1; place-- > 0; stride *= box->extent[stored_axis(box, place)])
        operand.stride[stored_axis(box, place)] = stride;
    return operand;
}

static void add_floats(struct product_lane *lane, const struct task *task, bool resumes)
{
    struct operand totals = without_gaps(lane->totals, &task->box);
    if (lane->packs) {
        multiply_in_blocks(lane, task, &totals, DTYPE_F64, resumes);
        return;
    }
    if (!resumes)
        memset(lane->totals, 0, (size_t)box_count(&task->box, false) * sizeof *lane->totals);
    multiply_in_lines(lane, task, &totals);
}

static void widen_loads(struct product_lane *lane, const struct task *task, enum dtype dtype)
{
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        struct widened *load = &lane->loads[side];
        if (load_widen(lane->blocked.kernels, load, &task->loads[side], &task->box, dtype) &&
            lane->exact_totals && dtype == DTYPE_F64)
            lane->magnitudes[side] = lane->blocked.products->largest_magnitude(
                load->wide_room, (size_t)box_count(&load->own, false));
    }
}

/* The loads are float64. */
static unsigned add_integers(struct product_lane *lane, const struct task *task)
{
    size_t count = (size_t)box_count(&task->box, false);
    if (!product_resumes(task))
        memset(lane->exact_totals, 0, count * sizeof *lane->exact_totals);
    if (lane->magnitudes[0] * lane->magnitudes[1] * (double)product_terms(task) < 0x1p52) {
        add_floats(lane, task, false);
        for (size_t i = 0; i < count; i++)
            lane->exact_totals[i] += (exact_total)(int64_t)lane->totals[i];
        return 0;
    }
    struct operand totals = without_gaps(lane->exact_totals, &task->box);
    widen_loads(lane, task, lane->product->arithmetic);
    return multiply_in_lines(lane, task, &totals);
}

static unsigned finish(const struct product_lane *lane, const struct task *task)
{
    const struct kernels *kernels = lane->blocked.kernels;
    enum dtype dtype = lane->product->result;
    struct box box = {.rank = task->box.rank - 1};
    struct operand store = {0};
    for (int place = 0; place < box.rank; place++) {
        box.extent[place] = task->box.extent[stored_axis(&task->box, place)];
        store.stride[place] = task->stores->stride[stored_axis(&task->box, place)];
    }
    struct packing packing;
    packing_init(&packing, &box, false, false, &store);
    bool in_place = packing_is_identity(&packing);
    struct planes results = {.re = in_place ? task->stores->data : lane->results};
    size_t count = (size_t)box_count(&box, false);
    unsigned flags = 0;
    if (lane->exact_totals)
        for (size_t i = 0; i < count; i++)
            ((uint64_t *)results.re)[i] =
                product_narrow(lane->exact_totals[i], dtype == DTYPE_I64, &flags);
    else
        kernels->maps->casts[dtype][DTYPE_F64](results, &(struct planes){.re = lane->totals},
                                               count);
    if (!in_place)
        packing_scatter(kernels->copies, &packing, dtype, task->stores->data, results);
    return flags;
}

static bool run_task(struct lane *base, const struct task *task, unsigned *flags, struct error *err)
{
    (void)err;
    struct product_lane *lane = (struct product_lane *)base;
    if (task->kind != TASK_FINISH) {
        widen_loads(lane, task, lane->blocked.dtype);
        if (lane->exact_totals)
            *flags |= add_integers(lane, task);
        else if (lane->totals)
            add_floats(lane, task, product_resumes(task));
        else
            multiply_in_blocks(lane, task, task->stores, lane->product->result, false);
    }
    if (task->kind != TASK_ACCUMULATE && lane->totals)
        *flags |= finish(lane, task);
    return true;
}

static void close_lane(struct lane *base)
{
    struct product_lane *lane = (struct product_lane *)base;
    struct panel *panel = lane->blocked.panel;
    struct arena arena = lane->arena;
    if (--panel->users == 0) {
        budget_free(arena.budget, panel->bytes);
        *panel = (struct panel){0};
    }
    arena_release(&arena);
}

static bool equip_blocks(struct product_lane *lane, const struct box *largest, struct error *err)
{
    struct blocked *blocked = &lane->blocked;
    struct panel *panel = blocked->panel;
    blocked->slices =
        lane->product->uses_right_once && blocked_can_slice(blocked, sizes_of(largest));
    struct blocked_rooms rooms = blocked_room_sizes(blocked, sizes_of(largest));
    if (!(blocked->left = arena_block(&lane->arena, rooms.left, err)) ||
        !(panel->bytes || (panel->bytes = budget_alloc(lane->arena.budget, rooms.panel, err))) ||
        !(blocked->totals = arena_block(&lane->arena, rooms.totals, err)))
        return false;
    /* A tile that overhangs adds to totals that nothing else sets. */
    memset(blocked->totals, 0, rooms.totals);
    return true;
}

static bool equip(struct product_lane *lane, const struct workload *workload, struct error *err)
{
    const struct product *product = lane->product;
    for (int side = 0; side < PRODUCT_SIDES; side++) {
        struct widened *load = &lane->loads[side];
        size_t count = (size_t)product->counts[side];
        load->stored = product->stored[side];
        if (load->stored != lane->blocked.dtype &&
            !((load->narrow_room =
                   arena_block(&lane->arena, count * dtype_size(load->stored), err)) &&
              (load->wide_room =
                   arena_block(&lane->arena, count * dtype_size(lane->blocked.dtype), err))))
            return false;
    }
    lane->packs = product->chain == PRODUCT_CHAIN &&
                  blocked_is_faster(&lane->blocked, sizes_of(&workload->largest));
    if (lane->packs && !equip_blocks(lane, &workload->largest, err))
        return false;
    bool is_exact = dtype_is_integer(product->arithmetic);
    if (lane->packs && !is_exact && !workload->splits)
        return true;
    size_t count = (size_t)box_count(&workload->largest, false);
    return (lane->totals = arena_block(&lane->arena, count * sizeof *lane->totals, err)) &&
           (lane->results = arena_block(&lane->arena, count * dtype_size(product->result), err)) &&
           (!is_exact ||
            (lane->exact_totals = arena_block(&lane->arena, count * sizeof(exact_total), err)));
}

bool cpu_product_lane_open(const struct kernels *kernels, struct cpu_products *products,
                           const struct workload *workload, struct budget *budget,
                           struct lane **opened, struct error *err)
{
    const struct product *product = workload->product;
    struct arena arena = {.budget = budget};
    struct product_lane *lane = arena_alloc(&arena, 1, sizeof *lane, err);
    if (!lane)
        return false;
    enum dtype dtype = product->arithmetic == DTYPE_F32 ? DTYPE_F32 : DTYPE_F64;
    *lane = (struct product_lane){{.run = run_task, .close = close_lane},
                                  arena,
                                  product,
                                  .blocked = {kernels, products->kernels, .dtype = dtype}};
    lane->blocked.panel = product->has_one_right ? &products->shared : &lane->own_panel;
    lane->blocked.panel->users++;
    if (!equip(lane, workload, err)) {
        close_lane(&lane->lane);
        return false;
    }
    *opened = &lane->lane;
    return true;
}
