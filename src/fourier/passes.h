/* The passes over a line, written once for both executors and both precisions. So there is no
 * guard.
 *
 * The includer first includes fourier/plan.h, says what a team is, as base/team.h does, and
 * defines two types: `real`, and `lanes`, which is that or a vector of it with a lane for each of
 * several lines. Nothing is fused, so that a processor without fma loses no speed. */

typedef struct {
    lanes re, im;
} wave;

typedef struct {
    real re, im;
} phasor;

TEAM_INLINE wave wave_of(lanes re, lanes im)
{
    wave x = {re, im};
    return x;
}

TEAM_INLINE wave wave_plus(wave a, wave b)
{
    return wave_of(a.re + b.re, a.im + b.im);
}

TEAM_INLINE wave wave_minus(wave a, wave b)
{
    return wave_of(a.re - b.re, a.im - b.im);
}

TEAM_INLINE wave wave_scaled(wave x, real factor)
{
    return wave_of(x.re * factor, x.im * factor);
}

TEAM_INLINE wave wave_times(wave x, phasor by)
{
    return wave_of(x.re * by.re - x.im * by.im, x.re * by.im + x.im * by.re);
}

TEAM_INLINE wave wave_conjugate(wave x)
{
    return wave_of(x.re, -x.im);
}

TEAM_INLINE wave wave_times_i(wave x)
{
    return wave_of(-x.im, x.re);
}

#define FOR_LEGS(k, first, end) TEAM_UNROLLED for (int k = (first); k < (end); k++)

enum { LEGS_MAX = 8 };

TEAM_INLINE void butterfly_of_four(wave a, wave b, wave c, wave d, wave *y)
{
    wave even = wave_plus(a, c), odd = wave_plus(b, d);
    wave rest = wave_minus(a, c), turned = wave_times_i(wave_minus(b, d));
    y[0] = wave_plus(even, odd);
    y[1] = wave_minus(rest, turned);
    y[2] = wave_minus(even, odd);
    y[3] = wave_plus(rest, turned);
}

TEAM_INLINE void butterfly_of_eight(const wave *x, wave *y)
{
    const real root_half = (real)0.70710678118654752440;
    wave even[4], odd[4];
    butterfly_of_four(x[0], x[2], x[4], x[6], even);
    butterfly_of_four(x[1], x[3], x[5], x[7], odd);
    odd[1] = wave_scaled(wave_minus(odd[1], wave_times_i(odd[1])), root_half);
    odd[2] = wave_of(odd[2].im, -odd[2].re);
    odd[3] = wave_scaled(wave_plus(odd[3], wave_times_i(odd[3])), -root_half);
    FOR_LEGS (k, 0, 4) {
        y[k] = wave_plus(even[k], odd[k]);
        y[k + 4] = wave_minus(even[k], odd[k]);
    }
}

/* Legs k and radix - k meet as their sum, which the cosines weigh, and their difference. The roots
 * of the radix are `stride` apart. */
TEAM_INLINE void butterfly_of_odd(int radix, const wave *x, wave *y, const phasor *roots,
                                  int stride)
{
    y[0] = x[0];
    FOR_LEGS (k, 1, radix / 2 + 1) {
        wave even = x[0], odd = x[0];
        y[0] = wave_plus(y[0], wave_plus(x[k], x[radix - k]));
        FOR_LEGS (j, 1, radix / 2 + 1) {
            phasor root = roots[j * k % radix * stride];
            wave term = wave_scaled(wave_minus(x[j], x[radix - j]), root.im);
            even = wave_plus(even, wave_scaled(wave_plus(x[j], x[radix - j]), root.re));
            odd = j == 1 ? term : wave_plus(odd, term);
        }
        y[k] = wave_plus(even, wave_times_i(odd));
        y[radix - k] = wave_minus(even, wave_times_i(odd));
    }
}

/* A pass cuts each of `blocks` blocks into `radix` parts of `part` elements. */
struct fourier_pass {
    wave *line;
    const phasor *roots;
    int blocks, part;
    bool joins; /* it is transposed: it takes the order that the other kind leaves, and undoes it */
};

