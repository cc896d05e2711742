/* Implicit QR sweeps on a real symmetric tridiagonal matrix, or with MATRIX_SINGULAR on an upper
 * bidiagonal one. They are sequential, so one thread makes them, and writes their rotations to logs
 * that a wide step then applies to the vectors.
 *
 * `by` is the log of the left vectors, `with` that of the right ones, and `extra` the struct
 * iteration. The columns of a log are its room for rotations. */

enum {
    SWEEPS_PER_VALUE = 60, /* at most; about two are usual */
    PATIENCE = 8 /* sweeps on a block before what is small beside the whole of it is dropped */
};

/* A block without a zero off its diagonal, seen from the end at which its sweeps begin. */
struct band {
    number *diagonal, *beside;
    int64_t size, first, direction;
    struct rotation *left, *right; /* the logs, or NULL */
};

TEAM_INLINE double *diagonal_at(const struct band *b, int64_t k)
{
    return (double *)(b->diagonal + k * b->direction);
}

TEAM_INLINE double *beside_at(const struct band *b, int64_t k)
{
    return (double *)(b->beside + k * b->direction);
}

struct turn {
    double c, s, length;
};

TEAM_INLINE struct turn logged_turn(const struct band *b, struct rotation *log, int64_t k, double f,
                                    double g)
{
    struct givens found = givens_of(real_number(f), real_number(g));
    struct turn turn = {re_of(found.c), re_of(found.s), found.length};
    if (log) {
        int64_t row = b->first + k * b->direction;
        struct rotation entry = {turn.c, turn.s, (int32_t)row, (int32_t)(row + b->direction)};
        log[++log->first] = entry;
    }
    return turn;
}

TEAM_INLINE double hypotenuse(double a, double b)
{
    return givens_of(real_number(a), real_number(b)).length;
}

/* Of the rotation by the smaller angle that makes [[a, b], [b, d]] diagonal. */
TEAM_INLINE double jacobi_tangent(double a, double b, double d)
{
    double half = (d - a) / 2;
    return b / (half + copysign(hypotenuse(half, b), half));
}

/* With Wilkinson's shift. A block of two is solved outright, which is exact more often. */
TEAM_INLINE void sweep_symmetric(const struct band *b)
{
    const int64_t last = b->size - 1;
    double corner = *beside_at(b, last - 1);
    double tangent = jacobi_tangent(*diagonal_at(b, last - 1), corner, *diagonal_at(b, last));
    if (last == 1) {
        logged_turn(b, b->left, 0, 1, -tangent);
        *diagonal_at(b, 0) -= tangent * corner;
        *diagonal_at(b, 1) += tangent * corner;
        *beside_at(b, 0) = 0;
        return;
    }
    double here = *diagonal_at(b, 0), next = *beside_at(b, 0), bulge = next;
    double x = here - (*diagonal_at(b, last) + tangent * corner);
    for (int64_t k = 0; k < last; k++) {
        struct turn turn = logged_turn(b, b->left, k, x, bulge);
        double below = *diagonal_at(b, k + 1), moved = (below - here) * turn.s + 2 * next * turn.c;
        if (k > 0)
            *beside_at(b, k - 1) = turn.length;
        *diagonal_at(b, k) = here + turn.s * moved;
        here = below - turn.s * moved;
        x = turn.c * moved - next;
        double further = k + 1 < last ? *beside_at(b, k + 1) : 0;
        bulge = turn.s * further;
        next = turn.c * further;
    }
    *diagonal_at(b, last) = here;
    *beside_at(b, last - 1) = x;
}

