/* libzip does not say where a local header starts, so it is sought back from the member's bytes. */
#include "io/zip/local.h"

#include <endian.h>
#include <string.h>

#include "base/sizes.h"
#include "io/zip/records.h"

/* A header is a fixed part that ends with two lengths, and then the name and the extra fields. */
enum { FIXED_SIZE = 30, USUAL_EXTRA_SIZE = 128 };

static bool is_header(const char *at, const char *name, size_t length, size_t extra)
{
    const uint16_t lengths[] = {htole16((uint16_t)length), htole16((uint16_t)extra)};
    return memcmp(at, ZIP_MAGIC, strlen(ZIP_MAGIC)) == 0 &&
           memcmp(at + FIXED_SIZE - sizeof lengths, lengths, sizeof lengths) == 0 &&
           memcmp(at + FIXED_SIZE, name, length) == 0;
}

static bool seek_header(const struct zip_entry *entry, const char *name, int64_t most_extra,
                        bool *found, struct error *err)
{
    struct budget *budget = entry->input->arena->budget;
    size_t length = strlen(name), least = FIXED_SIZE + length;
    size_t size = (size_t)size_min(entry->start, (int64_t)least + most_extra);
    char *bytes = budget_alloc(budget, size, err);
    bool read = bytes && input_read(entry->input, entry->start - (int64_t)size, bytes, size, err);
    for (size_t extra = 0; read && !*found && least + extra <= size; extra++)
        *found = is_header(bytes + size - least - extra, name, length, extra);
    budget_free(budget, bytes);
    return read;
}

bool local_check_name(const struct zip_entry *entry, const char *name, struct error *err)
{
    bool found = false;
    if (!seek_header(entry, name, USUAL_EXTRA_SIZE, &found, err) ||
        (!found && !seek_header(entry, name, UINT16_MAX, &found, err)))
        return false;
    return found || error_set(err,
                              "%s: corrupt: the member's own header and the archive's directory "
                              "differ in its name",
                              entry->name);
}
