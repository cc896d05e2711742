/* Deriving the runs of a box. */
#include "plan/window.h"

#include <stdlib.h>

/* Copying this many bytes costs about as much as another system call. */
enum { GAP_SIZE_MAX = 2048 };

int access_order(const struct access *access, int rank, int *axes)
{
    int count = 0;
    for (int axis = rank; axis-- > 0;) {
        if (access->stride[axis] == 0)
            continue;
        int at = count++;
        for (; at > 0 && llabs(access->stride[axes[at - 1]]) > llabs(access->stride[axis]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

void window_init(struct window *window, const struct port *port, const struct box *largest,
                 bool with_gaps)
{
    *window = (struct window){.run = 1, .size = 1};
    window->rank = access_order(&port->access, largest->rank, window->axes);
    int64_t gap_max = with_gaps ? GAP_SIZE_MAX / (int64_t)dtype_size(port->dtype) : 0;
    for (int i = 0; i < window->rank; i++) {
        int axis = window->axes[i];
        int64_t stride = port->access.stride[axis], extent = largest->extent[axis];
        if (window->inside == i && (extent == 1 || llabs(stride) - window->run <= gap_max)) {
            window->inside++;
            window->stride[axis] = stride;
            window->size = window->run += (extent - 1) * llabs(stride);
        } else {
            window->stride[axis] = stride < 0 ? -window->size : window->size;
            window->size *= extent;
        }
    }
}

void runs_begin(struct runs *runs, const struct window *window, const struct access *access,
                const struct box *box, int64_t position)
{
    *runs = (struct runs){.first = position, .length = 1};
    for (int i = 0; i < window->rank; i++) {
        int axis = window->axes[i];
        int64_t steps = box->extent[axis] - 1;
        if (i < window->inside)
            runs->length += steps * llabs(access->stride[axis]);
        if (access->stride[axis] < 0) {
            runs->first += steps * access->stride[axis];
            runs->origin -= steps * window->stride[axis];
        }
    }
}

bool runs_next(struct runs *runs, const struct window *window, const struct access *access,
               const struct box *box)
{
    for (int i = window->inside; i < window->rank; i++) {
        int axis = window->axes[i];
        bool wraps = ++runs->index[i] == box->extent[axis];
        int64_t steps = wraps ? 1 - box->extent[axis] : 1;
        runs->first += steps * llabs(access->stride[axis]);
        runs->place += steps * llabs(window->stride[axis]);
        if (!wraps)
            return true;
        runs->index[i] = 0;
    }
    return false;
}
