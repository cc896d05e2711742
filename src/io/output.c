/* Writing the bytes of one output. */
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/sizes.h"
#include "io/compression/compression.h"
#include "io/permissions.h"

enum {
    PENDING_SIZE = 64 << 10,
    SECTORS_MIN = 8,
    SECTORS_MAX = 1 << 16 /* a larger file waits for the disk in any case */
};

bool output_fail(const struct output *output, int cause, struct error *err)
{
    error_set(err, "%s: cannot write: %s", output->name, strerror(cause));
    return cause == EBUSY &&
           error_hint(err, "a file that is mounted on its own cannot be replaced; mount its "
                           "folder, or " OUTPUT_IN_PLACE_HINT);
}

/* Gives the descriptor, opening the temporary again if need be. Pair it with end_use. */
static bool begin_use(struct output *output, int *fd, struct error *err)
{
    *fd = output->fd;
    if (*fd == DESCRIPTOR_NONE)
        *fd = descriptors_borrow(output->share, output->temporary, O_WRONLY | O_NOFOLLOW);
    return *fd >= 0 || output_fail(output, errno, err);
}

/* `ok` says how the use went. A network file system may report a failed write only on closing. */
static bool end_use(struct output *output, int fd, bool ok, struct error *err)
{
    if (output->fd == DESCRIPTOR_NONE && descriptors_return(output->share, fd) != 0 && ok)
        return output_fail(output, errno, err);
    return ok;
}

bool output_write_at(struct output *output, int64_t offset, const void *bytes, size_t size,
                     struct error *err)
{
    int fd;
    return begin_use(output, &fd, err) &&
           end_use(output, fd, file_write(fd, output->name, offset, bytes, size, err), err);
}

/* The bytes lie within one sector. */
static bool fill_part(struct output *output, int64_t start, int64_t end, int64_t offset,
                      const void *bytes, size_t size, struct error *err)
{
    int64_t number = offset / ASSEMBLY_SECTOR_SIZE, first = number * ASSEMBLY_SECTOR_SIZE;
    if (number >= output->sector_count || first < start || first + ASSEMBLY_SECTOR_SIZE > end)
        return output_write_at(output, offset, bytes, size, err);
    struct assembly_sector *sector = &output->sectors[number];
    enum assembly_state state =
        assembly_add(output->pool, sector, (size_t)(offset - first), bytes, size);
    if (state != ASSEMBLY_COMPLETE)
        return state == ASSEMBLY_WAITS || output_write_at(output, offset, bytes, size, err);
    bool is_written = output_write_at(output, first, sector->bytes, ASSEMBLY_SECTOR_SIZE, err);
    assembly_finish(output->pool, sector);
    return is_written;
}

bool output_fill(struct output *output, int64_t start, int64_t end, int64_t offset,
                 const void *bytes, size_t size, struct error *err)
{
    if (!output->sectors || (int64_t)size == end - start)
        return output_write_at(output, offset, bytes, size, err);
    size_t head = (size_t)size_min((int64_t)size, -offset & (ASSEMBLY_SECTOR_SIZE - 1));
    size_t tail = (size - head) % ASSEMBLY_SECTOR_SIZE, whole = size - head - tail;
    const char *from = bytes;
    return (head == 0 || fill_part(output, start, end, offset, from, head, err)) &&
           (tail == 0 || fill_part(output, start, end, offset + (int64_t)(head + whole),
                                   from + head + whole, tail, err)) &&
           (whole == 0 || output_write_at(output, offset + (int64_t)head, from + head, whole, err));
}

/* A sector that still waits would be lost. */
static bool check_sectors(const struct output *output, struct error *err)
{
    for (int64_t i = 0; i < output->sector_count; i++)
        if (output->sectors[i].bytes)
            return error_set(err, "%s: internal fault: a part of the result is missing",
                             output->name);
    return true;
}

