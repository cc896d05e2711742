/* Gaussian elimination, Cholesky's form of it, and triangular systems. */

/* The first of the largest. */
TEAM_INLINE int64_t find_pivot(const number *x, int64_t count)
{
    int64_t key = 0, place = count;
    FOR_ALONG (i, 0, count)
        key = most(key, bits_of(size_of(x[i])));
    key = line_most(key);
    FOR_ALONG (i, 0, count)
        place = least(place, bits_of(size_of(x[i])) == key ? i : count);
    return -line_most(-place);
}

TEAM_INLINE void exchange(number *a, number *b)
{
    number held = *a;
    *a = *b;
    *b = held;
}

/* A column with only zeros is left as it is. */
TEAM_ROUTINE void eliminate(const struct matrix_step *s, int64_t matrix)
{
    const int64_t count = s->to.rows, length = s->to.columns;
    for (int64_t j = 0; j < count; j++) {
        number *column = row_of(&s->to, matrix, j);
        int64_t distance = find_pivot(column + j, length - j);
        number pivot = column[j + distance];
        team_sync();
        if (team_leads())
            row_of(&s->by, matrix, 0)[j] = real_number((double)distance);
        FOR_TEAM (k, 0, count)
            exchange(row_of(&s->to, matrix, k) + j, row_of(&s->to, matrix, k) + j + distance);
        team_sync();
        if (key_of(pivot) == 0)
            continue;
        FOR_TEAM (i, j + 1, length)
            column[i] = quotient(column[i], pivot);
        for (int64_t k = j + 1; k < count; k++) {
            number *later = row_of(&s->to, matrix, k), top = later[j];
            FOR_TEAM (i, j + 1, length)
                later[i] = add_product(later[i], negated(column[i]), top);
        }
        team_sync();
    }
}

TEAM_INLINE void swap_strip(const struct matrix_step *s, int64_t matrix, int64_t first,
                            int64_t count)
{
    for (int64_t i = 0; i < s->by.columns; i++) {
        number *upper = row_of(&s->to, matrix, i) + first;
        number *lower = upper + index_at(&s->by, matrix, i) * s->to.pitch;
        if (lower != upper) {
            FOR_STRIP (j, count)
                exchange(upper + j, lower + j);
        }
    }
}

/* A thread with strips of several columns takes them all at once, which makes long runs. */
TEAM_ROUTINE void swap_rows(const struct matrix_step *s, struct matrix_part part)
{
    if (STRIP > 1) {
        swap_strip(s, part.matrix, part.left, part.right - part.left);
        return;
    }
    EACH_STRIP(swap_strip, s, part)
}

TEAM_ROUTINE void sign_by_swaps(const struct matrix_step *s, int64_t matrix)
{
    if (!team_leads())
        return;
    number *first = row_of(&s->to, matrix, 0);
    for (int64_t i = 0; i < s->by.columns; i++)
        *first = chosen(index_at(&s->by, matrix, i) != 0, negated(*first), *first);
    *first = as_result(*first);
}

/* A pivot that is no larger than the rounding error of what was taken from it may as well be 0. */
TEAM_INLINE int32_t pivot_fault(number pivot, double taken)
{
    return !is_finite_key(key_of(pivot)) ? MATRIX_OVERFLOWS
           : size_of(pivot) <= taken     ? MATRIX_IS_SINGULAR
                                         : MATRIX_SOUND;
}

TEAM_INLINE double rounding_of(number lower, number upper)
{
    return EPSILON * size_of(lower) * size_of(upper);
}

/* An overflow spreads to the last pivot, and only that one says so, so that the parts agree. */
TEAM_ROUTINE void check_pivots(const struct matrix_step *s, struct matrix_part part)
{
    const int64_t last = s->to.rows - 1;
    const bool overflows = !is_finite_key(key_of(row_of(&s->to, part.matrix, last)[last]));
    FOR_TEAM (j, part.left, part.right) {
        const number *row = row_of(&s->to, part.matrix, j), *column = row - j * s->to.pitch + j;
        double taken = 0;
        for (int64_t k = 0; k < j; k++)
            taken += rounding_of(row[k], column[k * s->to.pitch]);
        if (pivot_fault(row[j], taken) != MATRIX_SOUND)
            team_note(s->faults + part.matrix, overflows ? MATRIX_OVERFLOWS : MATRIX_IS_SINGULAR);
    }
}

TEAM_INLINE void substitute_strip(const struct matrix_step *s, int64_t matrix, int64_t first,
                                  int64_t count)
{
    const int64_t size = s->to.rows;
    const bool is_upper = s->options & MATRIX_UPPER;
    for (int64_t done = 0; done < size; done++) {
        int64_t i = is_upper ? size - 1 - done : done, start = is_upper ? i + 1 : 0;
        number *row = row_of(&s->to, matrix, i) + first, sums[STRIP];
        FOR_STRIP (j, count)
            sums[j] = row[j];
        for (int64_t k = start; k < start + done; k++) {
            const number factor = negated(element_of(&s->from, matrix, i, k));
            const number *known = row_of(&s->to, matrix, k) + first;
            FOR_STRIP (j, count)
                sums[j] = add_product(sums[j], factor, known[j]);
        }
        if (s->by.data) {
            const number inverse = element_of(&s->by, matrix, 0, i);
            FOR_STRIP (j, count)
                row[j] = times(sums[j], inverse);
        } else if (s->options & MATRIX_UNIT) {
            FOR_STRIP (j, count)
                row[j] = sums[j];
        } else {
            const number diagonal = element_of(&s->from, matrix, i, i);
            FOR_STRIP (j, count)
                row[j] = quotient(sums[j], diagonal);
        }
    }
}

TEAM_ROUTINE void substitute(const struct matrix_step *s,
                             struct matrix_part part){EACH_STRIP(substitute_strip, s, part)}

TEAM_ROUTINE void cholesky_block(const struct matrix_step *s, int64_t matrix)
{
    const int64_t size = s->to.rows;
    for (int64_t j = 0; j < size; j++) {
        number *row = row_of(&s->to, matrix, j);
        double pivot = re_of(row[j]), root = sqrt(pivot);
        team_sync();
        if (!(pivot > 0)) {
            team_note(s->faults + matrix, MATRIX_INDEFINITE);
            return;
        }
        FOR_TEAM (k, j, size)
            row[k] = k == j ? real_number(root) : shrunk(row[k], root);
        team_sync();
        for (int64_t i = j + 1; i < size; i++) {
            number *later = row_of(&s->to, matrix, i), factor = negated(conjugate(row[i]));
            FOR_TEAM (k, i, size)
                later[k] = add_product(later[k], factor, row[k]);
        }
        team_sync();
    }
}
