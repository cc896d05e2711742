/* What the plug-in for MAT files of version 5 exports. */
#ifndef TENSQ_IO_MAT_LIBMATIO_CALLS_H
#define TENSQ_IO_MAT_LIBMATIO_CALLS_H

#include "io/mat/elements.h"

struct matio_calls {
    /* `file` lasts as long as its input. */
    bool (*read)(const struct mat_file *file, struct data *data, struct error *err);
};

#endif
