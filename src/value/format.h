/* Python's format specifications, as after the colon in an f-string. */
#ifndef TENSQ_VALUE_FORMAT_H
#define TENSQ_VALUE_FORMAT_H

#include "value/text.h"

void format_add(struct text_builder *text, struct value value, const char *specification);

#endif
