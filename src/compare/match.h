/* Pairing the tensors of two values by their keys, and comparing each pair. */
#ifndef TENSQ_COMPARE_MATCH_H
#define TENSQ_COMPARE_MATCH_H

#include "compare/arrays.h"
#include "compare/selection.h"

/* Set the first three and leave the rest zero. */
struct matcher {
    struct context *cx;
    struct criteria criteria;
    struct selection selection;

    struct finding **findings; /* in the order of the keys */
    size_t count;
    bool is_measuring; /* the last finding is not filled in yet */
};

/* Adds a finding for each selected tensor. One side may be NULL. A tensor that cannot be read is a
 * finding too, so this fails only if the sides cannot be paired at all. */
bool match_values(struct matcher *matcher, struct key key, const struct value *actual,
                  const struct value *expected);

/* Adds a finding for something that only one side has. */
bool match_lone(struct matcher *matcher, struct key key, enum side side);

/* Makes the context's error a finding. */
bool match_error(struct matcher *matcher, struct key key);

bool match_all_equal(const struct matcher *matcher);

#endif
