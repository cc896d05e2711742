/* A GPU lane: a stream, a pinned buffer with a twin on the device for each operand that is not
 * there already, and a stage's schedule. One lane's task runs to its end; lanes overlap. */
#ifndef TENSQ_GPU_LANE_H
#define TENSQ_GPU_LANE_H

#include "gpu/pool.h"
#include "gpu/schedule.h"

/* The same number of bytes on both sides, or none. */
struct twin {
    char *host, *device;
};

struct gpu_lane {
    struct lane lane;
    struct pool *pool;
    struct arena arena; /* owns the lane too */
    struct schedule schedule;
    driver_stream stream;
    char *scratch;
    char *states; /* pinned, for one row of them; only if the workload splits */
    struct twin buffers[PROGRAM_LOADS_MAX + PROGRAM_STORES_MAX]; /* the loads, then the stores */

    /* What the kernels read, at these offsets: the passes' steps from 0 on, which are sent once,
     * and then the flags, routes and axes of each task. */
    struct twin orders;
    size_t flags_at, routes_at, axes_at;
    bool steps_sent;

    struct launch *launches;       /* one for each pass */
    const struct product *product; /* in place of the schedule, or NULL */
    int64_t kept;                  /* points in the latest task */
};

bool gpu_lane_open(struct pool *pool, const struct workload *workload, struct budget *budget,
                   struct lane **lane, struct error *err);

#endif
