/* A share of the open-file limit. */
#include "io/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"

/* Inputs and outputs have a share each, which leaves over half for pipes and scratch files. */
enum { KEPT_FRACTION = 8, BORROWED_FRACTION = 16, LIMIT_MAX = 1 << 16 };

void descriptors_init(struct descriptors *share)
{
    long limit = sysconf(_SC_OPEN_MAX);
    if (limit < 0 || limit > LIMIT_MAX)
        limit = LIMIT_MAX;
    share->to_keep = limit / KEPT_FRACTION;
    sem_init(&share->to_borrow, 0, (unsigned)size_max(1, limit / BORROWED_FRACTION));
}

bool descriptors_keep(struct descriptors *share)
{
    if (share->to_keep == 0)
        return false;
    share->to_keep--;
    return true;
}

void descriptors_release(struct descriptors *share)
{
    share->to_keep++;
}

int descriptors_borrow(struct descriptors *share, const char *path, int flags)
{
    while (sem_wait(&share->to_borrow) != 0 && errno == EINTR)
        continue;
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0)
        sem_post(&share->to_borrow);
    return fd;
}

int descriptors_return(struct descriptors *share, int fd)
{
    int status = close(fd);
    sem_post(&share->to_borrow);
    return status;
}

int descriptors_named_by(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t fd = 0; fd < COUNT_OF(standard); fd++)
        if (strcmp(path, standard[fd]) == 0)
            return (int)fd;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0 || path[length] < '0' || path[length] > '9')
            continue;
        char *end;
        long fd = strtol(path + length, &end, 10);
        if (*end == '\0' && fd <= INT_MAX)
            return (int)fd;
    }
    return DESCRIPTOR_NONE;
}
