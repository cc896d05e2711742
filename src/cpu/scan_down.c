/* All the columns advance together, a row at a time, so vectors run across them. */
#include "cpu/scan_down.h"

#include "base/sizes.h"
#include "cpu/order_kernels.h"
#include "scalar/scan.h"

enum { BLOCK = 2048 }; /* elements that are widened and narrowed in the first cache */

struct descent {
    const struct core *core;
    down_kernel *advance;
    map_kernel *widen, *narrow; /* each NULL if the loop has that dtype already */
    const struct batch *batch;
    char *wide_values, *wide_results;
};

/* Room is a block of values, one of results, and the states of a batch that has whole columns. */
size_t scan_down_room(const struct batch_load *load)
{
    return 2 * sizeof(double) * BLOCK + core_descriptor_of(CORE_SCAN_DOWN)->carried_size(load);
}

/* The part is whole rows of the batch, or a piece of one. */
static unsigned advance_block(const struct descent *descent, size_t first, struct column_block part)
{
    size_t count = part.rows * part.columns;
    const struct core *core = descent->core;
    char *values = (char *)descent->batch->arrays[BATCH_VALUES] + first * dtype_size(core->dtype);
    char *results = (char *)descent->batch->arrays[BATCH_RESULT] + first * dtype_size(core->result);
    if (descent->widen)
        descent->widen((struct planes){.re = descent->wide_values}, &(struct planes){.re = values},
                       count);
    unsigned flags = descent->advance(descent->narrow ? descent->wide_results : results,
                                      descent->widen ? descent->wide_values : values, &part);
    if (descent->narrow)
        descent->narrow((struct planes){.re = results},
                        &(struct planes){.re = descent->wide_results}, count);
    return flags;
}

static unsigned advance_rows(const struct descent *descent, uint64_t *states)
{
    const struct core *core = descent->core;
    int64_t count = descent->batch->extent.counts[BATCH_VALUES];
    int64_t columns = size_min(count, core->width), step = size_max(BLOCK / columns, 1);
    int64_t first_row = descent->batch->first_value / core->width;
    unsigned flags = 0;
    for (int64_t row = 0; row < count / columns; row += step)
        for (int64_t column = 0; column < columns; column += BLOCK)
            flags |= advance_block(
                descent, (size_t)(row * columns + column),
                (struct column_block){states + column, (size_t)columns,
                                      (size_t)size_min(step, count / columns - row),
                                      (size_t)size_min(BLOCK, columns - column),
                                      (first_row + row) % core->length, core->length});
    return flags;
}

unsigned scan_down(const struct core_call *call)
{
    const struct kernels *kernels = call->kernels;
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    enum dtype dtype = scan_dtype(core->dtype);
    enum dtype wide = reduction_signature(core->reducer, dtype)->result;
    uint64_t *words = call->room;
    struct descent descent = {
        core,
        kernels->scans->of[core->reducer][dtype].down,
        dtype == core->dtype ? NULL : kernels->maps->casts[dtype][core->dtype],
        wide == core->result ? NULL : kernels->maps->casts[core->result][wide],
        batch,
        (char *)words,
        (char *)(words + BLOCK)};
    if (!batch->handover)
        return advance_rows(&descent, words + BLOCK + BLOCK);
    if (!batch_await_turn(batch))
        return 0;
    unsigned flags = advance_rows(&descent, batch->carried);
    batch_pass_turn(batch);
    return flags;
}
