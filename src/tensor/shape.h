/* Shapes, and how they broadcast. */
#ifndef TENSQ_TENSOR_SHAPE_H
#define TENSQ_TENSOR_SHAPE_H

#include "scalar/dtype.h"

enum { RANK_MAX = 32 };

struct shape {
    int rank;
    int64_t extent[RANK_MAX];
};

/* A shape as Python writes it: "()", "(2,)", "(2, 3)". */
struct shape_text {
    char text[RANK_MAX * 22 + 4];
};

/* False if an extent is negative, or if the extents other than 0 come to 2^63 - 1 bytes or more.
 * So INT64_MAX can stand for an extent that has overflowed: it passes in no dtype.
 * The other functions take only shapes that have passed this. */
bool shape_bytes(const struct shape *shape, enum dtype dtype, int64_t *bytes);

int64_t shape_count(const struct shape *shape);

/* The product of the extents of the axes from `first` up to, but without, `end`. */
int64_t shape_count_between(const struct shape *shape, int first, int end);

struct shape shape_reversed(const struct shape *shape);

bool shape_equal(const struct shape *a, const struct shape *b);

/* NumPy's rule. False if the shapes do not fit. `result` may be either operand. */
bool shape_broadcast(const struct shape *a, const struct shape *b, struct shape *result);

struct shape_text shape_text(const struct shape *shape);

#endif
