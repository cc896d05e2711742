/* The parts of a request that mean the same in every format: its member, dtype and shape. */
#ifndef TENSQ_IO_PICK_H
#define TENSQ_IO_PICK_H

#include "io/input.h"

/* Replaces what a reader found by what the request asks for. That must be usable. `states_types`
 * says that a :DTYPE is a claim to check, as the reader has not applied it. */
bool pick_requested(const struct input *input, bool states_types, struct data *data,
                    struct error *err);

#endif
