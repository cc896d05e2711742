/* Stacks that take turns on one host thread. */
#ifndef TENSQ_DOUBLE_FIBER_H
#define TENSQ_DOUBLE_FIBER_H

#include <stddef.h>

#include "sanitizer.h"

/* A zeroed one stands for the host thread's own stack. */
struct fiber {
    void *saved; /* the stack pointer, while another fiber runs */
    const void *bottom;
    size_t size;
    void *fake_stack; /* AddressSanitizer's */
};

/* Gives the fiber a stack, which it keeps until the process ends. */
void fiber_create(struct fiber *fiber, unsigned number);

/* Forgets what the fiber was doing. The next switch to it calls `entry`, which must begin with
 * fiber_arrive and never return. */
void fiber_restart(struct fiber *fiber, void (*entry)(void));

/* Saves the registers on this stack and its pointer in `saved`, and resumes the other stack. */
void fiber_swap_stacks(void **saved, void *other);

#if SANITIZED
void fiber_arrive(struct fiber *fiber);
void fiber_switch(struct fiber *from, struct fiber *to);
#else
static inline void fiber_arrive(struct fiber *fiber)
{
    (void)fiber;
}

static inline void fiber_switch(struct fiber *from, struct fiber *to)
{
    fiber_swap_stacks(&from->saved, to->saved);
}
#endif

#endif
