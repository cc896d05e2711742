/* The table of the cores. */
#include "bytecode/core.h"

#include "scalar/scan.h"
#include "scalar/signature.h"

const struct core_descriptor *core_descriptor_of(enum core_kind kind)
{
    static const struct core_descriptor facts[] = {
        [CORE_GATHER] = {"gather", .shares = {SHARE_WHOLE, SHARE_ONE, SHARE_WIDTH}},
        [CORE_FILTER] = {"filter", {SHARE_RUN, SHARE_RUN, SHARE_LIST}, .has_lists = true},
        [CORE_LOCATE] = {"locate", {SHARE_RUN, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [CORE_REPEAT] = {"repeat", {SHARE_ONE, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [CORE_REDUCE] = {"reduce", {SHARE_LIST, SHARE_NONE, SHARE_ONE}, .has_lists = true},
        [CORE_SCAN] = {"scan", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [CORE_SCAN_DOWN] = {"scan", .shares = {SHARE_WIDTH, SHARE_NONE, SHARE_WIDTH}},
        [CORE_TAKE] = {"take", .shares = {SHARE_LENGTH, SHARE_WHOLE, SHARE_WIDTH}},
        [CORE_TAKE_EACH] = {"take each", .shares = {SHARE_LENGTH, SHARE_WIDTH, SHARE_WIDTH}},
        [CORE_SEARCH] = {"search", .shares = {SHARE_WHOLE, SHARE_ONE, SHARE_ONE}},
        [CORE_COUNT] = {"count", {SHARE_WHOLE, SHARE_ONE, SHARE_WHOLE}, .condenses = true},
        [CORE_SORT] = {"sort", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [CORE_ARGSORT] = {"argsort", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [CORE_TOP] = {"top",
                      {SHARE_LIST, SHARE_NONE, SHARE_WIDTH},
                      .has_lists = true,
                      .condenses = true},
        [CORE_SELECT] = {"select",
                         {SHARE_LIST, SHARE_WHOLE, SHARE_WIDTH},
                         .has_lists = true,
                         .condenses = true}};
    return &facts[kind];
}

int64_t core_unit_count(const struct core *core, int64_t values, int64_t last)
{
    const struct core_descriptor *descriptor = core_descriptor_of(core->kind);
    enum batch_share share = descriptor->shares[BATCH_VALUES];
    return share == SHARE_LENGTH  ? values / core->length
           : share == SHARE_WIDTH ? values / core->width
                                  : last - descriptor->has_lists;
}

size_t scan_down_carried_size(const struct batch_load *load)
{
    const struct core *core = load->core;
    int64_t count = load->largest.counts[BATCH_VALUES];
    int words = reduction_signature(core->reducer, scan_dtype(core->dtype))->words;
    return (size_t)(count < core->width ? count : core->width) * 2 * (size_t)words *
           sizeof(uint64_t);
}
