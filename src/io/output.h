/* One output as a writer sees it. A writer appends, through a buffer. Unless the output is
 * ordered, it may also skip bytes and write them at their offsets. */
#ifndef TENSQ_IO_OUTPUT_H
#define TENSQ_IO_OUTPUT_H

#include <stdint.h>
#include <sys/stat.h>

#include "io/assembly.h"
#include "io/buffer.h"
#include "io/descriptors.h"
#include "io/outputs.h"

struct output {
    const char *name; /* for messages */
    struct arena *arena;
    struct descriptors *share;
    struct assembly_pool *pool;
    bool fsync;
    int threads;

    const struct compression_calls *compression; /* or NULL */
    struct compressor *compressor;               /* from its first bytes on */

    int fd; /* DESCRIPTOR_NONE if it is closed between writes */
    bool owns_fd, closed;
    struct buffer pending;
    int64_t flushed;
    struct assembly_sector *sectors; /* the whole ones of an allocated file */
    int64_t sector_count;

    /* NULL if the output is written in place. `base` is the last part of `target`. */
    const char *temporary, *target, *folder, *base;

    /* What tells it from other outputs, with `base`: the folder, or if in place the file. */
    dev_t device;
    ino_t inode;

    /* The file that it replaces, whose permissions it takes. */
    bool replaces;
    bool keeps_old; /* under the temporary's name, during the commit */
    mode_t mode;
    uid_t owner;
    gid_t group;

    _Atomic(struct output *) next;
};

static inline bool output_is_in_place(const struct output *output)
{
    return !output->temporary;
}

static inline bool output_is_ordered(const struct output *output)
{
    return output_is_in_place(output) || output->compression;
}

#define OUTPUT_IN_PLACE_HINT "write into it, though not atomically, with --to FORMAT > FILE"

/* Sets the error for an errno, and returns false. */
bool output_fail(const struct output *output, int cause, struct error *err);

/* Appends. One thread at a time. */
bool output_write(struct output *output, const void *bytes, size_t size, struct error *err);

static inline bool output_print(struct output *output, const char *text, struct error *err)
{
    return output_write(output, text, strlen(text), err);
}

/* Room to append up to `size` bytes, or NULL with `err` set. output_advance says how many. */
char *output_room(struct output *output, size_t size, struct error *err);

static inline void output_advance(struct output *output, size_t size)
{
    output->pending.size += size;
}

bool output_flush(struct output *output, struct error *err);

/* Claims the disk space for the whole file, so that a lack of it shows before any work. Does
 * nothing for an ordered output. */
bool output_allocate(struct output *output, int64_t size, struct error *err);

/* Leaves the next `size` bytes for later, and says where they are. */
bool output_skip(struct output *output, int64_t size, int64_t *offset, struct error *err);

/* Writes some of the skipped bytes from `start` up to `end`, each of which must come exactly once.
 * Any thread may call it at any time. */
bool output_fill(struct output *output, int64_t start, int64_t end, int64_t offset,
                 const void *bytes, size_t size, struct error *err);

/* Any thread may call it at any time. */
bool output_write_at(struct output *output, int64_t offset, const void *bytes, size_t size,
                     struct error *err);

/* For a compressor: appends to the file itself. */
bool output_emit(struct output *output, const void *bytes, size_t size, struct error *err);

/* Gives back the descriptor and the buffer, without flushing. */
void output_discard(struct output *output);

#endif
