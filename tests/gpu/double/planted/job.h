/* The parameter of the kernels in which faults are planted. C and C++ both read it. */
#ifndef TENSQ_DOUBLE_PLANTED_JOB_H
#define TENSQ_DOUBLE_PLANTED_JOB_H

#include <stdbool.h>

/* Each block reverses its own BLOCK_SIZE words, and has shared memory for just those. The size is
 * no multiple of an allocation's alignment, so that a short overrun reaches no other page. */
enum { BLOCK_SIZE = 96, BLOCK_COUNT = 5, WORD_COUNT = BLOCK_SIZE * BLOCK_COUNT };

struct job {
    const unsigned *input;
    unsigned *output;
    bool broken; /* whether to commit the fault */
};

#endif
