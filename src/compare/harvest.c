/* Running a harvest. */
#include "compare/harvest.h"

bool harvest_reap(struct context *cx, const struct harvest *harvest, enum run_mode mode)
{
    for (size_t i = 0; i < harvest->count; i++)
        if (!harvest->nodes[i])
            return false;
    if (!run_force(cx->runner, harvest->nodes, harvest->count, mode, cx->err))
        return false;
    for (size_t i = 0; i < harvest->count && !cx->runner->explains; i++)
        memcpy(harvest->places[i], harvest->nodes[i]->source->memory,
               dtype_size(harvest->nodes[i]->dtype));
    return true;
}
