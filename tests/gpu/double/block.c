/* Scheduling a block's threads. Each runs until it has to wait for others, so that a thread gets
 * as far ahead as the barriers allow. */
#include "block.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "journal.h"
#include "settings.h"

#define FULL_MASK 0xffffffffU

enum { CAUSE_SIZE = 320 };

__thread struct coordinate threadIdx, blockIdx, blockDim;
__thread unsigned char (*device_shared)[];
_Thread_local struct block *running_block;

void block_fault(driver_result fault, const char *format, ...)
{
    static _Thread_local char cause[CAUSE_SIZE];
    struct block *block = running_block;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    block->fault = journal_complain(fault, "%s, block %u, thread %u: %s", block->kernel->name,
                                    blockIdx.x, threadIdx.x, cause);
    fiber_switch(&block->threads[threadIdx.x].fiber, &block->host);
    abort();
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
static unsigned random_below(uint64_t *state, unsigned limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (unsigned)((*state >> 32) * limit >> 32);
}

static void shuffle_order(struct block *block)
{
    uint64_t state = block->random;
    for (unsigned left = block->size; left > 1; left--) {
        unsigned pick = random_below(&state, left);
        uint16_t picked = block->order[pick];
        block->order[pick] = block->order[left - 1];
        block->order[left - 1] = picked;
    }
    block->random = state;
}

static void release_barrier(struct block *block)
{
    for (unsigned i = 0; i < block->size; i++)
        if (block->threads[i].state == THREAD_AT_BARRIER)
            block->threads[i].state = THREAD_READY;
    block->barrier.count = 0;
    if (settings.order == ORDER_SHUFFLED)
        shuffle_order(block);
}

/* The first place in the order whose thread can run. Some thread must be live. */
static unsigned first_turn(struct block *block)
{
    if (block->barrier.count == block->live)
        release_barrier(block);
    for (unsigned turn = 0; turn < block->size; turn++)
        if (block->threads[block->order[turn]].state == THREAD_READY)
            return turn;
    const struct meeting *stuck = block->shuffles;
    while (stuck->count == 0)
        stuck++;
    block_fault(FAILURE_LAUNCH_FAILED, "only %u threads of a warp reach the shuffle at %s",
                stuck->count, stuck->site);
}

static inline void give_way(struct block *block, struct gpu_thread *self)
{
    unsigned turn = block->turn + 1;
    if (turn == block->size || block->threads[block->order[turn]].state != THREAD_READY)
        turn = first_turn(block);
    block->turn = turn;
    threadIdx.x = block->order[turn];
    struct gpu_thread *next = &block->threads[threadIdx.x];
    if (next != self)
        fiber_switch(&self->fiber, &next->fiber);
}

static inline void join(struct meeting *meeting, const char *kind, const char *site)
{
    if (meeting->count++ == 0)
        meeting->site = site;
    else if (meeting->site != site && strcmp(meeting->site, site) != 0)
        block_fault(FAILURE_LAUNCH_FAILED, "divergent %s: it is at %s, and others are at %s", kind,
                    site, meeting->site);
}

void device_barrier(const char *site)
{
    struct block *block = running_block;
    struct gpu_thread *self = &block->threads[threadIdx.x];
    join(&block->barrier, "barrier", site);
    self->state = THREAD_AT_BARRIER;
    give_way(block, self);
}

uint64_t device_shuffle(const char *site, unsigned mask, uint64_t value, unsigned lane)
{
    struct block *block = running_block;
    struct gpu_thread *self = &block->threads[threadIdx.x], *warp = self - threadIdx.x % WARP_SIZE;
    struct meeting *meeting = &block->shuffles[threadIdx.x / WARP_SIZE];
    if (mask != FULL_MASK)
        block_fault(FAILURE_LAUNCH_FAILED, "the shuffle at %s has a partial mask", site);
    join(meeting, "shuffle", site);
    self->offered = value;
    self->source_lane = lane;
    self->state = THREAD_AT_SHUFFLE;
    if (meeting->count == WARP_SIZE) {
        meeting->count = 0;
        for (unsigned i = 0; i < WARP_SIZE; i++) {
            warp[i].received = warp[warp[i].source_lane].offered;
            warp[i].state = THREAD_READY;
        }
        /* Going back lets this warp run on, ahead of the others. */
        block->turn = block->size - 1;
    }
    give_way(block, self);
    return self->received;
}

/* A fiber is the same thread of each block of a launch. */
static void thread_main(void)
{
    struct block *block = running_block;
    struct gpu_thread *self = &block->threads[threadIdx.x];
    fiber_arrive(&self->fiber);
    for (;;) {
        block->kernel->run(block->parameter);
        if (self->copy_count > 0)
            block_fault(FAILURE_LAUNCH_FAILED, "it ends without waiting for its copies");
        self->state = THREAD_DONE;
        if (--block->live == 0)
            fiber_switch(&self->fiber, &block->host);
        else
            give_way(block, self);
    }
}

void block_prepare(struct block *block, const struct kernel *kernel, const void *parameter,
                   unsigned size, unsigned shared_bytes)
{
    block->kernel = kernel;
    block->parameter = parameter;
    block->size = size;
    if (!block->shared.pages)
        block->shared = fence_create(MAX_SHARED_BYTES, SHARED_ALIGNMENT);
    fence_resize(&block->shared, shared_bytes, SHARED_ALIGNMENT);
    for (unsigned i = 0; i < size; i++) {
        struct fiber *fiber = &block->threads[i].fiber;
        if (!fiber->bottom)
            fiber_create(fiber, i);
        fiber_restart(fiber, thread_main);
        block->order[i] = settings.order == ORDER_REVERSED ? size - 1 - i : i;
    }
}

driver_result block_run(struct block *block, unsigned index)
{
    memset(block->shared.start, settings.poison, block->shared.size);
    for (unsigned i = 0; i < block->size; i++)
        block->threads[i].state = THREAD_READY;
    if (settings.order == ORDER_SHUFFLED)
        shuffle_order(block);
    block->live = block->size;
    block->turn = 0;

    running_block = block;
    device_shared = (unsigned char(*)[])block->shared.start;
    blockDim.x = block->size;
    blockIdx.x = index;
    threadIdx.x = block->order[0];
    fiber_switch(&block->host, &block->threads[threadIdx.x].fiber);
    running_block = NULL;

    if (!block->fault && !fence_is_intact(&block->shared))
        block->fault = journal_complain(
            FAILURE_ILLEGAL_ADDRESS, "%s, block %u: a write outside its %zu bytes of shared memory",
            block->kernel->name, index, block->shared.size);
    return block->fault;
}
