/* The bytes of one input, from memory, a file or a pipe. */
#include "io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sizes.h"
#include "io/medium.h"
#include "io/pipe.h"
#include "io/watch.h"

enum {
    SMALL_FILE_SIZE = 8 << 10, /* read whole and closed: that is cheaper than a descriptor */
    SHORT_READ_SIZE = 2 << 10, /* less is copied from the mapping, if there is one */
    MAPPED_TEXT_SIZE = 1 << 20,
    LENT_FILE_SIZE = 16 << 20,
    LENDING_THREADS_MAX = 4,
    HELD_TEXT_SHARE = 4 /* a pipe's text stays in memory up to this fraction of what is left */
};

enum { LENDING_UNTRIED, LENDING_NOT, LENDING };

static int inherited_descriptor(const char *path)
{
    return strcmp(path, "-") == 0 ? STDIN_FILENO : descriptors_named_by(path);
}

static bool fail_open(const char *name, struct error *err)
{
    return error_set(err, "%s: cannot open: %s", name, strerror(errno));
}

static void close_descriptor(struct input *input)
{
    if (!input->owns_fd)
        return;
    close(input->fd);
    if (input->counts_in_share)
        descriptors_release(input->share);
    input->fd = DESCRIPTOR_NONE;
    input->owns_fd = input->counts_in_share = false;
}

static void release(void *object)
{
    struct input *input = object;
    if (input->mapping)
        munmap(input->mapping, (size_t)(input->start + input->size));
    if (input->lending == LENDING)
        munmap(input->lender.bytes, input->lender.size);
    close_descriptor(input);
    scratch_file_close(&input->copy);
    buffer_free(&input->held);
}

bool input_status(const char *path, const char *name, struct stat *status, struct error *err)
{
    int fd = inherited_descriptor(path);
    if ((fd == DESCRIPTOR_NONE ? stat(path, status) : fstat(fd, status)) != 0)
        return fail_open(name, err);
    return !S_ISDIR(status->st_mode) || error_set(err, "%s: is a folder, not a file", name);
}

