/* Every format that can be written: those of io/format.h, and then those that only show a result.
 * These are as the functions of that header. */
#ifndef TENSQ_SHOW_FORMATS_H
#define TENSQ_SHOW_FORMATS_H

#include "io/format.h"

const struct format *output_format_at(size_t index);
const struct format *output_format_by_name(const char *name);
const struct format *output_format_by_path(const char *path);

#endif
