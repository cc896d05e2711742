/* The table of the primitives. */
#include "bytecode/batch.h"

const struct primitive_facts *primitive_facts_of(enum primitive_kind kind)
{
    static const struct primitive_facts facts[] = {
        [PRIMITIVE_GATHER] = {"gather", false, {SHARE_WHOLE, SHARE_ONE, SHARE_WIDTH}, false},
        [PRIMITIVE_FILTER] = {"filter", true, {SHARE_RUN, SHARE_RUN, SHARE_LIST}, false},
        [PRIMITIVE_LOCATE] = {"locate", true, {SHARE_RUN, SHARE_NONE, SHARE_LIST}, false},
        [PRIMITIVE_REPEAT] = {"repeat", true, {SHARE_ONE, SHARE_NONE, SHARE_LIST}, false},
        [PRIMITIVE_REDUCE] = {"reduce", true, {SHARE_LIST, SHARE_NONE, SHARE_ONE}, false},
        [PRIMITIVE_SCAN] = {"scan", true, {SHARE_LIST, SHARE_NONE, SHARE_LIST}, false},
        [PRIMITIVE_TAKE] = {"take", false, {SHARE_LENGTH, SHARE_WHOLE, SHARE_WIDTH}, false},
        [PRIMITIVE_TAKE_EACH] = {"take each",
                                 false,
                                 {SHARE_LENGTH, SHARE_WIDTH, SHARE_WIDTH},
                                 false},
        [PRIMITIVE_SEARCH] = {"search", false, {SHARE_WHOLE, SHARE_ONE, SHARE_ONE}, false},
        [PRIMITIVE_COUNT] = {"count", false, {SHARE_WHOLE, SHARE_ONE, SHARE_WHOLE}, true},
        [PRIMITIVE_SORT] = {"sort", true, {SHARE_LIST, SHARE_NONE, SHARE_LIST}, false},
        [PRIMITIVE_ARGSORT] = {"argsort", true, {SHARE_LIST, SHARE_NONE, SHARE_LIST}, false},
        [PRIMITIVE_TOP] = {"top", true, {SHARE_LIST, SHARE_NONE, SHARE_WIDTH}, true},
        [PRIMITIVE_SELECT] = {"select", true, {SHARE_LIST, SHARE_WHOLE, SHARE_WIDTH}, true}};
    return &facts[kind];
}

int64_t primitive_unit_count(const struct primitive *primitive, int64_t values, int64_t last)
{
    const struct primitive_facts *facts = primitive_facts_of(primitive->kind);
    return facts->shares[BATCH_VALUES] == SHARE_LENGTH ? values / primitive->length
                                                       : last - facts->has_lists;
}