static bool open_file(struct input *input, struct error *err)
{
    input->fd = inherited_descriptor(input->request.path);
    if (input->fd == DESCRIPTOR_NONE) {
        input->fd = open(input->request.path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
        if (input->fd < 0)
            return fail_open(input->name, err);
        input->owns_fd = true;
    }
    if (fstat(input->fd, &input->status) != 0)
        return fail_open(input->name, err);
    /* The files of /proc claim to be empty, and must be read to find out. */
    if (!S_ISREG(input->status.st_mode) || input->status.st_size == 0) {
        input->backing = INPUT_PIPE;
        pipe_widen(input);
        return true;
    }
    input->backing = INPUT_FILE;
    input->watched = true;
    input->start = input->owns_fd ? 0 : size_max(0, lseek(input->fd, 0, SEEK_CUR));
    input->size = size_max(0, input->status.st_size - input->start);
    if (input->size <= SMALL_FILE_SIZE)
        return input_load(input, err);
    input->counts_in_share = input->owns_fd && descriptors_keep(input->share);
    if (!input->counts_in_share)
        close_descriptor(input);
    return true;
}

bool input_open(struct input *input, struct error *err)
{
    return arena_defer(input->arena, release, input, err) && open_file(input, err);
}

struct input *input_create_other(struct input *input, const char *path, struct error *err)
{
    struct input model = {.name = path,
                          .request = input->request,
                          .arena = input->arena,
                          .share = input->share,
                          .spill = input->spill,
                          .pager = input->pager,
                          .chunk_cache = input->chunk_cache,
                          .threads = input->threads,
                          .held.budget = input->held.budget,
                          .fd = DESCRIPTOR_NONE,
                          .next = input->next};
    model.request.path = path;
    struct input *other = arena_copy(input->arena, &model, sizeof model, err);
    if (!other || !arena_defer(input->arena, release, other, err))
        return NULL;
    return input->next = other;
}

bool input_open_other(struct input *input, const char *path, struct input **other,
                      struct error *err)
{
    struct stat status;
    if (!input_status(path, path, &status, err))
        return false;
    if (!S_ISREG(status.st_mode))
        return error_set(err, "%s: is not a regular file", path);
    return (*other = input_create_other(input, path, err)) && open_file(*other, err);
}

/* Gives the file's descriptor, opening it again if need be. Pair it with end_use. */
static bool begin_use(struct input *input, int *fd, struct error *err)
{
    *fd = input->fd;
    if (*fd != DESCRIPTOR_NONE)
        return true;
    /* Not blocking, in case a FIFO has taken the name. */
    *fd = descriptors_borrow(input->share, input->request.path, O_RDONLY | O_NONBLOCK);
    if (*fd < 0)
        return errno == ENOENT ? watch_fail(input, err) : fail_open(input->name, err);
    if (watch_check(input, *fd, err))
        return true;
    descriptors_return(input->share, *fd);
    return false;
}

static void end_use(struct input *input, int fd)
{
    if (input->fd == DESCRIPTOR_NONE)
        descriptors_return(input->share, fd);
}

static bool read_file(struct input *input, int64_t offset, void *bytes, size_t size,
                      struct error *err)
{
    int fd;
    size_t got;
    if (!begin_use(input, &fd, err))
        return false;
    bool ok = file_read(fd, input->name, input->start + offset, bytes, size, &got, err);
    end_use(input, fd);
    return ok && (got == size || watch_fail(input, err));
}

bool input_read(struct input *input, int64_t offset, void *bytes, size_t size, struct error *err)
{
    if (size == 0)
        return true;
    if (input->backing == INPUT_PIPE)
        return pipe_read(input, offset, bytes, size, err);
    if (input->backing == INPUT_MEMORY)
        memcpy(bytes, input->held.bytes + offset, size);
    else if (size < SHORT_READ_SIZE && input->mapping)
        memcpy(bytes, (const char *)input->mapping + input->start + offset, size);
    else
        return read_file(input, offset, bytes, size, err);
    return true;
}

bool input_read_some(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                     struct error *err)
{
    return (input->backing == INPUT_PIPE ? pipe_read_some : input_peek)(input, offset, bytes, size,
                                                                        got, err);
}

static bool become_memory(struct input *input, struct error *err)
{
    if (!buffer_reserve(&input->held, INPUT_PADDING, err))
        return false;
    memset(input->held.bytes + input->held.size, 0, INPUT_PADDING);
    input->size = (int64_t)input->held.size;
    input->backing = INPUT_MEMORY;
    close_descriptor(input);
    return true;
}

/* Holds the first `size` bytes of a pipe. One that ends before them becomes memory. */
static bool hold_pipe(struct input *input, size_t size, struct error *err)
{
    return input->backing != INPUT_PIPE ||
           (pipe_hold(input, size, err) && (input->held.size >= size || become_memory(input, err)));
}

bool input_peek(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                struct error *err)
{
    if (!hold_pipe(input, (size_t)offset + size, err))
        return false;
    if (input->backing == INPUT_PIPE) {
        memcpy(bytes, input->held.bytes + offset, size);
        *got = size;
        return true;
    }
    *got = (size_t)size_clamp(input->size - offset, 0, (int64_t)size);
    return input_read(input, offset, bytes, *got, err);
}

bool input_load(struct input *input, struct error *err)
{
    if (input->backing != INPUT_FILE)
        return hold_pipe(input, SIZE_MAX, err);
    if (!buffer_reserve(&input->held, (size_t)input->size + INPUT_PADDING, err) ||
        !read_file(input, 0, input->held.bytes, (size_t)input->size, err))
        return false;
    input->held.size = (size_t)input->size;
    return become_memory(input, err);
}

static bool map_text(struct input *input, struct error *err)
{
    int fd;
    if (!begin_use(input, &fd, err))
        return false;
    char *bytes = pager_map(input->pager, fd, input->name, (size_t)(input->start + input->size),
                            INPUT_PADDING, err);
    end_use(input, fd);
    input->text = bytes ? bytes + input->start : NULL;
    return bytes != NULL;
}

bool input_load_text(struct input *input, struct error *err)
{
    if (input->text)
        return true;
    input->is_text = true;
    if (!input_spool(input, budget_left(input->arena->budget) / HELD_TEXT_SHARE, err))
        return false;
    if (input->backing == INPUT_FILE && input->size >= MAPPED_TEXT_SIZE)
        return map_text(input, err);
    if (!input_load(input, err))
        return false;
    input->text = input->held.bytes;
    return true;
}

void input_unload(struct input *input)
{
    if (input->text && input->backing == INPUT_FILE) {
        pager_free(input->pager, input->text - input->start);
        scratch_file_close(&input->copy);
    }
    input->text = NULL;
    buffer_free(&input->held);
}

bool input_spool(struct input *input, size_t memory_limit, struct error *err)
{
    if (!hold_pipe(input, memory_limit + 1, err))
        return false;
    if (input->backing != INPUT_PIPE)
        return true;
    if (!scratch_file_open(&input->copy, input->arena->budget, err) || !pipe_copy(input, err))
        return false;
    close_descriptor(input);
    buffer_free(&input->held);
    input->backing = INPUT_FILE;
    input->size = input->position;
    input->fd = input->copy.fd;
    return true;
}

static void *map_file(struct input *input)
{
    int fd;
    struct error ignored;
    if (!begin_use(input, &fd, &ignored))
        return NULL;
    void *mapping = mmap(NULL, (size_t)(input->start + input->size), PROT_READ, MAP_SHARED, fd, 0);
    end_use(input, fd);
    return mapping == MAP_FAILED ? NULL : mapping;
}

const char *input_map(struct input *input)
{
    if (input->backing != INPUT_FILE)
        return NULL;
    if (!input->mapping) {
        void *mapping = map_file(input), *none = NULL;
        if (!mapping)
            return NULL;
        if (!atomic_compare_exchange_strong(&input->mapping, &none, mapping))
            munmap(mapping, (size_t)(input->start + input->size));
    }
    return (const char *)input->mapping + input->start;
}

/* A mapping would use up limited addresses. And giving pages back interrupts every other thread. */
static bool may_lend(const struct input *input)
{
    struct rlimit addresses;
    return input->threads <= LENDING_THREADS_MAX && getrlimit(RLIMIT_AS, &addresses) == 0 &&
           addresses.rlim_cur == RLIM_INFINITY;
}

const char *input_lend(struct input *input, int64_t offset, size_t size, struct loan *loan)
{
    if (input->backing != INPUT_FILE || input->size < LENT_FILE_SIZE)
        return NULL;
    int untried = LENDING_UNTRIED;
    if (input->lending == untried &&
        atomic_compare_exchange_strong(&input->lending, &untried, LENDING_NOT) && may_lend(input) &&
        (input->lender.bytes = map_file(input))) {
        input->lender.size = (size_t)(input->start + input->size);
        input->lending = LENDING;
    }
    return input->lending == LENDING && !lender_has_given_up(&input->lender)
               ? loan_take(loan, &input->lender, (size_t)(input->start + offset), size)
               : NULL;
}

const char *input_bytes(struct input *input, struct error *err)
{
    const char *bytes = input->backing == INPUT_MEMORY ? input->held.bytes : input_map(input);
    if (!bytes)
        error_set(err, "%s: cannot be mapped into memory: %s", input->name, strerror(errno));
    return bytes;
}

static bool copy_to_descriptor(struct input *input, int fd, struct error *err)
{
    char bytes[SMALL_FILE_SIZE];
    size_t got = sizeof bytes;
    for (int64_t at = 0; at < input->size; at += (int64_t)got)
        if (!input_peek(input, at, bytes, sizeof bytes, &got, err) ||
            !file_write(fd, input->name, at, bytes, got, err))
            return false;
    return true;
}

bool input_make_alias(struct input *input, struct input_alias *alias, struct error *err)
{
    bool is_whole_file = input->backing == INPUT_FILE && input->start == 0;
    alias->owns_fd = !is_whole_file || input->fd == DESCRIPTOR_NONE;
    alias->fd = !alias->owns_fd ? input->fd
                : is_whole_file ? open(input->request.path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                                : memfd_create("tensq", MFD_CLOEXEC);
    if (alias->fd < 0)
        return fail_open(input->name, err);
    snprintf(alias->path, sizeof alias->path, "/proc/self/fd/%d", alias->fd);
    if (!alias->owns_fd || (is_whole_file ? watch_check(input, alias->fd, err)
                                          : copy_to_descriptor(input, alias->fd, err)))
        return true;
    input_drop_alias(alias);
    return false;
}

void input_drop_alias(struct input_alias *alias)
{
    if (alias->owns_fd)
        close(alias->fd);
}

bool input_verify(struct input *input, struct error *err)
{
    if (input->backing == INPUT_PIPE)
        return pipe_verify(input, err);
    for (struct member *member = input->members; member; member = member->next)
        if (!member->verify(member, err))
            return false;
    return !input->watched || watch_check(input, input->fd, err);
}
