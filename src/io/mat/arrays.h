/* What both versions share: MATLAB's arrays, whose first axis runs fastest. */
#ifndef TENSQ_IO_MAT_ARRAYS_H
#define TENSQ_IO_MAT_ARRAYS_H

#include "io/words.h"

/* Makes a list of the items of a cell or struct array, which are in MATLAB's order. One that has
 * several axes longer than 1 becomes lists within lists. */
bool mat_arrange(struct arena *arena, const struct shape *shape, struct data *list,
                 struct error *err);

/* The shape of the text that a matrix of characters is: a string, or one for each row. */
static inline struct shape mat_text_shape(const struct shape *matrix)
{
    return (struct shape){matrix->extent[0] > 1, {matrix->extent[0]}};
}

/* Adds those strings. The characters are code points or UTF-16. */
bool mat_add_rows(const char *name, struct budget *budget, const uint32_t *characters,
                  const struct shape *matrix, struct words *words, struct error *err);

#endif
