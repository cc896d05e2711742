/* First fit, over a sorted list. */
#include "gpu/rooms.h"

#include <string.h>

#include "base/sizes.h"

int64_t rooms_take(struct rooms *rooms, int64_t size)
{
    int at = 0;
    int64_t start = 0;
    for (; at < rooms->count && rooms->taken[at].start - start < size; at++)
        start = rooms->taken[at].end;
    memmove(&rooms->taken[at + 1], &rooms->taken[at],
            (size_t)(rooms->count++ - at) * sizeof *rooms->taken);
    rooms->taken[at] = (struct room){start, start + size};
    rooms->size = size_max(rooms->size, start + size);
    return start;
}

void rooms_leave(struct rooms *rooms, int64_t start)
{
    int at = 0;
    while (rooms->taken[at].start != start)
        at++;
    memmove(&rooms->taken[at], &rooms->taken[at + 1],
            (size_t)(--rooms->count - at) * sizeof *rooms->taken);
}
