/* Tensors of strings, kept as a tensor of codes and their dictionary. */
#ifndef TENSQ_VALUE_TEXT_TENSOR_H
#define TENSQ_VALUE_TEXT_TENSOR_H

#include "value/value.h"

struct text_tensor {
    const char *name; /* of its input, for messages */
    struct dictionary *dictionary;
    struct value codes; /* a tensor that has an axis, or a ragged one */
};

/* Other codes with the model's dictionary. One code is a string, and a missing one stays null. */
bool text_tensor_wrap(struct context *cx, const struct text_tensor *model, struct value codes,
                      struct value *value);

/* Its strings, in lists within lists. */
bool text_tensor_expand(struct context *cx, const struct text_tensor *text, struct value *list);

/* Replaces two operands, one a tensor of text and the other that or a string, by integers that
 * compare as they do. */
bool text_tensor_rank(struct context *cx, struct value *a, struct value *b);

#endif
