/* How far a tensor may be from its golden. */
#ifndef TENSQ_COMPARE_TOLERANCE_H
#define TENSQ_COMPARE_TOLERANCE_H

#include "base/arena.h"
#include "scalar/dtype.h"

enum bound {
    BOUND_RTOL = 1,
    BOUND_ATOL = 2,
    BOUND_ULP = 4,
    BOUND_CLOSE = 8,
    BOUND_REL_L2 = 16,
    BOUND_MISMATCH = 32,
    BOUNDS_ON_ELEMENTS = BOUND_RTOL | BOUND_ATOL | BOUND_ULP | BOUND_CLOSE
};

/* Zeroed, it asks for equality. */
struct tolerance {
    unsigned given; /* of enum bound */
    double rtol, atol, rel_l2;
    uint64_t ulp;
    double mismatch;
    bool mismatch_is_percent;
};

/* `name` is an option's, without its dashes. `text` is NULL for close. */
bool tolerance_set(struct tolerance *tolerance, const char *name, const char *text,
                   struct error *err);

/* Reads "rtol=R,atol=A". */
bool tolerance_parse(struct arena *arena, const char *text, struct tolerance *tolerance,
                     struct error *err);

/* The bounds on elements are replaced together, and the others one by one. */
struct tolerance tolerance_override(struct tolerance general, const struct tolerance *special);

/* Turns --close into rtol and atol. Integers get no slack from it, nor from --ulp. */
struct tolerance tolerance_for_dtype(struct tolerance tolerance, enum dtype dtype);

/* False if only the relative L2 error counts. */
static inline bool tolerance_judges_elements(const struct tolerance *tolerance)
{
    return tolerance->given != BOUND_REL_L2;
}

bool tolerance_allows(const struct tolerance *tolerance, int64_t mismatches, int64_t size);

#endif
