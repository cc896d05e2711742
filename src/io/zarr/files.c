/* Opening and reading them. */
#include "io/zarr/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "base/file.h"
#include "io/beside.h"

bool zarr_file_open(struct input *store, const char *path, struct zarr_file *file,
                    struct error *err)
{
    struct stat status;
    *file = (struct zarr_file){path, store, .fd = DESCRIPTOR_NONE};
    if (!beside_check(store, path, err))
        return false;
    if ((file->fd = descriptors_borrow(store->share, path, O_RDONLY | O_NONBLOCK | O_NOCTTY)) < 0) {
        if (errno != ENOENT)
            return error_set(err, "%s: cannot open: %s", path, strerror(errno));
        /* It stands for a chunk that has not been fetched, not for one that was never written. */
        return lstat(path, &status) != 0 || error_set(err, "%s: the link leads nowhere", path);
    }
    bool is_regular =
        fstat(file->fd, &status) == 0
            ? S_ISREG(status.st_mode) || error_set(err, "%s: is not a regular file", path)
            : error_set(err, "%s: cannot open: %s", path, strerror(errno));
    if (is_regular)
        file->size = status.st_size;
    else
        zarr_file_close(file);
    return is_regular;
}

void zarr_file_close(struct zarr_file *file)
{
    if (file->fd != DESCRIPTOR_NONE)
        descriptors_return(file->store->share, file->fd);
}

bool zarr_file_read(const struct zarr_file *file, uint64_t offset, uint64_t size,
                    struct block *block, struct error *err)
{
    struct budget *budget = file->store->arena->budget;
    size_t got;
    if (offset > (uint64_t)file->size || size > (uint64_t)file->size - offset)
        return error_set(err,
                         "%s: truncated or corrupt: a part of it lies beyond its %" PRId64 " bytes",
                         file->path, file->size);
    char *bytes = budget_alloc(budget, size + 1, err);
    if (bytes && file_read(file->fd, file->path, (int64_t)offset, bytes, size, &got, err) &&
        (got == size ||
         error_set(err, "%s: the file changed while it was being read", file->path))) {
        bytes[size] = '\0';
        *block = (struct block){bytes, size};
        return true;
    }
    budget_free(budget, bytes);
    return false;
}
