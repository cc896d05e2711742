/* libzip on an input. It only lists the members and finds them: it could read their bytes neither
 * on several threads nor out of order. */
#include "io/zip/directory.h"

#include <errno.h>
#include <inttypes.h>

#include "base/sizes.h"
#include "io/zip/entry.h"
#include "io/zip/libzip.h"
#include "io/zip/local.h"
#include "io/zip/records.h"

enum {
    /* libzip allocates outside the budget: about this much for each byte of the directory. */
    COST_PER_BYTE = 6,
    DEFLATE_RATIO_MAX = 1032 /* 258 bytes in 2 bits */
};

struct directory {
    struct input *input;
    struct libzip lib;
    zip_t *zip; /* NULL while it is being opened */
    size_t charged;
    bool allows_no_crc;
    int64_t position, last_read;

    zip_error_t error;
    struct error cause; /* of a read that failed; otherwise empty */
};

static zip_int64_t read_bytes(struct directory *directory, void *bytes, zip_uint64_t wanted)
{
    struct input *input = directory->input;
    size_t size = (size_t)size_min((int64_t)wanted, input->size - directory->position);
    size_t cost = directory->zip ? 0 : size * COST_PER_BYTE;
    if (budget_charge(input->arena->budget, cost, &directory->cause)) {
        directory->charged += cost;
        directory->last_read = directory->position;
        directory->position += (int64_t)size;
        if (input_read(input, directory->last_read, bytes, size, &directory->cause))
            return (zip_int64_t)size;
    }
    directory->lib.zip_error_set(&directory->error, ZIP_ER_READ, 0);
    return -1;
}

/* The zip_source_callback. */
static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command)
{
    struct directory *directory = context;
    zip_uint64_t size = (zip_uint64_t)directory->input->size;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        directory->lib.zip_stat_init(data);
        ((zip_stat_t *)data)->size = size;
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_bytes(directory, data, length);
    case ZIP_SOURCE_SEEK: {
        zip_int64_t position = directory->lib.zip_source_seek_compute_offset(
            (zip_uint64_t)directory->position, size, data, length, &directory->error);
        if (position < 0)
            return -1;
        directory->position = position;
        return 0;
    }
    case ZIP_SOURCE_TELL:
        return directory->position;
    case ZIP_SOURCE_ERROR:
        return directory->lib.zip_error_to_data(&directory->error, data, length);
    default:
        return 0;
    }
}

static bool fail_in_libzip(struct directory *directory, const char *name, zip_error_t *error,
                           struct error *err)
{
    int code = directory->lib.zip_error_code_zip(error);
    if (*directory->cause.message)
        *err = directory->cause;
    else if (code == ZIP_ER_MEMORY)
        error_set(err, "%s: out of memory", name);
    else if (code == ZIP_ER_INVAL || code == ZIP_ER_SEEK || code == ZIP_ER_EOF)
        error_set(err, "%s: corrupt: the zip directory points outside the file", name);
    else
        error_set(err, "%s: the zip archive cannot be read: %s", name,
                  directory->lib.zip_error_strerror(error));
    *directory->cause.message = '\0';
    return false;
}

static void explain_no_directory(struct input *input, struct error *err)
{
    char head[sizeof ZIP_MAGIC - 1];
    size_t got;
    if (!input_peek(input, 0, head, sizeof head, &got, err))
        return;
    if (memcmp(head, ZIP_MAGIC, got) != 0 && memcmp(head, ZIP_EMPTY_MAGIC, got) != 0)
        error_set(err, "%s: not an .npz file: it is no zip archive", input->name);
    else
        error_set(err,
                  "%s: truncated or corrupt: the zip archive ends at byte %" PRId64
                  " without its directory",
                  input->name, input->size);
}

/* An archive that was cut may end in bytes of a member that happen to be an empty directory. */
static bool check_empty(struct input *input, struct error *err)
{
    char head[sizeof ZIP_EMPTY_MAGIC - 1];
    if (!input_read(input, 0, head, sizeof head, err))
        return false;
    if (memcmp(head, ZIP_EMPTY_MAGIC, sizeof head) == 0)
        return true;
    explain_no_directory(input, err);
    return false;
}

static void release(void *object)
{
    struct directory *directory = object;
    if (directory->zip)
        directory->lib.zip_discard(directory->zip);
    budget_refund(directory->input->arena->budget, directory->charged);
}

struct directory *directory_open(struct input *input, struct arena *scratch, struct error *err)
{
    struct directory *directory = arena_alloc(scratch, 1, sizeof *directory, err);
    if (!directory)
        return NULL;
    directory->input = input;
    if (!libzip_load(&directory->lib, input->name, err) ||
        !arena_defer(scratch, release, directory, err))
        return NULL;
    zip_error_t error;
    directory->lib.zip_error_init(&error);
    directory->lib.zip_error_init(&directory->error);
    errno = 0;
    zip_source_t *source = directory->lib.zip_source_function_create(serve, directory, &error);
    if (!source ||
        !(directory->zip = directory->lib.zip_open_from_source(source, ZIP_RDONLY, &error))) {
        directory->lib.zip_source_free(source);
        /* libzip takes a directory that it had no room for to be none. */
        if (errno == ENOMEM)
            directory->lib.zip_error_set(&error, ZIP_ER_MEMORY, 0);
        if (directory->lib.zip_error_code_zip(&error) == ZIP_ER_NOZIP && !*directory->cause.message)
            explain_no_directory(input, err);
        else
            fail_in_libzip(directory, input->name, &error, err);
    }
    directory->lib.zip_error_fini(&error);
    if (!directory->zip || (directory_count(directory) == 0 && !check_empty(input, err)))
        return NULL;
    return directory;
}

