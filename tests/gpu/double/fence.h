/* Poisoned memory of an exact size, between pages that fault.
 *
 * Alignment leaves a margin on each side. Under AddressSanitizer any access to it is an error;
 * otherwise a write there is found afterwards, and a read gives poison. */
#ifndef TENSQ_DOUBLE_FENCE_H
#define TENSQ_DOUBLE_FENCE_H

#include <stdbool.h>
#include <stddef.h>

struct fence {
    unsigned char *pages, *start;
    size_t pages_size, size;
};

/* The start is a multiple of `alignment`, which is at most a page. */
struct fence fence_create(size_t size, size_t alignment);

/* The addresses are never used again, so a stale pointer faults. */
void fence_destroy(const struct fence *fence);

/* Gives the fence another size, which its pages must have room for, and fresh margins. */
void fence_resize(struct fence *fence, size_t size, size_t alignment);

void fence_set_accessible(const struct fence *fence, bool accessible);

/* Whether nothing wrote just before the start or after the end. The fence must be accessible. */
bool fence_is_intact(const struct fence *fence);

bool fence_holds(const struct fence *fence, const void *start, size_t size);

#endif
