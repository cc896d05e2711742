/* Copies, products and scales. */

TEAM_INLINE number copied(const struct matrix_step *s, int64_t matrix, int64_t i, int64_t j)
{
    if (!s->from.data)
        return real_number(i == j && !(s->options & MATRIX_ZEROS));
    if (!(s->options & MATRIX_HERMITIAN) || j < i)
        return element_of(&s->from, matrix, i, j);
    number mirrored = element_of(&s->from, matrix, j, i);
    return i == j ? real_number(re_of(mirrored)) : conjugate(mirrored);
}

/* Returns the largest key that it has met. */
TEAM_INLINE int64_t copy_row(const struct matrix_step *s, struct matrix_part part, int64_t i,
                             double factor)
{
    const int64_t start =
        s->options & MATRIX_UPPER ? least(most(i, part.left), part.right) : part.left;
    const int64_t end =
        s->options & MATRIX_LOWER ? least(most(i + 1, part.left), part.right) : part.right;
    const int64_t to_step = s->to.step, from_step = s->from.step;
    const bool is_result = s->options & MATRIX_IS_RESULT;
    const bool conjugates = s->from.is_conjugate != s->to.is_conjugate;
    number *to = row_of(&s->to, part.matrix, i);
    int64_t key = 0;
    FOR_ALONG (j, part.left, start)
        to[j * to_step] = real_number(0);
    FOR_ALONG (j, end, part.right)
        to[j * to_step] = real_number(0);
    if (!s->from.data || (s->options & MATRIX_HERMITIAN)) {
        FOR_ALONG (j, start, end) {
            number x = copied(s, part.matrix, i, j);
            key = most(key, key_of(x));
            to[j * to_step] = x;
        }
        return key;
    }
    const number *from = row_of(&s->from, part.matrix, i);
    FOR_ALONG (j, start, end) {
        number x =
            scaled(chosen(conjugates, conjugate(from[j * from_step]), from[j * from_step]), factor);
        key = most(key, key_of(x));
        to[j * to_step] = chosen(is_result, as_result(x), x);
    }
    return key;
}

TEAM_ROUTINE void copy_part(const struct matrix_step *s, struct matrix_part part)
{
    double factor = s->by.data ? re_of(*row_of(&s->by, part.matrix, 0)) : 1;
    int64_t key = 0;
    FOR_LINES (i, part.top, part.bottom)
        key = most(key, copy_row(s, part, i, factor));
    if ((s->options & MATRIX_CHECKS) && !is_finite_key(key))
        team_note(s->faults + part.matrix, MATRIX_NOT_FINITE);
}

TEAM_ROUTINE void multiply_part(const struct matrix_step *s, struct matrix_part part)
{
    const bool subtracts = s->options & MATRIX_SUBTRACTS;
    FOR_LINES (i, part.top, part.bottom) {
        number *to = row_of(&s->to, part.matrix, i);
        FOR_ALONG (j, s->options & MATRIX_UPPER ? most(i, part.left) : part.left, part.right) {
            number sum = subtracts ? to[j] : real_number(0);
            for (int64_t k = 0; k < s->from.columns; k++) {
                number a = element_of(&s->from, part.matrix, i, k);
                sum = add_product(sum, subtracts ? negated(a) : a,
                                  element_of(&s->by, part.matrix, k, j));
            }
            to[j] = sum;
        }
    }
}

TEAM_INLINE void clear_fault(const struct matrix_step *s, int64_t matrix)
{
    if (team_leads())
        s->faults[matrix] = MATRIX_SOUND;
}

TEAM_ROUTINE void measure(const struct matrix_step *s, int64_t matrix)
{
    const double largest_unit = 0x1p700; /* that MATRIX_NORM can still multiply */
    int64_t key = 0;
    for (int64_t i = 0; i < s->from.rows; i++)
        key = most(key, largest_key(row_of(&s->from, matrix, i), s->from.columns));
    double unit = unit_for(key);
    if (team_leads())
        *row_of(&s->to, matrix, 0) =
            real_number((unit < largest_unit ? unit : largest_unit) * MATRIX_NORM);
}
