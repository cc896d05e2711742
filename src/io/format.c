/* The table of file formats. */
#include "io/format.h"

#include <strings.h>

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"
#include "io/table/table.h"

static const struct format formats[] = {
    {.name = "json", .extension = ".json", .read = json_read, .write = json_write},
    {.name = "typed-json", .read = json_read, .write = json_write_typed},
    {.name = "jsonl", .extension = ".jsonl", .read = json_read_lines, .write = json_write_lines},
    {.name = "npy",
     .extension = ".npy",
     .magics = {MAGIC(0, NPY_MAGIC)},
     .binary = true,
     .read = npy_read,
     .begin = npy_begin},
    {.name = "npz",
     .extension = ".npz",
     .magics = {MAGIC(0, NPZ_MAGIC), MAGIC(0, NPZ_EMPTY_MAGIC)},
     .binary = true,
     .bundles = true,
     .read = npz_read,
     .write = npz_write},
    {.name = "safetensors",
     .extension = ".safetensors",
     .magics = {MAGIC(4, "\0\0\0\0{")},
     .binary = true,
     .bundles = true,
     .holds_metadata = true,
     .read = safetensors_read,
     .write = safetensors_write},
    {.name = "raw",
     .extension = ".raw",
     .other_extension = ".bin",
     .binary = true,
     .read = raw_read,
     .begin = raw_begin},
    {.name = "csv", .extension = ".csv", .read = table_read, .write = table_write_csv},
    {.name = "tsv", .extension = ".tsv", .read = table_read, .write = table_write_tsv},
};

bool format_has_extension(const struct format *format, const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && ((format->extension && strcasecmp(dot, format->extension) == 0) ||
                   (format->other_extension && strcasecmp(dot, format->other_extension) == 0));
}

const struct format *format_at(size_t index)
{
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

const struct format *format_by_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcmp(name, formats[i].name) == 0)
            return &formats[i];
    return NULL;
}

const struct format *format_by_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (format_has_extension(&formats[i], path))
            return &formats[i];
    return NULL;
}
