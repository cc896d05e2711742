/* The table of the formats that only show a result. */
#include "show/formats.h"

#include "base/sizes.h"
#include "show/plot/plot.h"
#include "show/terminal/terminal.h"

static const struct format formats[] = {
    {.name = "table", .write = terminal_write_table},
    {.name = "plot", .stacks = true, .has_series = true, .write = plot_write_text},
    {.name = "png",
     .extensions = ".png",
     .binary = true,
     .stacks = true,
     .has_series = true,
     .write = plot_write_png},
};

const struct format *output_format_at(size_t index)
{
    if (format_at(index))
        return format_at(index);
    size_t before = 0;
    while (format_at(before))
        before++;
    return index - before < COUNT_OF(formats) ? &formats[index - before] : NULL;
}

const struct format *output_format_by_name(const char *name)
{
    size_t i = 0;
    while (output_format_at(i) && strcmp(name, output_format_at(i)->name) != 0)
        i++;
    return output_format_at(i);
}

const struct format *output_format_by_path(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (format_has_extension(&formats[i], path))
            return &formats[i];
    return format_by_path(path);
}
