/* Making tensors of lists, for the formats that hold only tensors. */
#ifndef TENSQ_CLI_STACKING_H
#define TENSQ_CLI_STACKING_H

#include "io/format.h"
#include "value/value.h"

/* For a format that holds one tensor. NULL with the error set, which names `path`. */
struct node *stacking_to_tensor(struct context *cx, const struct format *format, struct value value,
                                const char *path);

/* For the others: stacks what the format would have stacked. What makes no tensor, such as a
 * histogram, is left for the writer to judge. */
bool stacking_apply(struct context *cx, const struct format *format, struct value *value);

#endif
