/* A thread's asynchronous copies from global to shared memory. On a GPU one may land at any time
 * until it is awaited, so here its target holds poison for just that long. */
#include <stdlib.h>
#include <string.h>

#include "block.h"
#include "journal.h"
#include "settings.h"

enum { FIRST_CAPACITY = 8 };

static struct gpu_thread *running_thread(void)
{
    return &running_block->threads[threadIdx.x];
}

static void make_room(struct gpu_thread *thread)
{
    thread->copy_capacity = thread->copy_capacity ? 2 * thread->copy_capacity : FIRST_CAPACITY;
    struct pending_copy *copies = journal_allocate(thread->copy_capacity * sizeof *copies);
    if (thread->copies)
        memcpy(copies, thread->copies, thread->copy_count * sizeof *copies);
    free(thread->copies);
    thread->copies = copies;
}

void device_start_copy(void *shared, const void *global, size_t size)
{
    if (size != 4 && size != 8 && size != 16)
        block_fault(FAILURE_LAUNCH_FAILED, "an asynchronous copy of %zu bytes", size);
    if (((uintptr_t)shared | (uintptr_t)global) & (size - 1))
        block_fault(FAILURE_MISALIGNED_ADDRESS, "a misaligned copy of %zu bytes from %p to %p",
                    size, global, shared);
    if (!fence_holds(&running_block->shared, shared, size) ||
        fence_holds(&running_block->shared, global, size))
        block_fault(FAILURE_ILLEGAL_ADDRESS, "a copy that is not from global to shared memory");
    struct gpu_thread *thread = running_thread();
    if (thread->copy_count == thread->copy_capacity)
        make_room(thread);
    thread->copies[thread->copy_count++] =
        (struct pending_copy){shared, global, (unsigned)size, thread->batch};
    memset(shared, settings.poison, size);
}

void device_commit_copies(void)
{
    running_thread()->batch++;
}

void device_await_copies(size_t left)
{
    struct gpu_thread *thread = running_thread();
    unsigned kept = 0;
    for (unsigned i = 0; i < thread->copy_count; i++) {
        struct pending_copy copy = thread->copies[i];
        if (thread->batch - copy.batch > left)
            memcpy(copy.to, copy.from, copy.size);
        else
            thread->copies[kept++] = copy;
    }
    thread->copy_count = kept;
}
