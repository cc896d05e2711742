/* Finding and loading plug-ins. */
#include "io/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "io/watchdog.h"

static const struct plugin plugins[PLUGIN_COUNT] = {
    [PLUGIN_ZSTD] = {"zstd", "zstd", "libzstd-dev"},
    [PLUGIN_BLOSC] = {"blosc", "Blosc", "libblosc-dev"},
    [PLUGIN_HDF5] = {"hdf5", "HDF5", "libhdf5-dev"},
    [PLUGIN_NETCDF] = {"netcdf", "NetCDF", "libnetcdf-dev"},
    [PLUGIN_MATIO] = {"matio", "MAT 5", "libmatio-dev"},
    [PLUGIN_TIFF] = {"tiff", "TIFF", "libtiff-dev"},
    [PLUGIN_TURBOJPEG] = {"turbojpeg", "JPEG", "libturbojpeg0-dev"},
    [PLUGIN_SNDFILE] = {"sndfile", "WAV and FLAC", "libsndfile1-dev"},
    [PLUGIN_DUCKDB] = {"duckdb", "Parquet", "libduckdb, from conda-forge"},
};

const struct plugin *plugin_at(enum plugin_id id)
{
    return &plugins[id];
}

static bool find_file(const struct plugin *plugin, char path[PATH_MAX])
{
    static const char *const folders[] = {"lib/tensq", "../lib/tensq"};
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    for (size_t i = 0; slash && i < COUNT_OF(folders); i++) {
        int room = (int)(path + PATH_MAX - slash);
        if (snprintf(slash, (size_t)room, "/%s/%s.so", folders[i], plugin->name) < room &&
            access(path, F_OK) == 0)
            return true;
    }
    return false;
}

const void *plugin_load(enum plugin_id id, const char *name, struct error *err)
{
    const struct plugin *plugin = &plugins[id];
    char path[PATH_MAX];
    if (!find_file(plugin, path)) {
        error_set(err, "%s: %s needs the package %s, and this tensq lacks its plug-in %s.so", name,
                  plugin->purpose, plugin->package, plugin->name);
        error_hint(err, "install the package, and build and install tensq again");
        return NULL;
    }
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const struct plugin_export *export = library ? dlsym(library, "tensq_plugin") : NULL;
    if (!export)
        error_set(err, "%s: %s needs the package %s, which cannot be loaded: %s", name,
                  plugin->purpose, plugin->package, dlerror());
    else if (strcmp(export->version, TENSQ_VERSION) != 0)
        error_set(err, "%s: the plug-in %s is of tensq %s, not " TENSQ_VERSION, name, path,
                  export->version);
    else
        return export->calls;
    return NULL;
}

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int depth;
static const char *_Atomic reading;

void plugin_enter(const char *name)
{
    pthread_mutex_lock(&lock);
    if (depth++ == 0)
        reading = name;
}

void plugin_leave(void)
{
    if (--depth == 0) {
        watchdog_stop();
        reading = NULL;
    }
    pthread_mutex_unlock(&lock);
}

const char *plugin_reading(void)
{
    return reading;
}
