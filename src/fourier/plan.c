/* The tables are worked out in float64 with our own sine, and rounded once. */
#include "fourier/plan.h"

#include "base/sizes.h"
#include "base/team.h"
#include "scalar/math/circular.h"

typedef double real, lanes;
#include "fourier/passes.h"

/* False if a prime factor is too large. */
static bool choose_radices(struct fourier_plan *plan)
{
    int32_t rest = plan->padded;
    plan->pass_count = 0;
    for (int32_t radix = LEGS_MAX; radix > 1; radix /= 2)
        for (; rest % radix == 0; rest /= radix)
            plan->radices[plan->pass_count++] = radix;
    for (int32_t radix = 3; radix <= FOURIER_RADIX_MAX && rest > 1; radix += 2)
        for (; rest % radix == 0; rest /= radix)
            plan->radices[plan->pass_count++] = radix;
    return rest == 1;
}

/* Each pass adds its rounding errors, so a length with few of them is worth some more padding. */
static int32_t convolution_length(int32_t least)
{
    static const int32_t odd_parts[] = {1, 3, 5, 9, 15};
    int32_t best = INT32_MAX;
    for (size_t i = 0; i < COUNT_OF(odd_parts); i++) {
        int32_t length = odd_parts[i];
        while (length < least)
            length *= 2;
        best = length < best ? length : best;
    }
    return best;
}

static size_t reserve(struct fourier_plan *plan, int32_t count, size_t size)
{
    size_t offset = plan->size;
    plan->size +=
        (size_t)size_divide_up((int64_t)((size_t)count * size), sizeof(phasor)) * sizeof(phasor);
    return offset;
}

struct fourier_plan fourier_plan_of(const struct core *core)
{
    struct fourier_plan plan = {.is_inverse = core->options & CORE_INVERSE,
                                .is_real = core->options & CORE_REAL,
                                .is_single = core->dtype == DTYPE_F32 || core->dtype == DTYPE_C64,
                                .scale = core->scale};
    plan.length = plan.padded = (int32_t)(core->columns / (1 + plan.is_real));
    plan.given = (int32_t)core->length * (1 + dtype_is_complex(core->dtype));
    plan.made = (int32_t)core->width * (1 + dtype_is_complex(core->result));
    if (!choose_radices(&plan)) {
        plan.padded = convolution_length(2 * plan.length - 1);
        choose_radices(&plan);
    }
    bool convolves = plan.padded > plan.length;
    size_t size = sizeof(phasor) / (1 + plan.is_single);
    plan.places = reserve(&plan, convolves ? 0 : plan.length, sizeof(int32_t));
    plan.roots = reserve(&plan, plan.padded, size);
    plan.turns = reserve(&plan, plan.is_real ? plan.length / 2 + 1 : 0, size);
    plan.chirp = reserve(&plan, convolves ? plan.length : 0, size);
    plan.spectrum = reserve(&plan, convolves ? plan.padded : 0, size);
    return plan;
}

size_t fourier_fill_size(const struct fourier_plan *plan)
{
    return plan->size + (size_t)plan->padded * (sizeof(phasor) + sizeof(wave) + sizeof(int32_t));
}

/* exp(-2 pi i k / count). Whole quarter turns come out as integers, so symmetries are exact. */
static phasor root_of(int64_t k, int64_t count)
{
    int64_t quarters = (8 * k + count) / (2 * count);
    struct pair share =
        pair_divide(pair_of((double)(4 * k - quarters * count), 0), pair_of((double)count, 0));
    struct angle angle = {
        pair_normalise(pair_multiply(share, pair_of(MATH_HALF_PI, MATH_HALF_PI_LOW))),
        (uint64_t)quarters};
    return (phasor){angle_cos(angle), -angle_sin(angle)};
}

static void store(const struct fourier_plan *plan, char *table, int32_t k, phasor x)
{
    if (plan->is_single)
        memcpy(table + (size_t)k * sizeof(float[2]), (float[2]){(float)x.re, (float)x.im},
               sizeof(float[2]));
    else
        memcpy(table + (size_t)k * sizeof x, &x, sizeof x);
}

/* Each pass takes the lowest digit that is left of a frequency, and makes it the highest. */
static void fill_places(const struct fourier_plan *plan, int32_t *places)
{
    places[0] = 0;
    for (int32_t i = 0, done = 1; i < plan->pass_count; done *= plan->radices[i++])
        for (int32_t k = done, part = plan->padded / (done * plan->radices[i]);
             k < done * plan->radices[i]; k++)
            places[k] = places[k - done] + part;
}

static void fill_chirp(const struct fourier_plan *plan, char *tables, const phasor *roots,
                       wave *line)
{
    memset(line, 0, (size_t)plan->padded * sizeof *line);
    for (int32_t k = 0; k < plan->length; k++) {
        phasor chirp = root_of((int64_t)k * k % (2 * plan->length), 2 * plan->length);
        store(plan, tables + plan->chirp, k, chirp);
        line[k] = line[(plan->padded - k) % plan->padded] = wave_of(chirp.re, -chirp.im);
    }
    run_passes(plan, roots, line, false);
    /* The spectrum is even, and the mean of two equal values has less of their rounding errors. */
    int32_t *places = (int32_t *)(line + plan->padded);
    fill_places(plan, places);
    for (int32_t k = 0; k < plan->padded; k++) {
        wave twice = wave_plus(line[places[k]], line[places[k == 0 ? 0 : plan->padded - k]]);
        store(plan, tables + plan->spectrum, places[k],
              (phasor){twice.re / (2 * plan->padded), twice.im / (2 * plan->padded)});
    }
}

void fourier_fill(const struct fourier_plan *plan, char *tables)
{
    phasor *roots = (phasor *)(tables + plan->size);
    for (int32_t k = 0; k < plan->padded; k++) {
        int32_t mirror = plan->padded - k;
        roots[k] =
            k <= mirror ? root_of(k, plan->padded) : (phasor){roots[mirror].re, -roots[mirror].im};
        store(plan, tables + plan->roots, k, roots[k]);
    }
    for (int32_t k = 0; plan->is_real && k <= plan->length / 2; k++)
        store(plan, tables + plan->turns, k, root_of(k, 2 * plan->length));
    if (plan->padded == plan->length)
        fill_places(plan, (int32_t *)(tables + plan->places));
    else
        fill_chirp(plan, tables, roots, (wave *)(roots + plan->padded));
}
