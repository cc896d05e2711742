/* A share of the open-file limit. Some files keep their descriptor; the rest are opened again for
 * each use, a few at a time, so the limit bounds neither the files nor the threads. */
#ifndef TENSQ_IO_DESCRIPTORS_H
#define TENSQ_IO_DESCRIPTORS_H

#include <semaphore.h>
#include <stdbool.h>

enum { DESCRIPTOR_NONE = -1 };

struct descriptors {
    long to_keep;
    sem_t to_borrow;
};

void descriptors_init(struct descriptors *share);

/* Whether one more file may stay open. If so, it counts until descriptors_release. These two are
 * for one thread at a time. */
bool descriptors_keep(struct descriptors *share);
void descriptors_release(struct descriptors *share);

/* As open(2), but waits for its turn. Any thread may call it, holding no other borrowed one. */
int descriptors_borrow(struct descriptors *share, const char *path, int flags);

/* As close(2), for a borrowed descriptor. */
int descriptors_return(struct descriptors *share, int fd);

/* N if the path is /dev/fd/N or another name for it, such as /dev/stdout. Or DESCRIPTOR_NONE. */
int descriptors_named_by(const char *path);

#endif
