/* The files of a store, none of which may lead outside it. Any thread may call these. */
#ifndef TENSQ_IO_ZARR_FILES_H
#define TENSQ_IO_ZARR_FILES_H

#include "io/chunks/codecs.h"
#include "io/input.h"

struct zarr_file {
    const char *path;
    struct input *store;
    int fd; /* DESCRIPTOR_NONE if the file is absent */
    int64_t size;
};

/* On success, pair it with zarr_file_close before another is opened. */
bool zarr_file_open(struct input *store, const char *path, struct zarr_file *file,
                    struct error *err);
void zarr_file_close(struct zarr_file *file);

/* Bytes that must lie within the file, as a block of the budget with a NUL after it. */
bool zarr_file_read(const struct zarr_file *file, uint64_t offset, uint64_t size,
                    struct block *block, struct error *err);

#endif
