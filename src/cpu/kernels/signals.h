/* The transform with a signal in each lane of a vector. The includer defines `real`, and `word` as
 * the signed integer of its size. */
#include "base/sizes.h"
#include "base/team.h"
#include "cpu/kernels/fused.h"

typedef real lanes __attribute__((vector_size(VECTOR_SIZE)));
typedef word lane_words __attribute__((vector_size(VECTOR_SIZE)));

enum { LANES = VECTOR_SIZE / sizeof(real) };

TEAM_INLINE lanes lanes_canonical(lanes x)
{
    const word quiet = (word)(sizeof(real) == sizeof(float) ? F32_QUIET_NAN : F64_QUIET_NAN);
    lane_words is_number = x == x; /* NOLINT(misc-redundant-expression): false for NaN */
    return (lanes)(((lane_words)x & is_number) | (quiet & ~is_number));
}

#include "fourier/line.h"

/* Transposing the real numbers of some signals gives the waves of a line. */
static void transform_signals(const struct transform_job *job)
{
    const struct fourier_plan plan = *job->plan;
    const int64_t given = plan.given, made = plan.made;
    const int size_index = __builtin_ctz(sizeof(real));
    wave *line = job->room;
    for (int64_t first = 0; first < job->count; first += LANES) {
        int64_t count = size_min(LANES, job->count - first);
        if (count < LANES)
            memset(line, 0, (size_t)given * sizeof(lanes));
        job->copies->matrix[size_index](line, (const real *)job->signals + first * given,
                                        (struct copy_axis){given, LANES, 1},
                                        (struct copy_axis){count, 1, given});
        const wave *result = run_line(&plan, job->tables, line, job->response);
        job->copies->matrix[size_index]((real *)job->results + first * made, result,
                                        (struct copy_axis){count, made, 1},
                                        (struct copy_axis){made, 1, LANES});
    }
}
