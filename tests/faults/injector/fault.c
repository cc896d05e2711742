/* Counting calls, and striking the chosen ones. Nothing here may allocate or be counted itself. */
#include "fault.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* As an integer it is out of any range, and as a mask it is true. */
enum { SCRIBBLED_BYTE = 0x7f, WORD_SIZE = 64 };

static struct {
    enum effect effect;
    long first, step;
    char kinds[WORD_SIZE];
    int journal;
} fault;

static atomic_long calls;
static _Thread_local bool is_striking;

bool fault_arm(const char *request, int journal)
{
    static const char *const names[EFFECT_COUNT] = {"none",   "fail",    "eintr",    "short",
                                                    "sigint", "sigterm", "truncate", "scribble"};
    char name[WORD_SIZE];
    fault.journal = journal;
    if (sscanf(request, "%63s %ld %ld %63s", name, &fault.first, &fault.step, fault.kinds) != 4)
        return false;
    for (fault.effect = 0; fault.effect < EFFECT_COUNT; fault.effect++)
        if (strcmp(name, names[fault.effect]) == 0)
            return true;
    return false;
}

void fault_disarm(void)
{
    fault.kinds[0] = '\0';
}

enum effect fault_meet(const char *kind, const char *call)
{
    if (!fault.kinds[0] || is_striking || !strstr(fault.kinds, kind))
        return EFFECT_NONE;
    long since = calls++ - fault.first;
    if (since < 0 || (fault.step ? since % fault.step : since) != 0)
        return EFFECT_NONE;
    char entry[WORD_SIZE];
    is_striking = true;
    if (write(fault.journal, entry, (size_t)snprintf(entry, sizeof entry, "%s ", call)) < 0)
        abort();
    is_striking = false;
    return fault.effect;
}

bool fault_fails(enum effect effect, int cause)
{
    if (effect != EFFECT_FAIL && effect != EFFECT_EINTR)
        return false;
    errno = effect == EFFECT_FAIL ? cause : EINTR;
    return true;
}

/* Leaves alone what is not in the folder of inputs: pipes, scratch files and outputs. */
static void damage(int fd, enum effect effect)
{
    char link[WORD_SIZE], path[PATH_MAX] = "", bytes[BUFSIZ];
    struct stat status;
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, path, sizeof path - 1) < 0 || !strstr(path, "/rig/in/"))
        return;
    int file = open(path, O_WRONLY);
    if (fstat(file, &status) != 0 || ftruncate(file, status.st_size / 2) != 0)
        abort();
    memset(bytes, SCRIBBLED_BYTE, sizeof bytes);
    for (off_t at = status.st_size / 2; effect == EFFECT_SCRIBBLE && at < status.st_size;) {
        off_t left = status.st_size - at;
        ssize_t written = pwrite(file, bytes, left < BUFSIZ ? (size_t)left : BUFSIZ, at);
        if (written < 0)
            abort();
        at += written;
    }
    close(file);
}

void fault_follow(enum effect effect, int fd)
{
    int saved = errno;
    is_striking = true;
    if (effect == EFFECT_TRUNCATE || effect == EFFECT_SCRIBBLE)
        damage(fd, effect);
    is_striking = false;
    if (effect == EFFECT_SIGINT || effect == EFFECT_SIGTERM)
        kill(getpid(), effect == EFFECT_SIGINT ? SIGINT : SIGTERM);
    errno = saved;
}
