/* Counted allocation. Each block is preceded by a header that remembers its size. */
#include "base/budget.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HEADER_SIZE = BUDGET_ALIGNMENT, MEBIBYTE = 1 << 20 };

static size_t *header_of(void *block)
{
    return (size_t *)((char *)block - HEADER_SIZE);
}

bool budget_charge(struct budget *budget, size_t size, struct error *err)
{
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

void *budget_alloc(struct budget *budget, size_t size, struct error *err)
{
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
    size_t *header = header_of(block);
    budget_refund(budget, *header);
    if (*header >= BUDGET_MAPPED_SIZE)
        munmap(header, *header + HEADER_SIZE);
    else
        free(header);
}

size_t budget_left(const struct budget *budget)
{
    return budget->limit - atomic_load(&budget->used);
}
