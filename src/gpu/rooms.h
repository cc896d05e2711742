/* Sharing out a block's shared memory among values that come and go. */
#ifndef TENSQ_GPU_ROOMS_H
#define TENSQ_GPU_ROOMS_H

#include <stdint.h>

struct room {
    int64_t start, end;
};

/* Point `taken` at space for as many rooms as will be held at once, and leave the rest zero. */
struct rooms {
    struct room *taken; /* in order */
    int count;
    int64_t size; /* the furthest end so far */
};

/* The offset of the first gap that holds `size` bytes. */
int64_t rooms_take(struct rooms *rooms, int64_t size);

void rooms_leave(struct rooms *rooms, int64_t start);

#endif
