/* The interpreter: each block runs a launch's steps on its own tile. Blocks share nothing but the
 * word of flags. */
#include "apply.cuh"
#include "direct_chain.cuh"
#include "direct_fold.cuh"
#include "direct_softmax.cuh"
#include "factorise.cuh"
#include "fold.cuh"
#include "map.cuh"
#include "move.cuh"
#include "multiply.cuh"
#include "multiply_broadly.cuh"
#include "transform.cuh"

INLINE unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* The block's tile for a step that is narrow, or for one that is not. */
INLINE tile tile_of(const launch &plan, unsigned down, unsigned across, bool narrow)
{
    unsigned row = down * plan.tile_height, column = across * plan.tile_width;
    tile wide = {plan.first_row + row, plan.first_column + column,
                 smaller(plan.tile_height, plan.height - row),
                 smaller(plan.tile_width, plan.width - column)};
    if (!narrow)
        return wide;
    if (plan.kept_across)
        return {plan.first_narrow_row + down, wide.column, 1, wide.width};
    return {plan.first_narrow_row + across, wide.row, 1, wide.height};
}

INLINE tree_level level_of(tile part, bool kept_across)
{
    return kept_across ? tree_level{part.width, part.height, true}
                       : tree_level{part.height, part.width, false};
}

INLINE unsigned run_step(const launch &plan, const launch_step *what, tile part)
{
    const route *path = reinterpret_cast<const route *>(plan.routes) + what->routine;
    const route_axis *axes = reinterpret_cast<const route_axis *>(plan.axes);
    switch (what->kind) {
    case STEP_LOAD:
        move_tile<INWARD>(what->result, what->size, path, axes, part);
        return 0;
    case STEP_IOTA:
        move_units<COUNTING, uint64_t>(what->result, path, axes, part, 1);
        return 0;
    case STEP_CONSTANT:
        if (threadIdx.x == 0)
            *value_at<full_pack>(what->result) = {{what->constant[0], what->constant[1]}};
        return 0;
    case STEP_STORE:
        move_tile<OUTWARD>(what->operands[0], what->size, path, axes, part);
        return 0;
    case STEP_SPREAD:
        spread(what, part, plan.kept_across);
        return 0;
    case STEP_FOLD:
        fold(what, level_of(part, plan.kept_across), plan.word_pitch[1]);
        return 0;
    case STEP_MERGE:
        merge(what, {what->operands[0], plan.word_pitch[0]}, level_of(part, plan.kept_across),
              plan.word_pitch[1]);
        return 0;
    case STEP_FINISH:
        return finish(what, part.height * part.width, plan.word_pitch[what->narrow]);
    default:
        return map(what, part.height * part.width) & (what->is_quiet ? 0 : ~0U);
    }
}

/* Room for two blocks allows 128 registers. With 80, the longest formulas spill. */
extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 2)
    tensq_interpret(const __grid_constant__ struct launch plan)
{
    unsigned down = blockIdx.x / plan.tiles_across, across = blockIdx.x % plan.tiles_across;
    const launch_step *what = reinterpret_cast<const launch_step *>(plan.steps);
    unsigned flags = 0;
    for (unsigned i = 0; i < plan.step_count; i++, what++) {
        flags |= run_step(plan, what, tile_of(plan, down, across, what->narrow));
        if (what->settles) {
            __pipeline_commit();
            __pipeline_wait_prior(0);
            __syncthreads();
        }
    }
    if (flags)
        atomicOr(reinterpret_cast<unsigned *>(plan.flags), flags);
}
