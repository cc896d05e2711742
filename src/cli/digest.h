/* The SHA-256 of a tensor, which depends on no format. docs/golden.md says of which bytes. */
#ifndef TENSQ_CLI_DIGEST_H
#define TENSQ_CLI_DIGEST_H

#include "value/value.h"

struct digest {
    char text[2 * 32 + 1];
};

/* The value is a tensor of numbers or text, dense or ragged, a number or a string. */
bool digest_compute(struct context *cx, struct value value, struct digest *digest);

#endif
