/* The JSON text of one element, to be inlined into the loops of encoders. */
#ifndef TENSQ_IO_JSON_ELEMENT_H
#define TENSQ_IO_JSON_ELEMENT_H

#include <string.h>

#include "io/number/numeral.h"

/* The room that json_element_write needs. */
static inline size_t json_element_room(enum dtype dtype)
{
    size_t part = NUMERAL_ROOM + sizeof "\"\"";
    return dtype_is_complex(dtype) ? sizeof "{\"re\":,\"im\":}" + 2 * part : part;
}

static inline char *json_element_write_real(char *at, enum dtype dtype, const char *element,
                                            bool strict)
{
    char *end = numeral_write(at, dtype, element);
    if (!strict || (end[-1] != 'N' && end[-1] != 'y'))
        return end;
    memmove(at + 1, at, (size_t)(end - at));
    *at = end[1] = '"';
    return end + strlen("\"\"");
}

/* Returns the end. `strict` puts non-finite floats in quotes. */
static inline char *json_element_write(char *at, enum dtype dtype, const char *element, bool strict)
{
    if (!dtype_is_complex(dtype))
        return json_element_write_real(at, dtype, element, strict);
    enum dtype real = dtype_real(dtype);
    at = json_element_write_real(stpcpy(at, "{\"re\":"), real, element, strict);
    at = json_element_write_real(stpcpy(at, ",\"im\":"), real, element + dtype_size(real), strict);
    return stpcpy(at, "}");
}

#endif
