/* A task is one launch. The right operand stays on the device while bands of rows pass it. */
#include "gpu/product.h"

#include "base/sizes.h"
#include "bytecode/product.h"
#include "bytecode/product_launch.h"
#include "gpu/orders.h"
#include "gpu/transfer.h"

enum { SINGLE_THREADS = 128, TILED_SIDE = 8, TILED_RESULTS = 256 /* both at least */ };

_Static_assert((int)PRODUCT_BATCH_MAX == BOX_RANK_MAX - PRODUCT_AXES, "a launch holds any box");

static const struct operand *operand_of(const struct task *task, int number)
{
    return number == PRODUCT_STORE ? task->stores : &task->loads[number];
}

static struct product_axis axis_of(const struct task *task, int axis)
{
    struct product_axis described = {.extent = (uint32_t)task->box.extent[axis]};
    for (int i = 0; i <= PRODUCT_STORE; i++)
        described.stride[i] = operand_of(task, i)->stride[axis];
    return described;
}

static struct product_launch describe(const struct gpu_lane *lane, const struct task *task)
{
    const struct product *product = lane->product;
    int rank = task->box.rank;
    struct product_launch launch = {
        .totals = device_address_of(lane->scratch),
        .flags = device_address_of(lane->orders.device),
        .rows = axis_of(task, rank + PRODUCT_ROWS),
        .columns = axis_of(task, rank + PRODUCT_COLUMNS),
        .terms = axis_of(task, rank + PRODUCT_TERMS),
        .batch_rank = (uint32_t)(rank - PRODUCT_AXES),
        .matrices = 1,
        .chain = (uint32_t)product->chain,
        .dtypes = {product->stored[PRODUCT_LEFT], product->stored[PRODUCT_RIGHT], product->result},
        .arithmetic = product->arithmetic,
        .resumes = product_resumes(task),
        .finishes = task->kind != TASK_ACCUMULATE};
    launch.terms.extent = (uint32_t)product_terms(task);
    for (int i = 0; i <= PRODUCT_STORE; i++)
        launch.addresses[i] = orders_address(lane, i, operand_of(task, i)->data);
    for (int axis = 0; axis < rank - PRODUCT_AXES; axis++) {
        launch.batch[axis] = axis_of(task, axis);
        launch.matrices *= launch.batch[axis].extent;
    }
    return launch;
}

static bool start(struct gpu_lane *lane, const struct task *task, struct error *err)
{
    const struct device *device = lane->pool->device;
    struct product_launch launch = describe(lane, task);
    int64_t rows = launch.rows.extent, columns = launch.columns.extent;
    launch.tiled = launch.chain == PRODUCT_CHAIN && launch.terms.extent > 0 &&
                   size_min(rows, columns) >= TILED_SIDE && rows * columns >= TILED_RESULTS;
    if (!launch.tiled)
        return device_launch(device, device->multiplier,
                             size_divide_up(launch.matrices * rows * columns, SINGLE_THREADS),
                             SINGLE_THREADS, 0, lane->stream, &launch, err);
    enum dtype dtype = lane->product->arithmetic;
    bool is_broad = dtype == DTYPE_F32 && launch.dtypes[PRODUCT_LEFT] == dtype &&
                    launch.dtypes[PRODUCT_RIGHT] == dtype &&
                    launch.dtypes[PRODUCT_STORE] == dtype &&
                    size_min(rows, columns) >= TILE_THREADS_ACROSS * BROAD_SQUARE;
    int square = is_broad ? BROAD_SQUARE : dtype_is_integer(dtype) ? EXACT_SQUARE : FLOAT_SQUARE;
    int64_t length = TILE_THREADS_ACROSS * square, terms = is_broad ? 2 * BROAD_TERMS : TILE_TERMS;
    int64_t tiles =
        launch.matrices * size_divide_up(rows, length) * size_divide_up(columns, length);
    int64_t factors = PRODUCT_SIDES * terms * (length + TILE_PADDING);
    return device_launch(device, is_broad ? device->broad_multiplier : device->multiplier, tiles,
                         TILE_THREADS_ACROSS * TILE_THREADS_ACROSS,
                         factors * (int64_t)dtype_size(dtype), lane->stream, &launch, err);
}

bool gpu_product_run(struct lane *base, const struct task *task, unsigned *flags, struct error *err)
{
    struct gpu_lane *lane = (struct gpu_lane *)base;
    const struct product *product = lane->product;
    unsigned *raised = (unsigned *)lane->orders.host;
    device_address gathered = device_address_of(lane->orders.device);
    *raised = 0;
    if (!device_enter(lane->pool->device, err) ||
        !transfer_up(lane, gathered, raised, sizeof *raised, err))
        return false;
    for (int side = 0; side < PRODUCT_SIDES && task->kind != TASK_FINISH; side++)
        if (!transfer_load(lane, task, side, product->stored[side], err))
            return false;
    if (!start(lane, task, err) ||
        (task->kind != TASK_ACCUMULATE &&
         !transfer_store(lane, task, task->stores, PRODUCT_STORE, product->result, err)) ||
        !transfer_down(lane, raised, gathered, sizeof *raised, err) || !transfer_await(lane, err))
        return false;
    *flags |= *raised;
    return true;
}
