/* The callbacks of the driver, and the settings that keep the library from loading or printing. */
#include "io/hdf5/libhdf5/driver.h"

#include <stdlib.h>

#include "base/file.h"
#include "io/hdf5/libhdf5/versions.h"

#if H5_VERSION_GE(1, 13, 2)
#include <H5FDdevelop.h>
#endif

enum {
    DRIVER_VALUE = 400, /* among those that are left to programs */
    METADATA_CACHE_SIZE = 2 << 20
};

struct h5_driven {
    H5FD_t file;
    struct h5_bytes *bytes;
    haddr_t end;
    struct h5_overlay overlay;
};

/* The library is entered by one thread at a time. */
static struct h5_bytes *opening;

static H5FD_t *open_file(const char *name, unsigned flags, hid_t access, haddr_t most)
{
    (void)name;
    (void)flags;
    (void)access;
    (void)most;
    struct h5_driven *driven = opening ? calloc(1, sizeof *driven) : NULL;
    if (driven)
        driven->bytes = opening;
    return (H5FD_t *)driven;
}

static herr_t close_file(H5FD_t *file)
{
    buffer_free(&((struct h5_driven *)file)->overlay.bytes);
    free(file);
    return 0;
}

static herr_t query(const H5FD_t *file, unsigned long *flags)
{
    (void)file;
    *flags = H5FD_FEAT_AGGREGATE_METADATA;
    return 0;
}

static haddr_t get_end(const H5FD_t *file, H5FD_mem_t type)
{
    (void)type;
    return ((const struct h5_driven *)file)->end;
}

static herr_t set_end(H5FD_t *file, H5FD_mem_t type, haddr_t end)
{
    struct h5_driven *driven = (struct h5_driven *)file;
    (void)type;
    driven->end = end;
    driven->bytes->size = (int64_t)end;
    return 0;
}

static haddr_t get_size(const H5FD_t *file, H5FD_mem_t type)
{
    const struct h5_bytes *bytes = ((const struct h5_driven *)file)->bytes;
    (void)type;
    return (haddr_t)(bytes->input ? bytes->input->size : bytes->size);
}

static herr_t read_bytes(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                         void *to)
{
    struct h5_bytes *bytes = ((struct h5_driven *)file)->bytes;
    size_t got;
    (void)transfer;
    if (at > INT64_MAX ||
        !(bytes->input ? input_peek(bytes->input, (int64_t)at, to, size, &got, &bytes->cause)
                       : file_read(bytes->fd, SCRATCH_FILE_NAME, (int64_t)at, to, size, &got,
                                   &bytes->cause)))
        return -1;
    memset((char *)to + got, 0, size - got);
    return type != H5FD_MEM_OHDR || !bytes->input ||
                   h5_lower_versions(bytes->input, &((struct h5_driven *)file)->overlay,
                                     (int64_t)at, to, size, &bytes->cause)
               ? 0
               : -1;
}

static herr_t write_bytes(H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t at, size_t size,
                          const void *from)
{
    struct h5_bytes *bytes = ((struct h5_driven *)file)->bytes;
    (void)type;
    (void)transfer;
    /* A file that the library fails to close would stay open, so a failure waits in `cause`. */
    if (!bytes->input && !*bytes->cause.message)
        file_write(bytes->fd, SCRATCH_FILE_NAME, (int64_t)at, from, size, &bytes->cause);
    return bytes->input ? -1 : 0;
}

static const H5FD_class_t driver = {
#if H5_VERSION_GE(1, 13, 2)
    .version = H5FD_CLASS_VERSION,
    .value = DRIVER_VALUE,
#endif
    .name = "tensq",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_STRONG,
    .open = open_file,
    .close = close_file,
    .query = query,
    .get_eoa = get_end,
    .set_eoa = set_end,
    .get_eof = get_size,
    .read = read_bytes,
    .write = write_bytes,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

/* The library keeps this for each thread. */
void h5_silence(void)
{
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

/* A file can name a filter, which the library would look for among shared objects and run. */
static hid_t make_access(void)
{
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5PLset_loading_state(0) < 0 || H5Pset_driver(access, H5FDregister(&driver), NULL) < 0 ||
        H5Pget_mdc_config(access, &cache) < 0)
        return H5I_INVALID_HID;
    cache.max_size = cache.initial_size = METADATA_CACHE_SIZE;
    H5Pset_mdc_config(access, &cache);
    return access;
}

hid_t h5_driver_open(struct h5_bytes *bytes, hid_t creation)
{
    static hid_t shared = H5I_INVALID_HID;
    if (shared < 0 && (shared = make_access()) < 0)
        return shared;
    opening = bytes;
    hid_t file;
    if (bytes->input) {
        file = H5Fopen("input", H5F_ACC_RDONLY, shared);
    } else {
        /* That of 1.8 is the first format with attributes of any size. */
        hid_t access = H5Pcopy(shared);
        H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
        file = H5Fcreate("output", H5F_ACC_TRUNC, creation, access);
        H5Pclose(access);
    }
    opening = NULL;
    return file;
}

static herr_t take_innermost(unsigned number, const H5E_error2_t *entry, void *cause)
{
    if (number == 0 && entry->desc)
        error_set(cause, "%s", entry->desc);
    return 0;
}

bool h5_fail(struct h5_bytes *bytes, const char *name, struct error *err)
{
    struct error cause = {.message = "a call of libhdf5 fails"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &cause);
    if (*bytes->cause.message)
        *err = bytes->cause;
    else
        error_set(err, "%s: %s: %s", name,
                  bytes->input ? "truncated, corrupt or not HDF5" : "cannot write", cause.message);
    if (strstr(cause.message, "version"))
        error_hint(err,
                   "if it is sound, it needs a newer libhdf5 than %d.%d; h5repack of a newer one "
                   "can write it for older ones",
                   H5_VERS_MAJOR, H5_VERS_MINOR);
    *bytes->cause.message = '\0';
    return false;
}
