/* One element as text, for messages and plans. */
#ifndef TENSQ_CLI_SPELL_H
#define TENSQ_CLI_SPELL_H

#include "io/number/numeral.h"

struct element_text {
    char text[2 * NUMERAL_ROOM + 4];
};

/* As in JSON, but a complex number as 1.0+2.0j. */
struct element_text spell_element(enum dtype dtype, const void *element);

#endif
