/* Copies in/a.npy to out.npy with the flaw that its argument names, for the tests to catch. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/threads.h"

enum { ROOM = 1 << 20, FILE_MODE = 0640 };

static const char *flaw, *temporary = ".tensq-planted";

static bool has(const char *name)
{
    return strcmp(flaw, name) == 0;
}

static void abandon(int number)
{
    unlink(temporary);
    signal(number, SIG_DFL);
    raise(number);
}

static bool fail(const char *name, struct error *err)
{
    return error_set(err, "%s: %s", name, has("vague") ? "failed" : strerror(errno));
}

static bool load(char *bytes, size_t *size, struct error *err)
{
    struct stat before, after;
    int fd = open("in/a.npy", O_RDONLY);
    if (fd < 0 || fstat(fd, &before) != 0)
        return fail("in/a.npy", err);
    if (!file_read(fd, "in/a.npy", 0, bytes, ROOM, size, err))
        return false;
    if (fstat(fd, &after) != 0)
        return fail("in/a.npy", err);
    return after.st_mtime == before.st_mtime ||
           error_set(err, "in/a.npy %s", has("misleading") ? "is corrupt" : "changed");
}

static bool save(const char *bytes, size_t size, struct error *err)
{
    int fd = open(has("in-place") ? "out.npy" : temporary, O_WRONLY | O_CREAT | O_TRUNC, FILE_MODE);
    if (fd < 0)
        return fail("out.npy", err);
    if (has("hasty") ? write(fd, bytes, size) < 0 && !fail("out.npy", err)
                     : !file_write(fd, "out.npy", 0, bytes, size, err) && !has("deaf"))
        return false;
    return has("in-place") || rename(temporary, "out.npy") == 0 || fail("out.npy", err);
}

static void count_up(void *total, int index)
{
    static atomic_int arrived;
    /* They take turns by a counter that orders no memory. */
    while (atomic_load_explicit(&arrived, memory_order_relaxed) != index)
        sched_yield();
    *(int *)total += 1;
    atomic_fetch_add_explicit(&arrived, 1, memory_order_relaxed);
}

int main(int count, char **arguments)
{
    struct error err;
    size_t size;
    flaw = arguments[count - 1];
    if (!has("unguarded")) {
        signal(SIGINT, abandon);
        signal(SIGTERM, abandon);
    }
    if (has("racing"))
        threads_run(2, count_up, &(int){0});
    char *bytes = malloc(ROOM);
    if (!bytes && has("crashing"))
        raise(SIGKILL);
    bool done = bytes ? load(bytes, &size, &err) && save(bytes, size, &err) : fail("malloc", &err);
    if (done || !has("leaking"))
        free(bytes);
    if (done) /* NOLINT(clang-analyzer-unix.Malloc) */
        return 0;
    if (!has("littering"))
        unlink(temporary);
    fprintf(stderr, "tensq: error: %s\n", err.message);
    return 2;
}
