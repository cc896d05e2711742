/* What readers need to know about a request. */
#ifndef TENSQ_IO_REQUEST_H
#define TENSQ_IO_REQUEST_H

#include "io/inputs.h"

/* Fails if the request names another type than the one that the file `name` states. */
bool request_check_type(const struct input_request *request, const char *name, enum dtype dtype,
                        struct error *err);

/* Whether numbers in text saturate, as in struct decimal. So 1e999 in a golden is no infinity. */
static inline bool request_saturates(const struct input_request *request)
{
    return request->is_compared && !request->has_dtype;
}

/* The way out for a number that its :DTYPE cannot hold. */
static inline const char *request_hint_at_range(enum dtype dtype)
{
    return dtype < DTYPE_F16 ? "read it as a wider dtype, and cast in the program"
                             : "read it as a wider dtype, and clip and cast in the program; "
                               "--warnings warn lets it overflow";
}

/* False for a field of a text's outermost record that need not be parsed. */
bool request_wants_field(const struct input_request *request, const char *key);

/* Why such a field is unusable. No program can see it. */
#define REQUEST_UNREAD "the field has not been read"

#endif