bool output_emit(struct output *output, const void *bytes, size_t size, struct error *err)
{
    int64_t offset = output_is_in_place(output) ? FILE_IN_ORDER : output->flushed;
    output->flushed += (int64_t)size;
    return size == 0 || output_write_at(output, offset, bytes, size, err);
}

/* Without bytes it ends the compressed data. */
static bool compress(struct output *output, const void *bytes, size_t size, struct error *err)
{
    if (!output->compressor)
        output->compressor = output->compression->open_compressor(output, err);
    return output->compressor && output->compressor->write(output->compressor, bytes, size, err);
}

static bool write_through(struct output *output, const void *bytes, size_t size, struct error *err)
{
    return size == 0 || (output->compression ? compress : output_emit)(output, bytes, size, err);
}

bool output_flush(struct output *output, struct error *err)
{
    size_t size = output->pending.size;
    output->pending.size = 0;
    return write_through(output, output->pending.bytes, size, err);
}

char *output_room(struct output *output, size_t size, struct error *err)
{
    struct buffer *pending = &output->pending;
    if ((pending->size >= PENDING_SIZE && !output_flush(output, err)) ||
        !buffer_reserve(pending, size, err))
        return NULL;
    return pending->bytes + pending->size;
}

bool output_write(struct output *output, const void *bytes, size_t size, struct error *err)
{
    if (size >= PENDING_SIZE)
        return output_flush(output, err) && write_through(output, bytes, size, err);
    return output_room(output, size, err) && buffer_append(&output->pending, bytes, size, err);
}

bool output_skip(struct output *output, int64_t size, int64_t *offset, struct error *err)
{
    if (!output_flush(output, err))
        return false;
    *offset = output->flushed;
    output->flushed += size;
    return true;
}

bool output_allocate(struct output *output, int64_t size, struct error *err)
{
    int fd;
    if (output_is_ordered(output))
        return true;
    if (!begin_use(output, &fd, err))
        return false;
    if (!end_use(output, fd, file_reserve(fd, output->name, size, err), err))
        return false;
    int64_t count = size / ASSEMBLY_SECTOR_SIZE;
    if (count >= SECTORS_MIN && count <= SECTORS_MAX &&
        !(output->sectors =
              arena_alloc(output->arena, (size_t)count, sizeof *output->sectors, err)))
        return false;
    output->sector_count = output->sectors ? count : 0;
    return true;
}

bool output_is_terminal(const struct output *output)
{
    return output_is_in_place(output) && isatty(output->fd);
}

static bool finish(struct output *output, struct error *err)
{
    int fd;
    if (!output->replaces && !output->fsync)
        return true;
    if (!begin_use(output, &fd, err))
        return false;
    /* Pipes and terminals have nothing to flush, and say so with EINVAL. */
    bool ok =
        (!output->replaces || permissions_keep(output, fd, err)) &&
        (!output->fsync || fsync(fd) == 0 || errno == EINVAL || output_fail(output, errno, err));
    return end_use(output, fd, ok, err);
}

static int close_descriptor(struct output *output)
{
    if (!output->owns_fd)
        return 0;
    if (!output_is_in_place(output))
        descriptors_release(output->share);
    int fd = output->fd;
    output->fd = DESCRIPTOR_NONE;
    output->owns_fd = false;
    return close(fd);
}

bool output_close(struct output *output, struct error *err)
{
    if (output->closed)
        return true;
    output->closed = check_sectors(output, err) && output_flush(output, err) &&
                     (!output->compression || compress(output, "", 0, err)) &&
                     finish(output, err) &&
                     (close_descriptor(output) == 0 || output_fail(output, errno, err));
    output_discard(output);
    return output->closed;
}

void output_discard(struct output *output)
{
    if (output->compressor)
        output->compressor->close(output->compressor);
    output->compressor = NULL;
    for (int64_t i = 0; i < output->sector_count; i++)
        assembly_finish(output->pool, &output->sectors[i]);
    close_descriptor(output);
    buffer_free(&output->pending);
}