/* Demmel and Kahan's sweep, which subtracts nothing, and so deflates a zero on the diagonal. */
TEAM_INLINE void sweep_unshifted(const struct band *b)
{
    const int64_t last = b->size - 1;
    struct turn right = {1, 0, 0}, left = right;
    for (int64_t k = 0; k < last; k++) {
        right = logged_turn(b, b->right, k, *diagonal_at(b, k) * right.c, *beside_at(b, k));
        if (k > 0)
            *beside_at(b, k - 1) = left.s * right.length;
        left = logged_turn(b, b->left, k, left.c * right.length, *diagonal_at(b, k + 1) * right.s);
        *diagonal_at(b, k) = left.length;
    }
    double corner = *diagonal_at(b, last) * right.c;
    *diagonal_at(b, last) = corner * left.c;
    *beside_at(b, last - 1) = corner * left.s;
}

/* Golub and Kahan's, shifted by the smaller singular value of the last two rows. */
TEAM_INLINE void sweep_shifted(const struct band *b)
{
    const int64_t last = b->size - 1;
    double near = fabs(*diagonal_at(b, last - 1)), far = fabs(*diagonal_at(b, last));
    double corner = *beside_at(b, last - 1), here = *diagonal_at(b, 0), next = *beside_at(b, 0);
    double shift =
        near / (hypotenuse(near + far, corner) + hypotenuse(near - far, corner)) * 2 * far;
    double x = (fabs(here) - shift) * (copysign(1.0, here) + shift / here), bulge = next;
    for (int64_t k = 0; k < last; k++) {
        struct turn right = logged_turn(b, b->right, k, x, bulge);
        double below = *diagonal_at(b, k + 1), further = k + 1 < last ? *beside_at(b, k + 1) : 0;
        if (k > 0)
            *beside_at(b, k - 1) = right.length;
        struct turn left =
            logged_turn(b, b->left, k, right.c * here + right.s * next, right.s * below);
        *diagonal_at(b, k) = left.length;
        next = right.c * next - right.s * here;
        below *= right.c;
        x = left.c * next + left.s * below;
        here = left.c * below - left.s * next;
        bulge = left.s * further;
        next = left.c * further;
    }
    *diagonal_at(b, last) = here;
    *beside_at(b, last - 1) = x;
}

/* The bits of the largest rounding error in the block. */
TEAM_INLINE int64_t noise_of(const struct band *b)
{
    int64_t key = bits_of(*diagonal_at(b, b->size - 1));
    for (int64_t k = 0; k < b->size - 1; k++)
        key = most(key, most(bits_of(*diagonal_at(b, k)), bits_of(*beside_at(b, k))));
    return bits_of(f64_from_bits((uint64_t)key) * EPSILON);
}

/* Returns whether the block has split. */
TEAM_INLINE bool drop_noise(const struct band *b, bool is_singular)
{
    const int64_t noise = most(noise_of(b), bits_of(0x1p-1000));
    bool splits = false;
    for (int64_t k = 0; k < b->size; k++) {
        if (is_singular && bits_of(*diagonal_at(b, k)) <= noise)
            *diagonal_at(b, k) = 0;
        if (k > 0 && bits_of(*beside_at(b, k - 1)) <= noise) {
            *beside_at(b, k - 1) = 0;
            splits = true;
        }
    }
    return splits;
}

TEAM_INLINE void sweep_bidiagonal(const struct band *b)
{
    int64_t smallest = INT64_MAX;
    for (int64_t k = 0; k < b->size; k++)
        smallest = least(smallest, bits_of(*diagonal_at(b, k)));
    if (smallest <= noise_of(b))
        sweep_unshifted(b);
    else
        sweep_shifted(b);
}

/* Whether the element between values k and k + 1 is negligible beside them. It then becomes 0. */
TEAM_INLINE bool splits_at(const number *diagonal, number *beside, int64_t k)
{
    double between = re_of(beside[k]), bound = fabs(re_of(diagonal[k]) * re_of(diagonal[k + 1]));
    if (between * between > EPSILON * EPSILON / 4 * bound)
        return false;
    beside[k] = real_number(0);
    return true;
}

