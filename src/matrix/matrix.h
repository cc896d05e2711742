/* The cores that factorise matrices. Each is a sequence of steps that follows from the shapes, and
 * from how many rounds an iteration takes. An executor only has to run the steps. */
#ifndef TENSQ_MATRIX_MATRIX_H
#define TENSQ_MATRIX_MATRIX_H

#include "base/error.h"
#include "bytecode/core.h"
#include "matrix/step.h"

/* An implementation embeds this as its first member. */
struct stepper {
    bool (*run)(struct stepper *stepper, const struct matrix_step *step, struct error *err);

    /* Copies from the executor's memory, once the steps so far are done. */
    bool (*fetch)(struct stepper *stepper, void *to, const void *from, size_t size,
                  struct error *err);
};

/* The addresses are the executor's. */
struct matrix_batch {
    const struct batch_load *load;
    int64_t first, count; /* of the matrices, among all of the stage */
    char *arrays[BATCH_ARRAYS];
    char *room; /* on a cache line's boundary */
};

/* The bytes that the largest batch works in. */
size_t matrix_room(const struct batch_load *load);

/* The caller may change the arrays, and sets the room. */
struct matrix_batch matrix_batch_of(const struct batch_load *load, const struct batch *batch);

/* An error names the first matrix of the batch that has the fault. */
bool matrix_factorise(struct stepper *stepper, const struct matrix_batch *batch, struct error *err);

#endif
