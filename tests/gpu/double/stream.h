/* Streams, which do nothing until they are synchronised. Callers hold the driver's lock. */
#ifndef TENSQ_DOUBLE_STREAM_H
#define TENSQ_DOUBLE_STREAM_H

#include "fence.h"
#include "grid.h"

/* Queues the grid with a copy of its parameter. The stream must be live. */
void stream_add_launch(driver_stream stream, const struct grid *grid);

/* Whether a queued copy touches the memory, or a queued kernel's parameter points into it. */
bool stream_work_uses(const struct fence *fence);

bool stream_work_has_launches(void);

#endif
