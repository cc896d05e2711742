/* The outputs of a run: where each path leads, and temporaries that take their names at the end. */
#include "io/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/table.h"
#include "io/commit.h"
#include "io/compression/compression.h"
#include "io/output.h"

enum { LINKS_MAX = 40, NEW_FILE_MODE = 0666, PRIVATE_MODE = 0600, PERMISSION_BITS = 07777 };

struct outputs {
    struct arena *arena;
    bool fsync;
    int threads;
    struct descriptors share;
    struct assembly_pool pool;
    struct table places; /* of struct output, by device, inode and base */

    /* A signal handler may walk this list, so an output is complete before it is linked. */
    _Atomic(struct output *) first;
    _Atomic(struct output *) *last;
    atomic_bool committed;
};

void outputs_abandon(struct outputs *outputs)
{
    int saved = errno;
    if (!outputs->committed)
        for (struct output *output = outputs->first; output; output = output->next)
            if (output->temporary)
                unlink(output->temporary);
    errno = saved;
}

static void release(void *object)
{
    struct outputs *outputs = object;
    for (struct output *output = outputs->first; output; output = output->next)
        output_discard(output);
    outputs_abandon(outputs);
}

struct outputs *outputs_create(struct arena *arena, bool fsync, int threads, struct error *err)
{
    struct outputs *outputs = arena_alloc(arena, 1, sizeof *outputs, err);
    if (!outputs)
        return NULL;
    outputs->arena = arena;
    outputs->fsync = fsync;
    outputs->threads = threads;
    outputs->last = &outputs->first;
    descriptors_init(&outputs->share);
    outputs->pool = (struct assembly_pool){PTHREAD_MUTEX_INITIALIZER, arena->budget};
    return arena_defer(arena, release, outputs, err) ? outputs : NULL;
}

/* The length of the part up to and with the last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static char *join(struct arena *arena, const char *folder, size_t length, const char *name,
                  struct error *err)
{
    char *path = arena_alloc(arena, length + strlen(name) + 1, 1, err);
    if (path)
        stpcpy(mempcpy(path, folder, length), name);
    return path;
}

/* Sets `target`. realpath would not do: a link may dangle, or lead to one of our descriptors. */
static bool follow_links(struct output *output, const char *path, struct error *err)
{
    for (int links = 0; links < LINKS_MAX; links++) {
        char link[PATH_MAX];
        bool is_ours = descriptors_named_by(path) != DESCRIPTOR_NONE;
        ssize_t length = is_ours ? -1 : readlink(path, link, sizeof link - 1);
        if (length < 0) {
            output->target = path;
            /* What may be a link must not be replaced as if it were a file. */
            return is_ours || errno == EINVAL || errno == ENOENT || output_fail(output, errno, err);
        }
        link[length] = '\0';
        path = join(output->arena, path, link[0] == '/' ? 0 : folder_length(path), link, err);
        if (!path)
            return false;
    }
    return output_fail(output, ELOOP, err);
}

static bool is_same_place(const void *item, const void *key)
{
    const struct output *a = item, *b = key;
    return a->device == b->device && a->inode == b->inode && strcmp(a->base, b->base) == 0;
}

/* Adds the output to the set. `place` is its folder, or if it is written in place the file. */
static bool enlist(struct outputs *outputs, struct output *output, const struct stat *place,
                   struct error *err)
{
    output->device = place->st_dev;
    output->inode = place->st_ino;
    uint64_t hash = table_hash(output->inode, output->base, strlen(output->base));
    const struct output *other = table_find(&outputs->places, hash, is_same_place, output);
    /* Nothing is lost when two outputs go to a terminal or to /dev/null. */
    if (other && !S_ISCHR(place->st_mode))
        return error_set(err, "two outputs name the same file: %s and %s", other->name,
                         output->name);
    if (!other && !table_add(&outputs->places, outputs->arena, hash, output, err))
        return false;
    *outputs->last = output;
    outputs->last = &output->next;
    return true;
}

