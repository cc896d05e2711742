/* Comprehensions and generators. */
#ifndef TENSQ_LANG_COMPREHENSION_H
#define TENSQ_LANG_COMPREHENSION_H

#include "lang/machine.h"

bool evaluate_comprehension(struct machine *m, const struct comprehension *comprehension,
                            struct value *value);

#endif
