/* One element as text, for messages and plans. */
#ifndef TENSQ_CLI_SPELL_H
#define TENSQ_CLI_SPELL_H

#include "io/number/numeral.h"

struct element_text {
    char text[NUMERAL_ANY_ROOM + 1];
};

static inline struct element_text spell_element(enum dtype dtype, const void *element)
{
    struct element_text result;
    *numeral_write_any(result.text, dtype, element) = '\0';
    return result;
}

#endif
