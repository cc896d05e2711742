/* Operators: the library's elementwise functions, and Python's meaning where that differs. */
#ifndef TENSQ_LANG_OPERATORS_H
#define TENSQ_LANG_OPERATORS_H

#include "lang/machine.h"
#include "library/call/entry.h"
#include "value/quick.h"

/* The operands are held. */
bool operate_unary(struct machine *m, const struct step *step, const struct value *a,
                   struct value *result);
bool operate_binary(struct machine *m, const struct step *step, const struct value *a,
                    const struct value *b, struct value *result);

/* Whether the left operand of an `and` or `or` is its result already. */
bool operate_decides(struct machine *m, const struct step *step, const struct value *left,
                     bool *decides);

/* For two plain numbers, once the step has run before: the result replaces `a`. Otherwise false,
 * and nothing is wrong. */
static inline bool operate_in_place(const struct machine *m, const struct step *step,
                                    struct value *a, const struct value *b)
{
    const struct entry *entry = step->function;
    return a->kind <= VALUE_REAL && b->kind <= VALUE_REAL && entry &&
           (entry->traits & TRAIT_OPERATION) && !m->cx->is_check &&
           quick_numbers((enum op)(entry->function->detail & ~SWAPS_OPERANDS),
                         entry->function->detail & SWAPS_OPERANDS, a, b);
}

#endif
