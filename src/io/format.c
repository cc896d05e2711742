/* The table of file formats. */
#include "io/format.h"

#include <strings.h>

#include "base/sizes.h"
#include "io/json/json.h"
#include "io/npy/npy.h"
#include "io/npz/npz.h"
#include "io/plot/plot.h"
#include "io/raw/raw.h"
#include "io/safetensors/safetensors.h"
#include "io/table/table.h"
#include "io/terminal/terminal.h"

static const struct format formats[] = {
    {.name = "json", .extension = ".json", .read = json_read, .write = json_write},
    {.name = "typed-json", .read = json_read, .write = json_write_typed},
    {.name = "jsonl", .extension = ".jsonl", .read = json_read_lines, .write = json_write_lines},
    {.name = "npy", .extension = ".npy", .binary = true, .read = npy_read, .begin = npy_begin},
    {.name = "npz",
     .extension = ".npz",
     .binary = true,
     .bundles = true,
     .read = npz_read,
     .write = npz_write},
    {.name = "safetensors",
     .extension = ".safetensors",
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
    {.name = "table", .write = terminal_write_table},
    {.name = "plot", .draws = true, .write = plot_write_text},
    {.name = "png", .extension = ".png", .binary = true, .draws = true, .write = plot_write_png},
};

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && extension && strcasecmp(dot, extension) == 0;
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
        if (has_extension(path, formats[i].extension) ||
            has_extension(path, formats[i].other_extension))
            return &formats[i];
    return NULL;
}
