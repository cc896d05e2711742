/* The files in a folder. */
#ifndef TENSQ_IO_FOLDER_H
#define TENSQ_IO_FOLDER_H

#include "base/arena.h"

struct folder_file {
    const char *path;
    const char *name; /* the part of the path below the folder */
    bool is_special;  /* a pipe, a socket or a device */
};

struct folder {
    struct folder_file *files; /* in the byte order of their names */
    size_t count;
};

/* One that is an input by itself, as a Zarr store is, counts as a file. */
bool folder_is(const char *path);

/* Those at any depth, following links, but not in .git. Under a name that begins with a dot, only
 * those with a format's extension. */
bool folder_list(struct arena *arena, const char *path, struct folder *folder, struct error *err);

/* An error for a special file. One that nobody named could keep its reader waiting for ever. */
bool folder_file_check(const struct folder_file *file, struct error *err);

#endif