static bool use_descriptor(struct outputs *outputs, struct output *output, int fd,
                           struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return output_fail(output, errno, err);
    if ((fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY)
        return output_fail(output, EBADF, err);
    output->fd = fd;
    return enlist(outputs, output, &status, err);
}

static bool open_in_place(struct outputs *outputs, struct output *output, const struct stat *status,
                          struct error *err)
{
    if (!enlist(outputs, output, status, err))
        return false;
    output->fd = open(output->name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    output->owns_fd = output->fd >= 0;
    return output->owns_fd || output_fail(output, errno, err);
}

static bool name_temporary(struct output *output, struct error *err)
{
    uint64_t random;
    if (getentropy(&random, sizeof random) != 0)
        return output_fail(output, errno, err);
    char name[NAME_MAX];
    snprintf(name, sizeof name, ".tensq-%016" PRIx64, random);
    size_t length = folder_length(output->target);
    output->base = output->target + length;
    output->folder = length ? arena_copy(output->arena, output->target, length, err) : ".";
    if (output->folder)
        output->temporary = join(output->arena, output->target, length, name, err);
    return output->temporary != NULL;
}

static bool open_temporary(struct outputs *outputs, struct output *output, struct error *err)
{
    struct stat folder;
    if (!name_temporary(output, err))
        return false;
    if (stat(output->folder, &folder) != 0)
        return error_set(err, "%s: cannot write in the folder %s: %s", output->name, output->folder,
                         strerror(errno));
    if (*output->base == '\0')
        return output_fail(output, ENOENT, err);
    /* Listed first, so that no signal finds a temporary that it does not know of. */
    if (!enlist(outputs, output, &folder, err))
        return false;
    int fd = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                  output->replaces ? PRIVATE_MODE : NEW_FILE_MODE);
    if (fd < 0)
        return error_set(err, "%s: cannot make a file in its folder: %s", output->name,
                         strerror(errno)) ||
               (output->replaces &&
                error_hint(err, "a new file takes the old one's place; or " OUTPUT_IN_PLACE_HINT));
    output->owns_fd = descriptors_keep(&outputs->share);
    if (output->owns_fd)
        output->fd = fd;
    else
        close(fd);
    return true;
}

static bool open_path(struct outputs *outputs, struct output *output, struct error *err)
{
    if (!follow_links(output, output->name, err))
        return false;
    int fd = descriptors_named_by(output->target);
    if (fd != DESCRIPTOR_NONE)
        return use_descriptor(outputs, output, fd, err);
    struct stat status;
    if (stat(output->name, &status) != 0)
        return errno == ENOENT ? open_temporary(outputs, output, err)
                               : output_fail(output, errno, err);
    if (S_ISDIR(status.st_mode))
        return error_set(err, "%s: cannot write: it is a folder", output->name);
    if (!S_ISREG(status.st_mode))
        return open_in_place(outputs, output, &status, err);
    /* A rename would succeed all the same, so the file's own protection is checked here. */
    if (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return error_set(err, "%s: cannot write: the file is read-only", output->name);
    if (faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0)
        return output_fail(output, errno, err);
    output->replaces = true;
    output->mode = status.st_mode & PERMISSION_BITS;
    output->owner = status.st_uid;
    output->group = status.st_gid;
    return open_temporary(outputs, output, err);
}

bool outputs_open(struct outputs *outputs, const char *path, struct output **output,
                  struct error *err)
{
    bool standard = strcmp(path, "-") == 0;
    struct output *opened = arena_alloc(outputs->arena, 1, sizeof *opened, err);
    if (!opened)
        return false;
    opened->name =
        standard ? "standard output" : arena_copy(outputs->arena, path, strlen(path), err);
    opened->arena = outputs->arena;
    opened->share = &outputs->share;
    opened->pool = &outputs->pool;
    opened->fsync = outputs->fsync;
    opened->fd = DESCRIPTOR_NONE;
    opened->pending.budget = outputs->arena->budget;
    opened->base = "";
    opened->threads = outputs->threads;
    const struct compression *compression = compression_by_path(path);
    if (compression && !(opened->compression = compression->load(path, err)))
        return false;
    if (!opened->name || !(standard ? use_descriptor(outputs, opened, STDOUT_FILENO, err)
                                    : open_path(outputs, opened, err)))
        return false;
    *output = opened;
    return true;
}

const char *outputs_temporary(const struct outputs *outputs)
{
    const struct output *first = outputs->first;
    return first ? first->temporary : NULL;
}

bool outputs_commit(struct outputs *outputs, struct error *err)
{
    for (struct output *output = outputs->first; output; output = output->next)
        if (output->temporary && !output->closed)
            return error_set(err, "%s: the output was not written to its end", output->name);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    outputs->committed = commit_all(outputs->first, outputs->fsync, err);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return outputs->committed;
}
