/* One element as a table shows it. */
#include "show/terminal/cell.h"

#include <string.h>

void cell_format(struct terminal_cell *cell, enum dtype dtype, const char *element)
{
    char *end = numeral_write_any(cell->text, dtype, element);
    *end = '\0';
    /* Past the first character, a sign begins the imaginary part. */
    cell->whole = 1 + (int)strcspn(cell->text + 1, dtype == DTYPE_BOOL ? "" : ".e+-");
    cell->rest = (int)(end - cell->text) - cell->whole;
}

void cell_format_ragged(struct terminal_cell *cell, const struct result *ragged, int64_t index)
{
    const bool *present = ragged->nesting->axes[ragged->nesting->rank - 1].present;
    /* Among floats, null stands astride the point, which widens their column least. */
    int rest =
        ragged->dtype == DTYPE_BOOL || dtype_is_integer(ragged->dtype) ? 0 : (int)strlen(".0");
    if (present && !present[index])
        *cell = (struct terminal_cell){"null", (int)strlen("null") - rest, rest};
    else
        cell_format(cell, ragged->dtype,
                    (const char *)ragged->elements + index * dtype_size(ragged->dtype));
}
