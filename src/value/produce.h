/* Presenting a value to the writers, as a result whose elements are computed on demand. */
#ifndef TENSQ_VALUE_PRODUCE_H
#define TENSQ_VALUE_PRODUCE_H

#include "tensor/result.h"
#include "value/value.h"

struct value_producer {
    struct producer producer;
    struct context *cx;
    enum run_mode mode; /* for the tensors that are left to compute */
};

/* Computes a value's small tensors together, so that they share their passes over the inputs. */
bool produce_early(struct context *cx, struct value value);

/* The same, after checking that the whole value can be written. With `at_once` the writer pours all
 * its tensors together, so if some are large the small ones wait for them. If the runner only
 * explains, all tensors are planned. */
bool produce_prepare(struct value_producer *producer, struct context *cx, struct value value,
                     bool at_once);

/* For the prepared value, or any part of it. */
bool produce_result(struct value_producer *producer, struct value value, struct result *result);

#endif