/* Finds the last block that needs a sweep, if any does. Sweeps run toward its smaller end. */
TEAM_INLINE bool find_block(struct iteration *at, const number *diagonal, number *beside,
                            int64_t size)
{
    while (at->settled < size - 1 && splits_at(diagonal, beside, size - 2 - at->settled))
        at->settled++;
    int64_t high = size - 1 - at->settled, low = high - 1;
    if (high == 0)
        return false;
    while (low > 0 && !splits_at(diagonal, beside, low - 1))
        low--;
    if (at->direction == 0 || high < at->low || low > at->high)
        at->direction = size_of(diagonal[low]) >= size_of(diagonal[high]) ? 1 : -1;
    at->stalled = low == at->low && high == at->high ? at->stalled : 0;
    at->low = low;
    at->high = high;
    return true;
}

TEAM_INLINE struct rotation *open_log(const struct matrix *log, int64_t matrix)
{
    struct rotation *entries = log->data ? (struct rotation *)row_of(log, matrix, 0) : NULL;
    if (entries)
        entries->first = 0;
    return entries;
}

TEAM_ROUTINE void diagonalise(const struct matrix_step *s, int64_t matrix)
{
    if (!team_leads())
        return;
    const bool is_singular = s->options & MATRIX_SINGULAR;
    number *diagonal = row_of(&s->to, matrix, 0), *beside = row_of(&s->from, matrix, 0);
    struct rotation *left = open_log(&s->by, matrix), *right = open_log(&s->with, matrix);
    struct iteration *kept = (struct iteration *)row_of(&s->extra, matrix, 0),
                     at = {0, 0, 0, 0, 0, 0};
    if (s->options & MATRIX_RESUMES)
        at = *kept;
    int32_t fault = MATRIX_SOUND;
    while (fault == MATRIX_SOUND && find_block(&at, diagonal, beside, s->to.columns)) {
        /* Seen from its other end, an upper bidiagonal matrix is the transpose of one. */
        bool falls = at.direction > 0, swaps = is_singular && !falls;
        int64_t first = falls ? at.low : at.high;
        struct band b = {diagonal + first, beside + first - !falls, at.high - at.low + 1, first,
                         at.direction,     swaps ? right : left,    swaps ? left : right};
        if (left && left->first + b.size - 1 > s->by.columns)
            fault = MATRIX_UNFINISHED;
        else if (++at.sweeps > SWEEPS_PER_VALUE * s->to.columns)
            fault = MATRIX_DIVERGES;
        else if (++at.stalled > PATIENCE && drop_noise(&b, is_singular))
            continue;
        else if (is_singular)
            sweep_bidiagonal(&b);
        else
            sweep_symmetric(&b);
    }
    *kept = at;
    s->faults[matrix] = fault;
}

/* The second row of a rotation is mostly the first of the next, and then stays in registers. */
TEAM_INLINE void rotate_strip(const struct matrix_step *s, int64_t matrix, int64_t first,
                              int64_t count)
{
    const struct rotation *log = (const struct rotation *)row_of(&s->by, matrix, 0);
    const struct rotation *end = log + 1 + log->first;
    const int64_t pitch = s->to.pitch * (1 + NUMBER_IS_COMPLEX);
    double *top = (double *)row_of(&s->to, matrix, 0) + first, held[STRIP];
    for (log++; log < end;) {
        int32_t place = log->first;
        double *row = top + place * pitch;
        FOR_STRIP (j, count)
            held[j] = row[j];
        for (; log < end && log->first == place; place = log++->second) {
            const double cosine = log->c, sine = log->s;
            double *next = top + log->second * pitch;
            FOR_STRIP (j, count) {
                double other = next[j];
                row[j] = fma(cosine, held[j], sine * other);
                held[j] = fma(-sine, held[j], cosine * other);
            }
            row = next;
        }
        FOR_STRIP (j, count)
            row[j] = held[j];
    }
}

TEAM_ROUTINE void rotate_rows(const struct matrix_step *s, struct matrix_part part)
{
    EACH_STRIP(rotate_strip, s, part)
}
