/* The call is made on the ragged tensor that has every piece's selection as a row. */
#include "library/call/selections.h"

#include "base/sizes.h"
#include "base/spelling.h"
#include "graph/lift.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/each.h"

bool selections_are_among(const struct argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (arguments[i].value.kind == VALUE_SELECTIONS)
            return true;
    return false;
}

/* For a list that has values, these give what they give for a vector of those. */
static bool is_plain_reduction(const char *name)
{
    return spelling_is_among(name, "sum prod mean var std min max any all argmin argmax");
}

static bool has_empty_list(const struct ragged *r)
{
    for (int64_t i = 0; i < ragged_lists(r, 1); i++)
        if (level_list_length(&r->levels[1], i) == 0)
            return true;
    return false;
}

static bool reduce_each(struct context *cx, const char *name, const struct selections *x,
                        struct value *result)
{
    struct argument arguments[] = {{NULL, x->lists}, {"axis", value_integer(1)}};
    struct value each;
    const struct ragged *r = x->lists.ragged;
    /* Here `where` or a slice could not discard the events of a piece, as it can in the loop. */
    bool may_raise =
        r->values->may_raise || (strcmp(name, "prod") == 0 && dtype_is_integer(r->values->dtype));
    if (may_raise || (strcmp(name, "sum") != 0 && has_empty_list(r)))
        return graph_ask_for(cx->graph, x->placeholder);
    return call_function(cx, name, arguments, COUNT_OF(arguments), &each) &&
           value_tensor(graph_placeholder(cx->graph, convert_to_tensor(cx, each), x->placeholder),
                        result);
}

/* Beside selections there may be numbers, and scalars that are the same for every piece. */
static bool map_each(struct context *cx, const char *name, const struct argument *arguments,
                     size_t count, const struct selections *first, struct value *result)
{
    struct argument lifted[PARAMETERS_MAX];
    struct value each;
    for (size_t i = 0; i < count; i++) {
        struct value x = arguments[i].value;
        bool is_own = x.kind == VALUE_SELECTIONS && x.selections->placeholder == first->placeholder;
        bool is_scalar = x.kind == VALUE_TENSOR && x.node->shape->rank == 0 && !x.node->placeholder;
        if (i == PARAMETERS_MAX || !(is_own || is_scalar || value_is_number(x)))
            return graph_ask_for(cx->graph, first->placeholder);
        lifted[i] = (struct argument){arguments[i].keyword, is_own ? x.selections->lists : x};
    }
    return call_function(cx, name, lifted, count, &each) &&
           each_make_selections(cx, first->placeholder, each, result);
}

bool selections_call(struct context *cx, const struct entry *entry,
                     const struct argument *arguments, size_t count, struct value *result)
{
    const struct argument *first = arguments;
    while (first->value.kind != VALUE_SELECTIONS)
        first++;
    const struct selections *x = first->value.selections;
    const char *name = entry->key;
    if (count == 1 && !first->keyword && is_plain_reduction(name))
        return reduce_each(cx, name, x, result);
    if (entry->cast != DTYPE_COUNT || (entry->traits & TRAIT_ELEMENTWISE))
        return map_each(cx, name, arguments, count, x, result);
    return graph_ask_for(cx->graph, x->placeholder);
}
