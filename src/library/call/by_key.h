/* Reductions and joins of a list of records, which go key by key. */
#ifndef TENSQ_LIBRARY_CALL_BY_KEY_H
#define TENSQ_LIBRARY_CALL_BY_KEY_H

#include "library/call/call.h"

/* Whether the first argument is such a list. Tables are matrices instead. */
bool by_key_applies(const struct call *call);

/* The record of what `run` gives for the list of each field. */
bool by_key_call(const struct call *call, bool (*run)(struct call *call, struct value *result),
                 struct value *result);

/* Whether it is `concat` of tables alone, one below another, and that. */
bool by_key_joins_tables(const struct call *call);
bool by_key_join_tables(const struct call *call, struct value *result);

#endif
