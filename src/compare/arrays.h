/* Comparing two tensors, dense or ragged. */
#ifndef TENSQ_COMPARE_ARRAYS_H
#define TENSQ_COMPARE_ARRAYS_H

#include "compare/finding.h"

struct array {
    struct value value; /* VALUE_TENSOR or VALUE_RAGGED */
    bool untyped;
};

struct criteria {
    struct tolerance tolerance;
    bool ignore_dtype, no_nan, bits;
    bool all_figures; /* as for measure */
};

/* Fills in all of the finding but its name. */
bool arrays_compare(struct context *cx, const struct criteria *criteria,
                    const struct array arrays[SIDES], struct finding *finding);

#endif
