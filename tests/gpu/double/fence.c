/* Mapping, poisoning and guarding memory. */
#include "fence.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "journal.h"
#include "sanitizer.h"
#include "settings.h"

enum {
    GUARD_SIZE = 1 << 20, /* wide, so that an index that is off by many rows still lands in it */
    TILE_SIZE = 512 << 10,
    CHECKED_MARGIN = 256
};

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void *map(void *place, size_t size, int access, int file)
{
    int flags = MAP_PRIVATE | MAP_NORESERVE | (place ? MAP_FIXED : 0);
    void *pages = mmap(place, size, access, flags | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    if (pages == MAP_FAILED)
        journal_give_up("the host cannot map %zu bytes", size);
    return pages;
}

/* A file of poison. Copy-on-write views of it cost nothing until they are touched. Fences that
 * are this large are made under the driver's lock. */
static int poison_tile(void)
{
    static int file = -1;
    if (file >= 0)
        return file;
    unsigned char piece[16 << 10];
    memset(piece, settings.poison, sizeof piece);
    file = memfd_create("gpu-double-poison", MFD_CLOEXEC);
    for (size_t done = 0; done < TILE_SIZE; done += sizeof piece)
        if (write(file, piece, sizeof piece) != (ssize_t)sizeof piece)
            journal_give_up("the host cannot make a file in memory");
    return file;
}

static bool may_write_tile(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= TILE_SIZE;
}

static void map_poison(unsigned char *pages, size_t size)
{
    if (size < TILE_SIZE || !may_write_tile()) {
        memset(map(pages, size, PROT_READ | PROT_WRITE, -1), settings.poison, size);
        return;
    }
    for (size_t done = 0; done < size; done += TILE_SIZE) {
        size_t part = size - done < TILE_SIZE ? size - done : TILE_SIZE;
        map(pages + done, part, PROT_READ | PROT_WRITE, poison_tile());
    }
}

static size_t front_margin(const struct fence *fence)
{
    return (size_t)(fence->start - fence->pages);
}

static size_t back_margin(const struct fence *fence)
{
    return fence->pages_size - front_margin(fence) - fence->size;
}

static size_t checked_front_margin(const struct fence *fence)
{
    return front_margin(fence) < CHECKED_MARGIN ? front_margin(fence) : CHECKED_MARGIN;
}

static void place(struct fence *fence, size_t size, size_t alignment)
{
    fence->start = fence->pages + fence->pages_size - round_up(size, alignment);
    fence->size = size;
    memset(fence->start - checked_front_margin(fence), settings.poison,
           checked_front_margin(fence));
    memset(fence->start + size, settings.poison, back_margin(fence));
    ASAN_POISON_MEMORY_REGION(fence->pages, front_margin(fence));
    ASAN_POISON_MEMORY_REGION(fence->start + size, back_margin(fence));
}

struct fence fence_create(size_t size, size_t alignment)
{
    struct fence fence = {.pages_size = round_up(size, (size_t)getpagesize())};
    unsigned char *reserved = map(NULL, GUARD_SIZE + fence.pages_size + GUARD_SIZE, PROT_NONE, -1);
    fence.pages = reserved + GUARD_SIZE;
    map_poison(fence.pages, fence.pages_size);
    place(&fence, size, alignment);
    return fence;
}

void fence_destroy(const struct fence *fence)
{
    map(fence->pages, fence->pages_size, PROT_NONE, -1);
}

void fence_resize(struct fence *fence, size_t size, size_t alignment)
{
    ASAN_UNPOISON_MEMORY_REGION(fence->pages, fence->pages_size);
    place(fence, size, alignment);
}

void fence_set_accessible(const struct fence *fence, bool accessible)
{
    if (mprotect(fence->pages, fence->pages_size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE))
        journal_give_up("the host cannot protect %zu bytes", fence->pages_size);
}

static bool is_poison(const unsigned char *bytes, size_t size)
{
    return size == 0 || (*bytes == settings.poison && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool fence_is_intact(const struct fence *fence)
{
    size_t front = checked_front_margin(fence);
    return SANITIZED || (is_poison(fence->start - front, front) &&
                         is_poison(fence->start + fence->size, back_margin(fence)));
}

bool fence_holds(const struct fence *fence, const void *start, size_t size)
{
    uintptr_t offset = (uintptr_t)start - (uintptr_t)fence->start;
    return offset <= fence->size && size <= fence->size - offset;
}