TEAM_INLINE void small_pass(struct fourier_pass pass, int radix)
{
    const int count = pass.blocks * pass.part;
    FOR_PLACES (block, place, pass.blocks, pass.part) {
        wave *legs = pass.line + block * pass.part * radix + place, x[LEGS_MAX], y[LEGS_MAX];
        const int turn = place * pass.blocks;
        FOR_LEGS (k, 0, radix)
            x[k] = legs[k * pass.part];
        if (pass.joins && place > 0) {
            FOR_LEGS (k, 1, radix)
                x[k] = wave_times(x[k], pass.roots[k * turn]);
        }
        if (radix == 2) {
            y[0] = wave_plus(x[0], x[1]);
            y[1] = wave_minus(x[0], x[1]);
        } else if (radix == 4) {
            butterfly_of_four(x[0], x[1], x[2], x[3], y);
        } else if (radix == LEGS_MAX) {
            butterfly_of_eight(x, y);
        } else {
            butterfly_of_odd(radix, x, y, pass.roots, count);
        }
        if (!pass.joins && place > 0) {
            FOR_LEGS (k, 1, radix)
                y[k] = wave_times(y[k], pass.roots[k * turn]);
        }
        FOR_LEGS (k, 0, radix)
            legs[k * pass.part] = y[k];
    }
}

/* Too many legs for registers: the sums and differences go to the spare line. It never joins. */
TEAM_INLINE void large_pass(struct fourier_pass pass, int radix, wave *spare)
{
    const int count = pass.blocks * pass.part, half = radix / 2;
    FOR_PLACES (butterfly, j, count, half + 1) {
        const wave *legs =
            pass.line + butterfly / pass.part * pass.part * radix + butterfly % pass.part;
        wave *paired = spare + butterfly * radix, near = legs[j * pass.part];
        paired[j] = j == 0 ? near : wave_plus(near, legs[(radix - j) * pass.part]);
        if (j > 0)
            paired[radix - j] = wave_minus(near, legs[(radix - j) * pass.part]);
    }
    team_sync();
    FOR_PLACES (butterfly, k, count, half + 1) {
        const int place = butterfly % pass.part, turn = place * pass.blocks;
        const wave *paired = spare + butterfly * radix;
        wave *legs = pass.line + (butterfly - place) * radix + place;
        wave even = wave_plus(paired[0], wave_scaled(paired[1], pass.roots[k * count].re));
        wave odd = wave_scaled(paired[radix - 1], pass.roots[k * count].im);
        for (int j = 2, angle = k; j <= half; j++) {
            angle += angle + k < radix ? k : k - radix;
            even = wave_plus(even, wave_scaled(paired[j], pass.roots[angle * count].re));
            odd = wave_plus(odd, wave_scaled(paired[radix - j], pass.roots[angle * count].im));
        }
        if (k == 0) {
            legs[0] = even;
            continue;
        }
        wave near = wave_plus(even, wave_times_i(odd)), far = wave_minus(even, wave_times_i(odd));
        legs[k * pass.part] = place == 0 ? near : wave_times(near, pass.roots[k * turn]);
        legs[(radix - k) * pass.part] =
            place == 0 ? far : wave_times(far, pass.roots[(radix - k) * turn]);
    }
}

/* The forward transform of `padded` elements, from their order to that of the plan's places, or
 * with `joins` the other way. The team has met before, and meets after. */
TEAM_INLINE void run_passes(const struct fourier_plan *plan, const phasor *roots, wave *line,
                            bool joins)
{
    int done = 1;
    for (int i = 0; i < plan->pass_count; i++) {
        const int radix = plan->radices[joins ? plan->pass_count - 1 - i : i];
        const int rest = plan->padded / (done * radix);
        const struct fourier_pass pass = {line, roots, joins ? rest : done, joins ? done : rest,
                                          joins};
        if (radix == LEGS_MAX)
            small_pass(pass, LEGS_MAX);
        else if (radix == 4)
            small_pass(pass, 4);
        else if (radix == 2)
            small_pass(pass, 2);
        else if (radix == 3)
            small_pass(pass, 3);
        else if (radix == 5)
            small_pass(pass, 5);
        else if (!joins && radix == 7)
            small_pass(pass, 7);
        else if (!joins)
            large_pass(pass, radix, line + fourier_line_room(plan));
        done *= radix;
        team_sync();
    }
}
