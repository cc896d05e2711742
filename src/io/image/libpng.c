/* Errors and memory. */
#include "io/image/libpng.h"

#include <stdint.h>

static void stop(png_structp png, png_const_charp message)
{
    const struct png_caller *caller = png_get_error_ptr(png);
    error_set(caller->err, "%s: %s: %s", caller->name, caller->problem, message);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    struct png_caller *caller = png_get_mem_ptr(png);
    void *block = budget_alloc(caller->budget, size, &(struct error){0});
    if (!block)
        caller->problem = "out of memory";
    return block;
}

static void deallocate(png_structp png, png_voidp block)
{
    budget_free(((struct png_caller *)png_get_mem_ptr(png))->budget, block);
}

static png_structp lift_limits(png_structp png, const struct png_caller *caller)
{
    if (png)
        png_set_user_limits(png, INT32_MAX, INT32_MAX);
    else
        error_set(caller->err, "%s: out of memory", caller->name);
    return png;
}

png_structp png_begin_reading(struct png_caller *caller)
{
    return lift_limits(png_create_read_struct_2(PNG_LIBPNG_VER_STRING, caller, stop, ignore, caller,
                                                allocate, deallocate),
                       caller);
}

png_structp png_begin_writing(struct png_caller *caller)
{
    return lift_limits(png_create_write_struct_2(PNG_LIBPNG_VER_STRING, caller, stop, ignore,
                                                 caller, allocate, deallocate),
                       caller);
}
