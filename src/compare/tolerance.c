/* Reading tolerances, and combining them. */
#include "compare/tolerance.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "base/spelling.h"

enum { PERCENT = 100 };

static const struct {
    const char *name;
    enum bound bound;
    const char *takes;
} bounds[] = {
    {"rtol", BOUND_RTOL, "a finite number of 0 or more"},
    {"atol", BOUND_ATOL, "a finite number of 0 or more"},
    {"ulp", BOUND_ULP, "a whole number of 0 or more"},
    {"close", BOUND_CLOSE, "no value"},
    {"rel-l2", BOUND_REL_L2, "a finite number of 0 or more"},
    {"max-mismatch", BOUND_MISMATCH, "a whole number, or a share from 0% to 100%"},
};

static bool read_number(const char *text, const char *unit, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return (isdigit((unsigned char)*text) || *text == '.') && end > text &&
           strcmp(end, unit) == 0 && isfinite(*number);
}

static bool read_count(const char *text, uint64_t *count)
{
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0;
}

static bool read_bound(struct tolerance *t, enum bound bound, const char *text)
{
    if (!text || bound == BOUND_CLOSE)
        return !text && bound == BOUND_CLOSE;
    if (bound == BOUND_ULP)
        return read_count(text, &t->ulp);
    if (bound != BOUND_MISMATCH)
        return read_number(text, "",
                           bound == BOUND_RTOL   ? &t->rtol
                           : bound == BOUND_ATOL ? &t->atol
                                                 : &t->rel_l2);
    t->mismatch_is_percent = read_number(text, "%", &t->mismatch);
    return t->mismatch_is_percent
               ? t->mismatch <= PERCENT
               : read_number(text, "", &t->mismatch) && t->mismatch == floor(t->mismatch);
}

bool tolerance_set(struct tolerance *tolerance, const char *name, const char *text,
                   struct error *err)
{
    struct spelling spelling = {.word = name};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        spelling_offer(&spelling, bounds[i].name);
        if (strcmp(name, bounds[i].name) != 0)
            continue;
        tolerance->given |= bounds[i].bound;
        return read_bound(tolerance, bounds[i].bound, text) ||
               error_set(err, "--%s takes %s, not '%s'", name, bounds[i].takes, text ? text : "");
    }
    error_set(err, "unknown tolerance '%s'", name);
    error_hint(err, "there are rtol, atol, ulp, close, rel-l2 and max-mismatch");
    return spelling_hint(&spelling, err);
}

bool tolerance_parse(struct arena *arena, const char *text, struct tolerance *tolerance,
                     struct error *err)
{
    char *rest = arena_copy(arena, text, strlen(text), err);
    if (!rest)
        return false;
    *tolerance = (struct tolerance){0};
    for (char *value; (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        if (!tolerance_set(tolerance, name + strspn(name, " "), value, err))
            return false;
    }
    return true;
}

struct tolerance tolerance_override(struct tolerance general, const struct tolerance *special)
{
    if (special->given & BOUNDS_ON_ELEMENTS) {
        general.given &= ~(unsigned)BOUNDS_ON_ELEMENTS;
        general.rtol = special->rtol;
        general.atol = special->atol;
        general.ulp = special->ulp;
    }
    if (special->given & BOUND_REL_L2)
        general.rel_l2 = special->rel_l2;
    if (special->given & BOUND_MISMATCH) {
        general.mismatch = special->mismatch;
        general.mismatch_is_percent = special->mismatch_is_percent;
    }
    general.given |= special->given;
    return general;
}

struct tolerance tolerance_for_dtype(struct tolerance tolerance, enum dtype dtype)
{
    /* The defaults of torch.testing.assert_close, which gives a storage dtype no slack. */
    static const struct {
        double rtol, atol;
    } close[DTYPE_COUNT] = {[DTYPE_F16] = {1e-3, 1e-5},
                            [DTYPE_BF16] = {1.6e-2, 1e-5},
                            [DTYPE_F32] = {1.3e-6, 1e-5},
                            [DTYPE_F64] = {1e-7, 1e-7}};
    if ((tolerance.given & (BOUND_CLOSE | BOUND_RTOL)) == BOUND_CLOSE)
        tolerance.rtol = close[dtype].rtol;
    if ((tolerance.given & (BOUND_CLOSE | BOUND_ATOL)) == BOUND_CLOSE)
        tolerance.atol = close[dtype].atol;
    if (!dtype_is_float(dtype))
        tolerance.ulp = 0;
    return tolerance;
}

bool tolerance_allows(const struct tolerance *tolerance, int64_t mismatches, int64_t size)
{
    /* A share such as 0.7 is stored a little low, which must not cost its last element. */
    double allowed = tolerance->mismatch_is_percent
                         ? tolerance->mismatch * (double)size / PERCENT * (1 + 4 * DBL_EPSILON)
                         : tolerance->mismatch;
    return (double)mismatches <= allowed;
}
