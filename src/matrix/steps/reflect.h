/* Householder reflectors, with the signs that LAPACK gives them. */

TEAM_ROUTINE void make_reflector(const struct matrix_step *s, int64_t matrix)
{
    const int64_t length = s->to.columns;
    number *u = row_of(&s->to, matrix, 0), tau = real_number(0);
    if (s->from.data != s->to.data) {
        FOR_TEAM (i, 0, length)
            u[i] = element_of(&s->from, matrix, 0, i);
        team_sync();
    }
    number head = u[0];
    int64_t key = largest_key(u + 1, length - 1);
    double beta = re_of(head), unit = safe_unit_for(most(key, key_of(head)));
    team_sync();
    if (key != 0 || im_of(head) != 0) {
        if (unit != 1) {
            head = scaled(head, unit);
            FOR_TEAM (i, 1, length)
                u[i] = scaled(u[i], unit);
            team_sync();
        }
        beta = -copysign(sqrt(squared(head) + re_of(dot(u + 1, u + 1, length - 1))), re_of(head));
        tau = number_of((beta - re_of(head)) / beta, im_of(head) / beta);
        number inverse = quotient(real_number(1), minus(head, real_number(beta)));
        beta /= unit;
        team_sync();
        FOR_TEAM (i, 1, length)
            u[i] = times(u[i], inverse);
    }
    if (team_leads()) {
        u[0] = real_number(1);
        *row_of(&s->by, matrix, 0) = tau;
        *row_of(&s->with, matrix, 0) = real_number(beta);
    }
}

TEAM_ROUTINE void reflect_rows(const struct matrix_step *s, struct matrix_part part)
{
    const int64_t length = s->to.columns;
    const number *u = row_of(&s->from, part.matrix, 0), tau = *row_of(&s->by, part.matrix, 0);
    FOR_LINES (i, part.top, part.bottom) {
        number *row = row_of(&s->to, part.matrix, i);
        const number factor = negated(times(tau, dot(row, u, length)));
        FOR_ALONG (j, 0, length)
            row[j] = add_product(row[j], factor, u[j]);
    }
}

TEAM_INLINE void reflect_strip(const struct matrix_step *s, int64_t matrix, int64_t first,
                               int64_t count)
{
    const int64_t length = s->to.rows, pitch = s->to.pitch;
    const number *u = row_of(&s->from, matrix, 0);
    const number factor = negated(conjugate(*row_of(&s->by, matrix, 0)));
    number *top = row_of(&s->to, matrix, 0) + first, sums[STRIP];
    FOR_STRIP (j, count)
        sums[j] = top[j];
    for (int64_t i = 1; i < length; i++) {
        FOR_STRIP (j, count)
            sums[j] = add_product(sums[j], u[i], top[i * pitch + j]);
    }
    FOR_STRIP (j, count)
        sums[j] = times(sums[j], factor);
    for (int64_t i = 0; i < length; i++) {
        const number weight = conjugate(u[i]);
        FOR_STRIP (j, count)
            top[i * pitch + j] = add_product(top[i * pitch + j], weight, sums[j]);
    }
}

TEAM_ROUTINE void reflect_columns(const struct matrix_step *s, struct matrix_part part)
{
    EACH_STRIP(reflect_strip, s, part)
}
