/* What a comparison found for one tensor. */
#ifndef TENSQ_COMPARE_FINDING_H
#define TENSQ_COMPARE_FINDING_H

#include "array/position.h"
#include "compare/measure.h"

/* From the best to the worst. */
enum outcome {
    OUTCOME_EQUAL,
    OUTCOME_VALUES,    /* the values are too far apart, or the dtypes differ */
    OUTCOME_STRUCTURE, /* the elements cannot be paired */
    OUTCOME_UNMATCHED, /* one side lacks it */
    OUTCOME_ERROR
};

struct finding {
    const char *name; /* empty for a side that is one tensor */
    enum outcome outcome;
    const char *problem; /* for the last three, a sentence */
    const char *hint;    /* for an error, or NULL */
    bool has_own_tolerance;
    const char *file; /* the part of the name that is a path below a folder, or NULL */

    /* The rest is set only if the elements were paired. */
    struct operand_pair pair;
    const struct ragged *ragged; /* the structure, if the pair is its flat values */
    int64_t size;
    enum dtype dtypes[SIDES]; /* as the sides state them */
    bool dtypes_clash, values_pass, zeros_pass;
    struct figures figures;
};

static inline bool finding_has_figures(const struct finding *finding)
{
    return finding->outcome <= OUTCOME_VALUES && finding->pair.sides[ACTUAL];
}

static inline struct position finding_position(const struct finding *finding, enum worst which)
{
    int64_t number = finding->figures.worst[which].number;
    return finding->ragged ? position_in_lists(finding->ragged, finding->ragged->rank - 1, number)
                           : position_in_shape(finding->pair.sides[ACTUAL]->shape, number);
}

/* Integers are compared as integers: their worst gap is a number of steps, and they have no ULP. */
static inline bool finding_is_integral(const struct finding *finding)
{
    return finding->pair.sides[ACTUAL]->dtype < DTYPE_F16 &&
           finding->pair.sides[EXPECTED]->dtype < DTYPE_F16;
}

/* Makes it a finding that has a sentence and no figures. */
bool finding_describe(struct context *cx, struct finding *finding, enum outcome outcome,
                      const char *format, ...) __attribute__((format(printf, 4, 5)));

/* By outcome, then by whether anything is not finite, then by the relative L2 error. */
bool finding_is_worse(const struct finding *a, const struct finding *b);

#endif
