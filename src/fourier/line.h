/* The whole transform of a line. It is included as fourier/passes.h is, and needs one more
 * function, `lanes_canonical`. An inverse is the forward transform, read backward. */

#include "fourier/passes.h"

TEAM_INLINE const phasor *table_at(const char *tables, size_t offset)
{
    return (const phasor *)(tables + offset);
}

/* From half of a real signal's spectrum to that of the line of its pairs. */
TEAM_INLINE void fold_spectrum(const struct fourier_plan *plan, const phasor *turns, wave *line)
{
    const int length = plan->length;
    FOR_TEAM (k, 0, length / 2 + 1) {
        wave near = line[k], far = wave_conjugate(line[length - k]);
        if (k == 0) {
            line[0] = wave_of(near.re + far.re, near.re - far.re);
            continue;
        }
        phasor back = {turns[k].re, -turns[k].im};
        wave even = wave_plus(near, far),
             odd = wave_times_i(wave_times(wave_minus(near, far), back));
        line[k] = wave_plus(even, odd);
        line[length - k] = wave_conjugate(wave_minus(even, odd));
    }
    team_sync();
}

/* Leaves the conjugate of the transform, in order, but for a factor of the chirp. */
TEAM_INLINE void convolve_with_chirp(const struct fourier_plan *plan, const char *tables,
                                     wave *line)
{
    const phasor *chirp = table_at(tables, plan->chirp),
                 *spectrum = table_at(tables, plan->spectrum);
    const lanes zero = {0};
    FOR_TEAM (k, 0, plan->padded)
        line[k] = k < plan->length ? wave_times(line[k], chirp[k]) : wave_of(zero, zero);
    team_sync();
    run_passes(plan, table_at(tables, plan->roots), line, false);
    FOR_TEAM (k, 0, plan->padded)
        line[k] = wave_conjugate(wave_times(line[k], spectrum[k]));
    team_sync();
    run_passes(plan, table_at(tables, plan->roots), line, true);
}

TEAM_INLINE wave frequency_at(const struct fourier_plan *plan, const char *tables, const wave *line,
                              int64_t k)
{
    if (plan->padded == plan->length)
        return line[((const int32_t *)(tables + plan->places))[k]];
    return wave_times(wave_conjugate(line[k]), table_at(tables, plan->chirp)[k]);
}

/* Adding zero leaves no negative one. */
TEAM_INLINE wave finished(wave x, real scale)
{
    return wave_of(lanes_canonical(x.re * scale + (real)0),
                   lanes_canonical(x.im * scale + (real)0));
}

/* The opposite of fold_spectrum. */
TEAM_INLINE void unfold_spectrum(const struct fourier_plan *plan, const char *tables,
                                 const wave *line, wave *result)
{
    const int length = plan->length;
    const real scale = (real)plan->scale, half = scale / 2;
    const lanes zero = {0};
    FOR_TEAM (k, 0, length / 2 + 1) {
        wave near = frequency_at(plan, tables, line, k);
        if (k == 0) {
            result[0] = finished(wave_of(near.re + near.im, zero), scale);
            result[length] = finished(wave_of(near.re - near.im, zero), scale);
            continue;
        }
        wave far = wave_conjugate(frequency_at(plan, tables, line, length - k)),
             even = wave_plus(near, far);
        wave odd =
            wave_times_i(wave_times(wave_minus(near, far), table_at(tables, plan->turns)[k]));
        result[k] = finished(wave_minus(even, odd), half);
        result[length - k] = finished(wave_conjugate(wave_plus(even, odd)), half);
    }
}

/* From the first line of the room to the second. */
TEAM_INLINE void transform_line(const struct fourier_plan *plan, const char *tables, wave *line,
                                bool is_inverse)
{
    wave *result = line + fourier_line_room(plan);
    if (plan->is_real && is_inverse)
        fold_spectrum(plan, table_at(tables, plan->turns), line);
    if (plan->padded == plan->length)
        run_passes(plan, table_at(tables, plan->roots), line, false);
    else
        convolve_with_chirp(plan, tables, line);
    if (plan->is_real && !is_inverse) {
        unfold_spectrum(plan, tables, line, result);
    } else {
        const real scale = (real)plan->scale;
        FOR_TEAM (k, 0, plan->length)
            result[k] = finished(
                frequency_at(plan, tables, line, is_inverse && k > 0 ? plan->length - k : k),
                scale);
    }
    team_sync();
}

/* The signal is at the start of the room. With a `response` it is filtered, not transformed.
 * Returns where the result begins. The team has met before, and meets after. */
TEAM_INLINE const wave *run_line(const struct fourier_plan *plan, const char *tables, wave *line,
                                 const void *response)
{
    const wave *result = line + fourier_line_room(plan);
    for (bool is_inverse = plan->is_inverse;; is_inverse = true) {
        transform_line(plan, tables, line, is_inverse);
        if (!response || is_inverse)
            return response ? result + plan->length - plan->made / 2 : result;
        FOR_TEAM (k, 0, plan->length + plan->is_real)
            line[k] = wave_times(result[k], ((const phasor *)response)[k]);
        team_sync();
    }
}
