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

/* Whether it is a list of strings, of which some may be null, or of such lists. */
bool text_tensor_suits(struct value value);

/* Makes text, a string or such a list one of text; a string becomes a scalar. */
bool text_tensor_from(struct context *cx, struct value value, struct text_tensor *text);

/* Text whose word number i is `words[i]`, for each of the `count` words that `model` has. */
bool text_tensor_respell(struct context *cx, const struct text_tensor *model, const char **words,
                         struct value *value);

/* Gives them all one dictionary. */
bool text_tensor_unite(struct context *cx, struct text_tensor *texts, size_t count);

/* For each element, the entry of a table that has one for each word. */
bool text_tensor_look_up(struct context *cx, const struct text_tensor *text, enum dtype dtype,
                         const void *table, struct value *value);

/* The strings of dense text in UTF-32, along a further axis that the longest fills. Fails as in
 * graph.h. */
struct node *text_tensor_characters(struct context *cx, struct dictionary *dictionary,
                                    struct node *codes);

/* Sets the error for text where numbers are `wanted`. */
void text_tensor_refuse(struct context *cx, const struct text_tensor *text, const char *wanted);

/* Text is *doubtful* if a table's column is that only for some cells, and most of its words are
 * numbers. To order it by its spelling, or to leave it out as no numbers, could hide a slip. */
bool text_tensor_is_doubtful(struct context *cx, struct value value, bool *is_doubtful);

/* An error for such text. */
bool text_tensor_check_order(struct context *cx, struct value value);

#endif
