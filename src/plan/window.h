/* Windows: the byte ranges of a file that a task's box touches, and their places in a buffer. */
#ifndef TENSQ_PLAN_WINDOW_H
#define TENSQ_PLAN_WINDOW_H

#include "plan/plan.h"

/* The box is moved as equally long runs. A run spans the `inside` axes with the smallest strides,
 * with any small gaps between their elements; the other axes count runs. */
struct window {
    int rank, inside;
    int axes[RANK_MAX];       /* those with a stride, smallest first */
    int64_t stride[RANK_MAX]; /* in the buffer, by axis of the domain, with the file's signs */
    int64_t run, size;        /* elements in a run, and in the buffer, for the largest box */
};

/* The axes of a domain along which an access moves, by increasing stride. Returns their number. */
int access_order(const struct access *access, int rank, int *axes);

/* Only reading may take gaps along. */
void window_init(struct window *window, const struct port *port, const struct box *largest,
                 bool with_gaps);

/* Steps through the runs of one box, in increasing order of position. */
struct runs {
    int64_t first, length; /* in the storage */
    int64_t place;         /* of the run in the buffer */
    int64_t origin;        /* the place of the box's origin */
    int64_t index[RANK_MAX];
};

/* `position` is that of the box's origin in the storage. */
void runs_begin(struct runs *runs, const struct window *window, const struct access *access,
                const struct box *box, int64_t position);

bool runs_next(struct runs *runs, const struct window *window, const struct access *access,
               const struct box *box);

#endif
