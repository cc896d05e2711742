/* The table of the primitives. */
#include "bytecode/batch.h"

#include "scalar/scan.h"
#include "scalar/signature.h"

const struct primitive_facts *primitive_facts_of(enum primitive_kind kind)
{
    static const struct primitive_facts facts[] = {
        [PRIMITIVE_GATHER] = {"gather", .shares = {SHARE_WHOLE, SHARE_ONE, SHARE_WIDTH}},
        [PRIMITIVE_FILTER] = {"filter", {SHARE_RUN, SHARE_RUN, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_LOCATE] = {"locate", {SHARE_RUN, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_REPEAT] = {"repeat", {SHARE_ONE, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_REDUCE] = {"reduce", {SHARE_LIST, SHARE_NONE, SHARE_ONE}, .has_lists = true},
        [PRIMITIVE_SCAN] = {"scan", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_SCAN_DOWN] = {"scan", .shares = {SHARE_WIDTH, SHARE_NONE, SHARE_WIDTH}},
        [PRIMITIVE_TAKE] = {"take", .shares = {SHARE_LENGTH, SHARE_WHOLE, SHARE_WIDTH}},
        [PRIMITIVE_TAKE_EACH] = {"take each", .shares = {SHARE_LENGTH, SHARE_WIDTH, SHARE_WIDTH}},
        [PRIMITIVE_SEARCH] = {"search", .shares = {SHARE_WHOLE, SHARE_ONE, SHARE_ONE}},
        [PRIMITIVE_COUNT] = {"count", {SHARE_WHOLE, SHARE_ONE, SHARE_WHOLE}, .condenses = true},
        [PRIMITIVE_SORT] = {"sort", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_ARGSORT] = {"argsort", {SHARE_LIST, SHARE_NONE, SHARE_LIST}, .has_lists = true},
        [PRIMITIVE_TOP] = {"top",
                           {SHARE_LIST, SHARE_NONE, SHARE_WIDTH},
                           .has_lists = true,
                           .condenses = true},
        [PRIMITIVE_SELECT] = {"select",
                              {SHARE_LIST, SHARE_WHOLE, SHARE_WIDTH},
                              .has_lists = true,
                              .condenses = true}};
    return &facts[kind];
}

int64_t primitive_unit_count(const struct primitive *primitive, int64_t values, int64_t last)
{
    const struct primitive_facts *facts = primitive_facts_of(primitive->kind);
    enum batch_share share = facts->shares[BATCH_VALUES];
    return share == SHARE_LENGTH  ? values / primitive->length
           : share == SHARE_WIDTH ? values / primitive->width
                                  : last - facts->has_lists;
}

size_t scan_down_carried_size(const struct batch_load *load)
{
    const struct primitive *primitive = load->primitive;
    int64_t count = load->largest.counts[BATCH_VALUES];
    int words = reduction_signature(primitive->reducer, scan_dtype(primitive->dtype))->words;
    return (size_t)(count < primitive->width ? count : primitive->width) * 2 * (size_t)words *
           sizeof(uint64_t);
}