size_t directory_count(const struct directory *directory)
{
    return (size_t)directory->lib.zip_get_num_entries(directory->zip, 0);
}

const char *directory_name(struct directory *directory, size_t index, struct error *err)
{
    const char *name = directory->lib.zip_get_name(directory->zip, index, ZIP_FL_ENC_GUESS);
    if (!name)
        fail_in_libzip(directory, directory->input->name,
                       directory->lib.zip_get_error(directory->zip), err);
    return name;
}

bool directory_is_folder(struct directory *directory, size_t index, const char *name)
{
    zip_stat_t status;
    return *name && name[strlen(name) - 1] == '/' &&
           directory->lib.zip_stat_index(directory->zip, index, 0, &status) == 0 &&
           status.size == 0;
}

static bool check_status(const struct medium *medium, const zip_stat_t *status, struct error *err)
{
    bool deflated = status->comp_method == ZIP_CM_DEFLATE;
    if (status->encryption_method != ZIP_EM_NONE)
        return error_set(err, "%s: the member is encrypted", medium->name);
    if (!deflated && status->comp_method != ZIP_CM_STORE) {
        error_set(err,
                  "%s: the member is compressed by zip method %d, and only stored and "
                  "deflated ones are read",
                  medium->name, status->comp_method);
        return error_hint(err, "save it again with np.savez or np.savez_compressed");
    }
    if (status->size == 0)
        return error_set(err, "%s: the member is empty", medium->name);
    if (status->comp_size > (zip_uint64_t)medium->input->size ||
        (deflated ? status->size / DEFLATE_RATIO_MAX >= status->comp_size
                  : status->size != status->comp_size))
        return error_set(err,
                         "%s: corrupt: the archive has %" PRId64 " bytes, and claims to hold the "
                         "member's %" PRIu64 " in %" PRIu64 " of them",
                         medium->name, medium->input->size, status->size, status->comp_size);
    return true;
}

/* libzip does not say where a member's bytes start, but shows it by reading the first. */
static bool find_start(struct directory *directory, size_t index, struct zip_entry *entry,
                       struct error *err)
{
    char first;
    zip_file_t *file = directory->lib.zip_fopen_index(directory->zip, index, ZIP_FL_COMPRESSED);
    if (!file)
        return fail_in_libzip(directory, entry->name, directory->lib.zip_get_error(directory->zip),
                              err);
    bool found =
        directory->lib.zip_fread(file, &first, 1) == 1 ||
        fail_in_libzip(directory, entry->name, directory->lib.zip_file_get_error(file), err);
    directory->lib.zip_fclose(file);
    entry->start = directory->last_read;
    return found && (entry->packed_size <= entry->input->size - entry->start ||
                     error_set(err, "%s: corrupt: the member runs past the end of the archive",
                               entry->name));
}

bool directory_find(struct directory *directory, const char *name, size_t *index)
{
    zip_int64_t found = directory->lib.zip_name_locate(directory->zip, name, 0);
    *index = (size_t)found;
    return found >= 0;
}

void directory_allow_no_crc(struct directory *directory)
{
    directory->allows_no_crc = true;
}

bool directory_open_member(struct directory *directory, size_t index, struct medium *medium,
                           struct error *err)
{
    zip_stat_t status;
    if (directory->lib.zip_stat_index(directory->zip, index, 0, &status) != 0)
        return fail_in_libzip(directory, medium->name, directory->lib.zip_get_error(directory->zip),
                              err);
    struct zip_entry entry = {.name = medium->name,
                              .input = medium->input,
                              .packed_size = (int64_t)status.comp_size,
                              .size = (int64_t)status.size,
                              .crc = status.crc,
                              .lacks_crc = directory->allows_no_crc && status.crc == 0};
    const char *name = directory->lib.zip_get_name(directory->zip, index, ZIP_FL_ENC_RAW);
    if (!name)
        return fail_in_libzip(directory, medium->name, directory->lib.zip_get_error(directory->zip),
                              err);
    if (!check_status(medium, &status, err) || !find_start(directory, index, &entry, err) ||
        !local_check_name(&entry, name, err))
        return false;
    medium->member = status.comp_method == ZIP_CM_DEFLATE ? entry_open_deflated(&entry, err)
                                                          : entry_open_plain(&entry, err);
    if (!medium->member)
        return false;
    medium->member->next = medium->input->members;
    medium->input->members = medium->member;
    return true;
}
