/* One block of GPU threads, which take turns on the calling host thread. */
#ifndef TENSQ_DOUBLE_BLOCK_H
#define TENSQ_DOUBLE_BLOCK_H

#include "calls.h"
#include "device.h"
#include "fence.h"
#include "fiber.h"

struct pending_copy {
    void *to;
    const void *from;
    unsigned size, batch;
};

struct gpu_thread {
    struct fiber fiber;
    enum { THREAD_READY, THREAD_AT_BARRIER, THREAD_AT_SHUFFLE, THREAD_DONE } state;
    unsigned batch; /* how many batches of copies it has committed */
    unsigned copy_count, copy_capacity;
    struct pending_copy *copies;
    uint64_t offered, received; /* in a shuffle */
    unsigned source_lane;
};

/* Where the threads that wait for each other are, and how many. */
struct meeting {
    const char *site;
    unsigned count;
};

/* Starts zeroed, and serves one launch after another. */
struct block {
    const struct kernel *kernel;
    const void *parameter;
    unsigned size, live;
    unsigned turn; /* the place in `order` of the thread that runs */
    uint64_t random;
    driver_result fault;
    struct meeting barrier, shuffles[MAX_BLOCK_THREADS / WARP_SIZE];
    struct fence shared;
    struct fiber host;
    uint16_t order[MAX_BLOCK_THREADS];
    struct gpu_thread threads[MAX_BLOCK_THREADS];
};

/* The block that this host thread is running, or NULL. */
extern _Thread_local struct block *running_block;

void block_prepare(struct block *block, const struct kernel *kernel, const void *parameter,
                   unsigned size, unsigned shared_bytes);

/* Runs every thread to its end, or until one faults. */
driver_result block_run(struct block *block, unsigned index);

/* For the running thread: complains, and makes block_run return `fault`. */
_Noreturn void block_fault(driver_result fault, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
