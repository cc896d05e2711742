/* The table of the cores. */
#include "bytecode/core.h"

#include "scalar/scan.h"
#include "scalar/scatter.h"
#include "scalar/signature.h"

static enum dtype of_values(const struct core *core)
{
    return core->dtype;
}

static enum dtype int64(const struct core *core)
{
    (void)core;
    return DTYPE_I64;
}

static enum dtype of_reduction(const struct core *core)
{
    return reduction_signature(core->reducer, core->dtype)->result;
}

static enum dtype of_scan(const struct core *core)
{
    return core->dtype < DTYPE_F16 ? scan_dtype(core->dtype) : core->dtype;
}

static enum dtype of_answer(const struct core *core)
{
    return core->answer == SEARCH_FOUND ? DTYPE_BOOL : DTYPE_I64;
}

static enum dtype complex128(const struct core *core)
{
    (void)core;
    return DTYPE_C128;
}

static enum dtype of_transform(const struct core *core)
{
    bool is_single = core->dtype == DTYPE_F32 || core->dtype == DTYPE_C64;
    if ((core->options & CORE_REAL) && (core->options & CORE_INVERSE))
        return is_single ? DTYPE_F32 : DTYPE_F64;
    return is_single ? DTYPE_C64 : DTYPE_C128;
}

/* For each column of a batch, the state of its run so far and that of the runs before. */
static size_t column_states(const struct batch_load *load)
{
    const struct core *core = load->core;
    int64_t count = load->largest.counts[BATCH_VALUES];
    int words = reduction_signature(core->reducer, scan_dtype(core->dtype))->words;
    return (size_t)(count < core->width ? count : core->width) * 2 * (size_t)words *
           sizeof(uint64_t);
}

static size_t bin_counts(const struct batch_load *load)
{
    return (size_t)load->core->width * sizeof(int64_t);
}

static size_t bin_sums(const struct batch_load *load)
{
    return (size_t)load->core->width * scatter_bin_size(load->core->dtype, load->core->length);
}

#define SHARES(values, picks, result)                 \
    {                                                 \
        SHARE_##values, SHARE_##picks, SHARE_##result \
    }

const struct core_descriptor *core_descriptor_of(enum core_kind kind)
{
    static const struct core_descriptor descriptors[] = {
        [CORE_GATHER] = {"gather", SHARES(WHOLE, ONE, WIDTH), .result = of_values},
        [CORE_FILTER] = {"filter", SHARES(RUN, RUN, LIST), of_values, .has_lists = true},
        [CORE_LOCATE] = {"locate", SHARES(RUN, NONE, LIST), int64, .has_lists = true},
        [CORE_REPEAT] = {"repeat", SHARES(ONE, NONE, LIST), of_values, .has_lists = true},
        [CORE_REDUCE] = {"reduce", SHARES(LIST, NONE, ONE), of_reduction, .has_lists = true},
        [CORE_SCAN] = {"scan", SHARES(LIST, NONE, LIST), of_scan, .has_lists = true,
                       .cutting = CUT_IN_LISTS},
        [CORE_SCAN_DOWN] = {"scan", SHARES(WIDTH, NONE, WIDTH), of_scan, .cutting = CUT_IN_COLUMNS,
                            .carried_size = column_states},
        [CORE_TAKE] = {"take", SHARES(LENGTH, WHOLE, WIDTH), .result = of_values},
        [CORE_TAKE_EACH] = {"take each", SHARES(LENGTH, WIDTH, WIDTH), .result = of_values},
        [CORE_SEARCH] = {"search", SHARES(WHOLE, ONE, ONE), .result = of_answer},
        [CORE_COUNT] = {"count", SHARES(WHOLE, ONE, WHOLE), .result = int64},
        [CORE_SCATTER] = {"scatter", SHARES(ONE, ONE, WHOLE), of_reduction,
                          .carried_size = bin_sums},
        [CORE_PARTITION] = {"partition", SHARES(ONE, ONE, WHOLE), of_values, .has_bins = true,
                            .carried_size = bin_counts},
        /* The CPU has a signal in each lane of its vectors. */
        [CORE_TRANSFORM] = {"transform", SHARES(LENGTH, NONE, WIDTH), of_transform, .together = 16},
        [CORE_CONVOLVE] = {"convolve", SHARES(LENGTH, WHOLE, WIDTH), of_values, .together = 16},
        [CORE_SOLVE] = {"solve", SHARES(LENGTH, WIDTH, WIDTH), .result = of_values},
        [CORE_INVERT] = {"invert", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_PIVOTS] = {"pivots", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_CHOLESKY] = {"cholesky", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_QR] = {"qr", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_EIGH] = {"eigh", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_SVD] = {"svd", SHARES(LENGTH, NONE, WIDTH), .result = of_values},
        [CORE_EIG] = {"eig", SHARES(LENGTH, NONE, WIDTH), .result = complex128},
        [CORE_SORT] = {"sort", SHARES(LIST, NONE, LIST), of_values, .has_lists = true,
                       .sorts = true},
        [CORE_ARGSORT] = {"argsort", SHARES(LIST, NONE, LIST), int64, .has_lists = true,
                          .sorts = true},
        [CORE_TOP] = {"top", SHARES(LIST, NONE, WIDTH), int64, .has_lists = true},
        [CORE_SELECT] = {"select", SHARES(LIST, WHOLE, WIDTH), of_values, .has_lists = true}};
    return &descriptors[kind];
}

/* After a failure the wait ends with nothing, and another batch may still be at its turn. */
bool batch_await_turn(const struct batch *batch)
{
    struct state turn;
    batch->handover->receive(batch->handover, &turn);
    return turn.d || batch->first_value == 0;
}

void batch_pass_turn(const struct batch *batch)
{
    batch->handover->pass(batch->handover, &(struct state){.d = true});
}
