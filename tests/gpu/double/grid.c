/* The order of blocks, and turning a kernel's bad address into a fault of the device. */
#include "grid.h"

#include <pthread.h>
#include <signal.h>

#include "block.h"
#include "journal.h"
#include "settings.h"

/* Larger than any grid, so stepping by it visits each block once. */
#define SHUFFLING_PRIME UINT64_C(2654435761)

/* Stacks are slow to map, so they are kept for the next launch. */
static struct processor {
    struct processor *next;
    bool busy;
    struct block block;
} * processors;
static pthread_mutex_t processors_lock = PTHREAD_MUTEX_INITIALIZER;

static struct sigaction host_action;

static void on_bad_address(int number, siginfo_t *details, void *machine)
{
    (void)machine;
    if (running_block)
        block_fault(FAILURE_ILLEGAL_ADDRESS, "an access to %p, outside every allocation",
                    details->si_addr);
    /* The host's own access runs again, and meets what it would have met without the double. */
    sigaction(number, &host_action, NULL);
}

static struct processor *take_processor(void)
{
    pthread_mutex_lock(&processors_lock);
    if (!processors) {
        /* The handler may never return, so the signal must not stay blocked. */
        struct sigaction action = {.sa_sigaction = on_bad_address,
                                   .sa_flags = SA_SIGINFO | SA_NODEFER};
        sigaction(SIGSEGV, &action, &host_action);
    }
    struct processor *processor = processors;
    while (processor && processor->busy)
        processor = processor->next;
    if (!processor) {
        processor = journal_allocate(sizeof *processor);
        processor->next = processors;
        processors = processor;
    }
    processor->busy = true;
    pthread_mutex_unlock(&processors_lock);
    return processor;
}

static unsigned block_at(unsigned turn, unsigned blocks)
{
    if (settings.order == ORDER_SHUFFLED)
        return (unsigned)((turn + UINT64_C(1) + blocks / 2) * SHUFFLING_PRIME % blocks);
    return settings.order == ORDER_REVERSED ? blocks - 1 - turn : turn;
}

driver_result grid_run(const struct grid *grid)
{
    struct processor *processor = take_processor();
    block_prepare(&processor->block, grid->kernel, grid->parameter, grid->threads,
                  grid->shared_bytes);
    for (unsigned turn = 0; turn < grid->blocks; turn++) {
        driver_result fault = block_run(&processor->block, block_at(turn, grid->blocks));
        if (fault)
            return fault; /* its threads stopped halfway, so the processor stays taken */
    }
    pthread_mutex_lock(&processors_lock);
    processor->busy = false;
    pthread_mutex_unlock(&processors_lock);
    return DRIVER_SUCCESS;
}
