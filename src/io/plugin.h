/* Plug-ins: the code that calls a large or optional library. Each is the folder lib<NAME> of its
 * format, and is built as NAME.so if the library is installed. It is loaded on first use, from
 * lib/tensq in or beside the binary's folder, and calls the binary's own functions. */
#ifndef TENSQ_IO_PLUGIN_H
#define TENSQ_IO_PLUGIN_H

#include "base/error.h"

enum plugin_id {
    PLUGIN_ZSTD,
    PLUGIN_BLOSC,
    PLUGIN_HDF5,
    PLUGIN_NETCDF,
    PLUGIN_MATIO,
    PLUGIN_TIFF,
    PLUGIN_TURBOJPEG,
    PLUGIN_SNDFILE,
    PLUGIN_DUCKDB,
    PLUGIN_COUNT
};

struct plugin {
    const char *name;
    const char *purpose; /* such as "HDF5" */
    const char *package; /* that a build needs */
};

const struct plugin *plugin_at(enum plugin_id id);

/* The structure that it exports, or NULL with `err` set. `name` is the file that needs it. */
const void *plugin_load(enum plugin_id id, const char *name, struct error *err);

struct plugin_export {
    const char *version;
    const void *calls;
};

#define PLUGIN_EXPORT(calls)               \
    __attribute__((visibility("default"))) \
    const struct plugin_export tensq_plugin = {TENSQ_VERSION, &(calls)}

/* These bracket the calls of a library on a file's bytes, and may nest. One thread at a time is
 * between them, because the libraries have global state. */
void plugin_enter(const char *name);
void plugin_leave(void);

/* The name given to plugin_enter, or NULL outside. A library that crashes or hangs there has met a
 * damaged file. Safe in a signal handler. */
const char *plugin_reading(void);

#endif
