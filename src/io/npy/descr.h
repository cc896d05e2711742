/* NumPy's description of a dtype: a code such as '<f4', or the fields of a structure. */
#ifndef TENSQ_IO_NPY_DESCR_H
#define TENSQ_IO_NPY_DESCR_H

#include "io/npy/literal.h"
#include "io/stored.h"
#include "io/words.h"

struct descr {
    const char *code;     /* NULL for a structure */
    struct descr *fields; /* of a structure, without its padding */
    size_t field_count;
    struct shape shape; /* of a subarray, or else rank 0 */
    int64_t item_size;  /* without the subarray */

    bool is_pickled; /* it holds objects, so a pickle stands in place of all the elements */

    /* As a field */
    const char *name;
    int64_t offset;
    struct descr *next;
};

/* The parts are in the literal's arena. Refuses a code of unknown size. */
bool descr_parse(struct header_literal *literal, struct descr *descr, struct error *err);

/* The bytes that items of `item_size` take in a shape. False if that passes 64 bits, or would but
 * for an extent of 0. */
bool descr_bytes(int64_t item_size, const struct shape *shape, int64_t *bytes);

bool descr_is_text(const struct descr *descr, struct fixed_text *text);

/* What a code stands for, in the array or field `name`. The request's :DTYPE names void bytes, and
 * must agree with any other type. */
bool descr_interpret(const struct input_request *request, const char *name, const char *code,
                     struct element_format *storage, struct error *err);

/* Without the byte order. */
const char *descr_code(enum dtype dtype);

#endif
