/* From the numbers of elements to their indices. */
#include "array/position.h"

#include <inttypes.h>
#include <stdio.h>

struct position position_in_shape(const struct shape *shape, int64_t number)
{
    struct position position = {.rank = shape->rank};
    for (int axis = shape->rank; axis-- > 0; number /= shape->extent[axis])
        position.index[axis] = number % shape->extent[axis];
    return position;
}

struct position position_in_lists(const struct ragged *r, int axis, int64_t entry)
{
    struct position position = {.rank = axis + 1};
    for (; axis >= 0; axis--) {
        const struct level *level = &r->levels[axis];
        int64_t list = level->offsets ? offsets_find(level->offsets, entry) : entry / level->length;
        position.index[axis] =
            entry - (level->offsets ? offsets_array(level->offsets)[list] : list * level->length);
        entry = list;
    }
    return position;
}

struct shape_text position_text(const struct position *position)
{
    struct shape_text result = {"["};
    char *at = result.text + 1;
    for (int axis = 0; axis < position->rank; axis++)
        at += sprintf(at, "%s%" PRId64, axis ? ", " : "", position->index[axis]);
    stpcpy(at, "]");
    return result;
}
