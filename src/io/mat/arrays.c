/* Cells as lists, and characters as strings. */
#include "io/mat/arrays.h"

#include "base/sizes.h"
#include "base/utf8.h"

enum {
    HIGH_SURROGATES = 0xd800,
    LOW_SURROGATES = 0xdc00,
    SURROGATE_COUNT = 0x400,
    FIRST_PAIRED = 0x10000
};

static bool nest(struct arena *arena, const struct shape *shape, int axis, const struct data *items,
                 int64_t stride, struct data *list, struct error *err)
{
    size_t count = (size_t)shape->extent[axis];
    list->kind = DATA_LIST;
    list->count = count;
    list->items = arena_alloc(arena, count, sizeof *items, err);
    for (size_t i = 0; list->items && i < count; i++) {
        const struct data *item = items + (int64_t)i * stride;
        if (axis + 1 == shape->rank)
            list->items[i] = *item;
        else if (!nest(arena, shape, axis + 1, item, stride * (int64_t)count, &list->items[i], err))
            return false;
    }
    return list->items != NULL;
}

bool mat_arrange(struct arena *arena, const struct shape *shape, struct data *list,
                 struct error *err)
{
    int long_axes = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        long_axes += shape->extent[axis] > 1;
    return long_axes < 2 || list->count == 0 || nest(arena, shape, 0, list->items, 1, list, err);
}

bool mat_add_rows(const char *name, struct budget *budget, const uint32_t *characters,
                  const struct shape *matrix, struct words *words, struct error *err)
{
    int64_t rows = matrix->extent[0], columns = rows ? matrix->extent[1] : 0;
    char *text = budget_alloc(budget, (size_t)columns * sizeof *characters, err);
    bool is_added = text != NULL;
    for (int64_t row = 0; is_added && row < size_max(rows, 1); row++) {
        char *end = text;
        for (int64_t column = 0; is_added && column < columns; column++) {
            uint32_t code = characters[column * rows + row];
            uint32_t low = column + 1 < columns
                               ? characters[(column + 1) * rows + row] - LOW_SURROGATES
                               : SURROGATE_COUNT;
            if (code - HIGH_SURROGATES < SURROGATE_COUNT && low < SURROGATE_COUNT) {
                code = FIRST_PAIRED + (code - HIGH_SURROGATES) * SURROGATE_COUNT + low;
                column++;
            }
            is_added =
                utf8_is_character(code) || error_set(err, "%s: its text is not Unicode", name);
            end = is_added ? utf8_put(end, code) : end;
        }
        is_added = is_added && words_add(words, text, strnlen(text, (size_t)(end - text)), err);
    }
    budget_free(budget, text);
    return is_added;
}
