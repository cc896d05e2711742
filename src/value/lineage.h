/* What a value remembers of the inputs that it was made from.
 *
 * `is_stored_whole` is set on what a binary file stored as integers or bools, on integers and bools
 * made from that, and on whatever arithmetic on whole records makes of it. A record's cast to a
 * float passes over such fields.
 *
 * `columns` is the table whose columns lie along a tensor's last axis, as in x[1:] and mean(x, 0).
 * A tensor has no names to meet by, so two that have them in different orders may not meet. */
#ifndef TENSQ_VALUE_LINEAGE_H
#define TENSQ_VALUE_LINEAGE_H

#include "value/value.h"

struct lineage {
    const struct record *columns;
    bool is_stored_whole;
};

/* Of a call's operands, and of the items of those that are lists. */
bool lineage_gather(struct context *cx, const struct value *operands, size_t count,
                    struct lineage *lineage);

void lineage_pass_on(struct lineage lineage, struct value *result);

#endif
