/* The callbacks that make libpng keep to the budget, and print nothing. */
#ifndef TENSQ_IO_IMAGE_LIBPNG_H
#define TENSQ_IO_IMAGE_LIBPNG_H

#include <png.h>

#include "base/budget.h"

/* Its error pointer. A callback that has set `err` ends with png_longjmp. */
struct png_caller {
    const char *name, *problem; /* as in "NAME: PROBLEM: what libpng says" */
    struct budget *budget;
    struct error *err;
};

/* These give NULL with `err` set. The caller's next step is setjmp(png_jmpbuf(png)). */
png_structp png_begin_reading(struct png_caller *caller);
png_structp png_begin_writing(struct png_caller *caller);

#endif
