/* Counted allocation. Each block is preceded by a header that remembers its size. */
#include "base/budget.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HEADER_SIZE = BUDGET_ALIGNMENT,
    MEBIBYTE = 1 << 20,
    SPARE_SIZE_MIN = 64 << 10,
    SPARE_SLACK = 4,         /* a spare block may be larger than what is asked by this fraction */
    IDLE_SIZE_MAX = 64 << 20 /* of spare blocks, beside a new one that none of them would do for */
};

static size_t *header_of(void *block)
{
    return (size_t *)((char *)block - HEADER_SIZE);
}

static void release(struct budget *budget, void *block)
{
    size_t *header = header_of(block);
    budget_refund(budget, *header);
    if (*header >= BUDGET_MAPPED_SIZE)
        munmap(header, *header + HEADER_SIZE);
    else
        free(header);
}

/* The lock is held. */
static void *remove_spare(struct spares *spares, int index)
{
    void *block = spares->blocks[index];
    memmove(&spares->blocks[index], &spares->blocks[index + 1],
            (size_t)(--spares->count - index) * sizeof block);
    spares->size -= *header_of(block);
    return block;
}

void budget_trim(struct budget *budget, size_t size)
{
    struct spares *spares = budget->spares;
    if (!spares || spares->size <= size)
        return;
    pthread_mutex_lock(&spares->lock);
    while (spares->size > size)
        release(budget, remove_spare(spares, 0));
    pthread_mutex_unlock(&spares->lock);
}

/* The newest within the sizes is the likeliest to be in the cache. NULL if there is none. */
static void *take_spare(struct spares *spares, size_t least, size_t slack)
{
    void *block = NULL;
    pthread_mutex_lock(&spares->lock);
    for (int i = spares->count; !block && i-- > 0;) {
        size_t room = *header_of(spares->blocks[i]);
        if (room >= least && room - least <= slack)
            block = remove_spare(spares, i);
    }
    pthread_mutex_unlock(&spares->lock);
    return block;
}

bool budget_charge(struct budget *budget, size_t size, struct error *err)
{
    if (size > budget->limit - atomic_load(&budget->used))
        budget_trim(budget, 0);
    size_t used = atomic_load(&budget->used);
    do {
        if (size > budget->limit - used || size > PTRDIFF_MAX) {
            error_set(err, "out of memory: %zu bytes more would pass the budget of %.6g MiB", size,
                      (double)budget->limit / MEBIBYTE);
            return error_hint(err, "the budget is the memory available, or $TENSQ_MEMORY if set");
        }
    } while (!atomic_compare_exchange_weak(&budget->used, &used, used + size));
    return true;
}

void budget_refund(struct budget *budget, size_t size)
{
    atomic_fetch_sub(&budget->used, size);
}

static void *finish(struct budget *budget, size_t *header, size_t size, size_t charged,
                    struct error *err)
{
    if (!header || header == MAP_FAILED) {
        budget_refund(budget, charged);
        error_set(err, "out of memory: the system refused %zu bytes", size);
        return NULL;
    }
    if (size >= BUDGET_MAPPED_SIZE)
        madvise(header, size + HEADER_SIZE, MADV_HUGEPAGE);
    *header = size;
    return (char *)header + HEADER_SIZE;
}

void *budget_alloc_fresh(struct budget *budget, size_t size, struct error *err)
{
    if (size >= SPARE_SIZE_MIN)
        budget_trim(budget, IDLE_SIZE_MAX);
    if (!budget_charge(budget, size, err))
        return NULL;
    void *header = NULL;
    if (size >= BUDGET_MAPPED_SIZE)
        header = mmap(NULL, size + HEADER_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                      -1, 0);
    else if (posix_memalign(&header, BUDGET_ALIGNMENT, size + HEADER_SIZE) != 0)
        header = NULL;
    return finish(budget, header, size, size, err);
}

/* Where sizes rise step by step, a block that has been outgrown would never be used again. So it
 * grows if it is mapped, and otherwise goes back to the C library. */
void *budget_alloc(struct budget *budget, size_t size, struct error *err)
{
    if (!budget->spares || size < SPARE_SIZE_MIN)
        return budget_alloc_fresh(budget, size, err);
    void *block = take_spare(budget->spares, size, size / SPARE_SLACK);
    if (block)
        return block;
    void *outgrown = take_spare(budget->spares, size - size / SPARE_SLACK, size / SPARE_SLACK);
    if (outgrown && *header_of(outgrown) >= BUDGET_MAPPED_SIZE)
        block = budget_resize(budget, outgrown, size, &(struct error){0});
    if (outgrown && !block)
        release(budget, outgrown);
    return block ? block : budget_alloc_fresh(budget, size, err);
}

void *budget_resize(struct budget *budget, void *block, size_t size, struct error *err)
{
    size_t old_size = block ? *header_of(block) : 0;
    if (old_size >= BUDGET_MAPPED_SIZE && size >= old_size) {
        if (!budget_charge(budget, size - old_size, err))
            return NULL;
        void *header =
            mremap(header_of(block), old_size + HEADER_SIZE, size + HEADER_SIZE, MREMAP_MAYMOVE);
        return finish(budget, header, size, size - old_size, err);
    }
    void *moved = budget_alloc(budget, size, err);
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
        budget_free(budget, block);
    }
    return moved;
}

void budget_free(struct budget *budget, void *block)
{
    if (!block)
        return;
    struct spares *spares = budget->spares;
    if (!spares || *header_of(block) < SPARE_SIZE_MIN) {
        release(budget, block);
        return;
    }
    pthread_mutex_lock(&spares->lock);
    if (spares->count == BUDGET_SPARES_MAX)
        release(budget, remove_spare(spares, 0));
    spares->blocks[spares->count++] = block;
    spares->size += *header_of(block);
    pthread_mutex_unlock(&spares->lock);
}

size_t budget_left(const struct budget *budget)
{
    return budget->limit - atomic_load(&budget->used) + (budget->spares ? budget->spares->size : 0);
}
