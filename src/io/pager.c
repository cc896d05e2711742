/* Mapping files, and sweeping their pages out of the process. */
#include "io/pager.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scratch_file.h"

enum {
    SWEEP_PERIOD_NS = 4000000,
    NS_PER_SECOND = 1000000000,
    SWEEPER_STACK_SIZE = 256 << 10,
    /* Text is left mapped if it is smaller than this, and than this fraction of the budget. */
    KEPT_SIZE_MAX = 256 << 20,
    KEPT_SHARE = 4
};

struct paged_block {
    char *bytes;
    size_t size, swept_size;
    size_t charged; /* for a scratch file that itself lies in memory */
    struct paged_block *next;
};

/* A page that is let go keeps its contents, and comes back when it is next touched. */
static void *sweep(void *argument)
{
    struct pager *pager = argument;
    pthread_mutex_lock(&pager->lock);
    while (pager->is_sweeping) {
        for (const struct paged_block *block = pager->blocks; block; block = block->next)
            madvise(block->bytes, block->swept_size, MADV_DONTNEED);
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_nsec += SWEEP_PERIOD_NS;
        due.tv_sec += due.tv_nsec / NS_PER_SECOND;
        due.tv_nsec %= NS_PER_SECOND;
        pthread_cond_timedwait(&pager->closing, &pager->lock, &due);
    }
    pthread_mutex_unlock(&pager->lock);
    return NULL;
}

/* Without the thread all still works, as the system takes back what it needs. */
static void start_sweeper(struct pager *pager)
{
    sigset_t all, before;
    pthread_attr_t attributes;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SWEEPER_STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pager->is_sweeping = pthread_create(&pager->sweeper, &attributes, sweep, pager) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void release(void *object)
{
    struct pager *pager = object;
    pthread_mutex_lock(&pager->lock);
    bool was_sweeping = pager->is_sweeping;
    pager->is_sweeping = false;
    pthread_cond_signal(&pager->closing);
    pthread_mutex_unlock(&pager->lock);
    if (was_sweeping)
        pthread_join(pager->sweeper, NULL);
    while (pager->blocks)
        pager_free(pager, pager->blocks->bytes);
}

bool pager_init(struct pager *pager, struct arena *arena, struct error *err)
{
    *pager = (struct pager){arena->budget, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return arena_defer(arena, release, pager, err);
}

bool pager_is_needed(const struct pager *pager, size_t size)
{
    return size >= PAGER_SIZE_MIN && size + pager->budget->limit / 2 > budget_left(pager->budget);
}

/* On failure the mapping is undone. */
static char *adopt(struct pager *pager, struct paged_block model, struct error *err)
{
    struct paged_block *block = budget_alloc(pager->budget, sizeof *block, err);
    if (!block) {
        munmap(model.bytes, model.size);
        return NULL;
    }
    pthread_mutex_lock(&pager->lock);
    *block = model;
    block->next = pager->blocks;
    pager->blocks = block;
    if (model.swept_size > 0 && !pager->is_sweeping)
        start_sweeper(pager);
    pthread_mutex_unlock(&pager->lock);
    return model.bytes;
}

static char *fail_map(const char *name, struct error *err)
{
    error_set(err, "%s: cannot be mapped into memory: %s", name, strerror(errno));
    return NULL;
}

/* The disk's room is taken first, because a write to a mapping cannot report that it is full. */
static char *map_scratch(struct pager *pager, struct scratch_file *file, size_t size,
                         struct error *err)
{
    int problem = posix_fallocate(file->fd, 0, (off_t)size);
    if (problem != 0) {
        error_set(err, "%s: cannot write: %s", SCRATCH_FILE_NAME, strerror(problem));
        error_hint(err, "values past the budget go there; set TMPDIR to a folder with more room");
        return NULL;
    }
    char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, 0);
    if (bytes == MAP_FAILED)
        return fail_map(SCRATCH_FILE_NAME, err);
    size_t charged = file->budget ? file->charged : 0;
    if ((bytes = adopt(pager, (struct paged_block){bytes, size, size, charged}, err)))
        file->charged = 0;
    return bytes;
}

void *pager_alloc(struct pager *pager, size_t size, struct error *err)
{
    struct scratch_file file = {0};
    char *bytes =
        scratch_file_open(&file, pager->budget, err) && scratch_file_grow(&file, size, err)
            ? map_scratch(pager, &file, size, err)
            : NULL;
    scratch_file_close(&file);
    return bytes;
}

/* The file's whole pages are laid over fresh memory, and the rest is copied into that. */
char *pager_map(struct pager *pager, int fd, const char *name, size_t size, size_t padding,
                struct error *err)
{
    size_t whole = size - size % (size_t)sysconf(_SC_PAGESIZE), got;
    bool is_kept = size < KEPT_SIZE_MAX && size < pager->budget->limit / KEPT_SHARE;
    char *bytes = mmap(NULL, size + padding, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return fail_map(name, err);
    if (mmap(bytes, whole, PROT_READ, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED ||
        mprotect(bytes + whole, size + padding - whole, PROT_READ | PROT_WRITE) != 0)
        fail_map(name, err);
    else if (file_read(fd, name, (int64_t)whole, bytes + whole, size - whole, &got, err) &&
             (got == size - whole || error_set(err, "%s: was cut short", name)))
        return adopt(pager, (struct paged_block){bytes, size + padding, is_kept ? 0 : whole}, err);
    munmap(bytes, size + padding);
    return NULL;
}

void pager_free(struct pager *pager, void *bytes)
{
    pthread_mutex_lock(&pager->lock);
    struct paged_block **link = &pager->blocks;
    while ((*link)->bytes != bytes)
        link = &(*link)->next;
    struct paged_block *block = *link;
    *link = block->next;
    pthread_mutex_unlock(&pager->lock);
    munmap(block->bytes, block->size);
    budget_refund(pager->budget, block->charged);
    budget_free(pager->budget, block);
}
