/* What readers need to know about the :DTYPE of a request. */
#ifndef TENSQ_IO_REQUEST_H
#define TENSQ_IO_REQUEST_H

#include "io/inputs.h"

/* The name of the 8-bit float, or else of the dtype. */
const char *request_type_name(enum dtype dtype, enum float8 float8);

/* Fails if the request names another type than the one that the file `name` states. */
bool request_check_type(const struct input_request *request, const char *name, enum dtype dtype,
                        enum float8 float8, struct error *err);

/* Fails if the request names a type that text cannot have. */
bool request_check_text(const struct input_request *request, const char *name, struct error *err);

/* Whether numbers in text saturate, as in struct decimal. So 1e999 in a golden is no infinity. */
static inline bool request_saturates(const struct input_request *request)
{
    return request->is_compared && !request->has_dtype;
}

#endif
