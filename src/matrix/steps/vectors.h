/* Eigenvectors and singular vectors: finding those of a triangle, and their order and phases. */

/* Where two eigenvalues are equal, a rounding error stands in for their difference. */
TEAM_ROUTINE void back_substitute(const struct matrix_step *s, struct matrix_part part)
{
    const double least_gap = 0x1p-500, largest = 0x1p100; /* no quotient can then overflow */
    FOR_TEAM (k, part.left, part.right) {
        number *y = row_of(&s->to, part.matrix, k), value = row_of(&s->from, part.matrix, k)[k];
        double floor = EPSILON * size_of(value) + least_gap;
        for (int64_t j = k; j < s->to.columns; j++)
            y[j] = real_number(j == k);
        for (int64_t i = k - 1; i >= 0; i--) {
            const number *row = row_of(&s->from, part.matrix, i);
            number sum = real_number(0), gap = minus(value, row[i]);
            for (int64_t j = i + 1; j <= k; j++)
                sum = add_product(sum, row[j], y[j]);
            y[i] = quotient(sum, size_of(gap) < floor ? real_number(floor) : gap);
            double unit = size_of(y[i]) > largest ? unit_for(key_of(y[i])) : 1;
            for (int64_t j = i; unit != 1 && j <= k; j++)
                y[j] = scaled(y[j], unit);
        }
    }
}

/* Eigenvalues rise by their real and then their imaginary part, and singular values fall. */
TEAM_INLINE number sort_key_of(const struct matrix_step *s, int64_t matrix, int64_t i)
{
    number value = element_of(&s->from, matrix, 0, i);
    return s->options & MATRIX_SINGULAR    ? real_number(-fabs(re_of(value)))
           : s->options & MATRIX_HERMITIAN ? real_number(re_of(value))
                                           : value;
}

TEAM_ROUTINE void order_values(const struct matrix_step *s, struct matrix_part part)
{
    const double scale = re_of(*row_of(&s->with, part.matrix, 0));
    FOR_TEAM (i, part.left, part.right) {
        const number own = sort_key_of(s, part.matrix, i);
        int64_t place = 0;
        for (int64_t j = 0; j < s->from.columns; j++) {
            number other = sort_key_of(s, part.matrix, j);
            int wins_tie = im_of(other) == im_of(own) ? j < i : im_of(other) < im_of(own);
            place += re_of(other) == re_of(own) ? wins_tie : re_of(other) < re_of(own);
        }
        number value = s->options & MATRIX_SINGULAR ? negated(own) : own;
        set_element(&s->to, part.matrix, 0, place, as_result(shrunk(value, scale)));
        row_of(&s->by, part.matrix, 0)[i] = real_number((double)place);
        row_of(&s->extra, part.matrix, 0)[i] =
            real_number(re_of(element_of(&s->from, part.matrix, 0, i)) < 0 ? -1 : 1);
    }
}

/* The element of a vector that is to be real and positive, and the magnitude that it gets. */
struct leader {
    int64_t place;
    double magnitude;
    number phase; /* that makes it so */
};

/* It is the first of those that rounding alone keeps from being the largest, and it is made the
 * largest, so that no rounding, now or to single precision, can change which one it is. */
TEAM_INLINE struct leader find_leader(const number *x, int64_t count, double unit, bool is_single)
{
    const double rounding = is_single ? 0x1p-23 : EPSILON, margin = is_single ? 1 : 8;
    int64_t key = 0, rival = 0, place = count;
    FOR_ALONG (i, 0, count)
        key = most(key, bits_of(squared(scaled(x[i], unit))));
    const double bound = f64_from_bits((uint64_t)line_most(key)) * (1 - 4 * margin * rounding);
    FOR_ALONG (i, 0, count)
        place = least(place, squared(scaled(x[i], unit)) >= bound ? i : count - 1);
    place = -line_most(-place);
    FOR_ALONG (i, 0, count)
        rival = most(rival, i == place ? 0 : bits_of(squared(scaled(x[i], unit))));
    double own = sqrt(squared(scaled(x[place], unit)));
    double other = sqrt(f64_from_bits((uint64_t)line_most(rival))) *
                   (1 + NUMBER_IS_COMPLEX * (rounding + 4 * EPSILON));
    struct leader leader = {place, own > other ? own : other,
                            shrunk(conjugate(scaled(x[place], unit)), own)};
    return leader;
}

TEAM_INLINE void align_row(const struct matrix_step *s, int64_t matrix, int64_t i)
{
    const int64_t count = s->from.columns;
    const bool has_value = i < s->by.columns, follows = s->options & MATRIX_FOLLOWS;
    const bool is_real = s->with.data && im_of(element_of(&s->with, matrix, 0, i)) == 0;
    const int64_t place = has_value ? index_at(&s->by, matrix, i) : i;
    number *x = row_of(&s->from, matrix, i), *turns = row_of(&s->extra, matrix, 0);
    struct leader leader = {-1, 0, follows && has_value ? turns[i] : real_number(1)};
    double unit = 1, length = 1;
    if (!follows) {
        unit = s->options & MATRIX_NORMALISES ? unit_for(largest_key(x, count)) : 1;
        leader = find_leader(x, count, unit, s->options & MATRIX_SINGLE);
        if (has_value && line_slot() == 0)
            turns[i] = times(turns[i], leader.phase);
    }
    if (s->options & MATRIX_NORMALISES) {
        double sums[STRIP] = {0};
        for (int64_t first = line_slot(); first < count; first += LINE_WIDTH) {
            FOR_STRIP (j, least(STRIP, count - first)) {
                number y = times(scaled(x[first + j], unit), leader.phase);
                sums[j] += squared(is_real ? real_number(re_of(y)) : y);
            }
        }
        length = sqrt(line_total(sums));
    }
    FOR_ALONG (j, 0, count) {
        number y = j == leader.place ? real_number(leader.magnitude)
                                     : times(scaled(x[j], unit), leader.phase);
        y = shrunk(is_real ? real_number(re_of(y)) : s->to.is_conjugate ? conjugate(y) : y, length);
        row_of(&s->to, matrix, place)[j * s->to.step] = as_result(y);
    }
}

TEAM_ROUTINE void align_rows(const struct matrix_step *s, struct matrix_part part)
{
    FOR_LINES (i, part.top, part.bottom)
        align_row(s, part.matrix, i);
}
