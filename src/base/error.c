/* Formatting of error texts. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_write_message(struct error *err, const char *format, ...)
{
    /* A fresh value, so that the arguments may quote the old message. */
    struct error fresh = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *err = fresh;
}

void error_write_hint(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->hint, sizeof err->hint, format, arguments);
    va_end(arguments);
}
