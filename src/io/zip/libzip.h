/* libzip, loaded when an archive is first read. Linked, it and the libcrypto that it needs would be
 * a third of the start-up of every run. */
#ifndef TENSQ_IO_ZIP_LIBZIP_H
#define TENSQ_IO_ZIP_LIBZIP_H

#include <zip.h>

#include "base/error.h"
#include "base/shared_library.h"

/* clang-format off */
#define EACH_LIBZIP_CALL(X)                                                                    \
    X(zip_source_function_create) X(zip_source_seek_compute_offset) X(zip_source_free)         \
    X(zip_open_from_source) X(zip_discard) X(zip_get_num_entries) X(zip_get_name)              \
    X(zip_name_locate) \
    X(zip_stat_init) X(zip_stat_index) X(zip_fopen_index) X(zip_fread) X(zip_fclose)           \
    X(zip_get_error) X(zip_file_get_error) X(zip_error_init) X(zip_error_set)                  \
    X(zip_error_code_zip) X(zip_error_strerror) X(zip_error_to_data) X(zip_error_fini)
/* clang-format on */

struct libzip {
    EACH_LIBZIP_CALL(SHARED_FIELD)
};

/* The library then stays loaded. `name` is that of the archive, for messages. */
bool libzip_load(struct libzip *libzip, const char *name, struct error *err);

#endif
