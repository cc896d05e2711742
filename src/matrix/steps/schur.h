/* The eigenvalues of a general matrix: balancing, and QR sweeps on its Hessenberg form.
 *
 * Real sweeps take two shifts at once, and leave blocks of two on the diagonal. Complex ones leave
 * a triangle. A real matrix has both in turn, so that its conjugate pairs are exact. */

enum {
    BALANCING_ROUNDS = 64,
    SHIFT_PATIENCE = 10, /* sweeps on a block between two odd shifts, which break a cycle */
    STALLED_MAX = 300
};

TEAM_INLINE void swap_places(const struct matrix_step *s, int64_t matrix, int64_t a, int64_t b)
{
    number *top = row_of(&s->to, matrix, 0);
    const int64_t size = s->to.rows, pitch = s->to.pitch;
    for (int64_t k = 0; k < size; k++) {
        exchange(top + a * pitch + k, top + b * pitch + k);
        if (s->from.data)
            exchange(row_of(&s->from, matrix, a) + k, row_of(&s->from, matrix, b) + k);
    }
    for (int64_t k = 0; k < size; k++)
        exchange(top + k * pitch + a, top + k * pitch + b);
}

/* Whether a row or column has only zeros from `low` to `high`, but at `own`. */
TEAM_INLINE bool is_isolated(const number *line, int64_t step, int64_t low, int64_t high,
                             int64_t own)
{
    for (int64_t k = low; k <= high; k++)
        if (k != own && key_of(line[k * step]) != 0)
            return false;
    return true;
}

/* Brings row and column i nearer to one size. Both sizes count the diagonal, as otherwise the
 * vectors of a nearly triangular matrix would suffer. Returns whether they have changed. */
TEAM_INLINE bool balance_place(const struct matrix_step *s, int64_t matrix, int64_t i)
{
    const double largest_factor = 0x1p8, least_gain = 0.95;
    const int64_t size = s->to.rows, pitch = s->to.pitch;
    number *row = row_of(&s->to, matrix, i), *column = row_of(&s->to, matrix, 0) + i;
    double across = 0, down = 0, factor = 1;
    for (int64_t k = 0; k < size; k++) {
        across += size_of(row[k]);
        down += size_of(column[k * pitch]);
    }
    while (down * factor * factor * 2 < across && factor < largest_factor)
        factor *= 2;
    while (down * factor * factor > across * 2 && factor > 1 / largest_factor)
        factor /= 2;
    if (across == 0 || down == 0 || down * factor + across / factor >= least_gain * (down + across))
        return false;
    for (int64_t k = 0; k < size; k++) {
        row[k] = scaled(row[k], 1 / factor);
        column[k * pitch] = scaled(column[k * pitch], factor);
        if (s->from.data)
            row_of(&s->from, matrix, i)[k] = scaled(row_of(&s->from, matrix, i)[k], factor);
    }
    return true;
}

/* Eigenvalues that can be read off go to the corners first, where no rounding reaches them. */
TEAM_ROUTINE void balance(const struct matrix_step *s, int64_t matrix)
{
    if (!team_leads())
        return;
    int64_t low = 0, high = s->to.rows - 1;
    for (int64_t i = high; i >= low; i--) {
        if (is_isolated(row_of(&s->to, matrix, i), 1, low, high, i)) {
            swap_places(s, matrix, i, high);
            i = high--;
        }
    }
    for (int64_t i = low; i <= high; i++) {
        if (is_isolated(row_of(&s->to, matrix, 0) + i, s->to.pitch, low, high, i)) {
            swap_places(s, matrix, i, low);
            i = low++;
        }
    }
    bool changes = true;
    for (int round = 0; changes && round < BALANCING_ROUNDS; round++) {
        changes = false;
        for (int64_t i = low; i <= high; i++)
            changes |= balance_place(s, matrix, i);
    }
}

/* The matrix, and the block of it that the sweeps are on. All threads of the team agree on it. */
struct hessenberg {
    number *top, *vectors; /* without the vectors, only the block is kept up */
    int64_t size, pitch, vector_pitch, low, high;
};

TEAM_INLINE number *entry_at(const struct hessenberg *h, int64_t i, int64_t j)
{
    return h->top + i * h->pitch + j;
}

TEAM_INLINE void turn_pairs(number *a, number *b, int64_t step, int64_t first, int64_t end,
                            number c, number s)
{
    FOR_TEAM (i, first, end) {
        number x = a[i * step], y = b[i * step];
        a[i * step] = add_product(times(s, y), c, x);
        b[i * step] = add_product(times(conjugate(c), y), negated(conjugate(s)), x);
    }
}

/* Turns rows and columns k and k + 1, so that (f, g) in those rows would become (length, 0). A
 * `bulge` in the block is the column that has those two. Returns the length. */
TEAM_INLINE double turn_place(const struct hessenberg *h, int64_t k, number f, number g,
                              int64_t bulge)
{
    struct givens turn = givens_of(f, g);
    team_sync();
    turn_pairs(entry_at(h, k, 0), entry_at(h, k + 1, 0), 1, most(bulge, h->low),
               h->vectors ? h->size : h->high + 1, conjugate(turn.c), conjugate(turn.s));
    if (h->vectors)
        turn_pairs(h->vectors + k * h->vector_pitch, h->vectors + (k + 1) * h->vector_pitch, 1, 0,
                   h->size, conjugate(turn.c), conjugate(turn.s));
    team_sync();
    turn_pairs(entry_at(h, 0, k), entry_at(h, 0, k + 1), h->pitch, h->vectors ? 0 : h->low,
               least(k + 3, h->high) + 1, turn.c, turn.s);
    if (bulge >= h->low && team_leads())
        *entry_at(h, k + 1, bulge) = real_number(0);
    team_sync();
    return turn.length;
}

/* [[a, b], [c, d]], whose eigenvalues are the shifts. */
struct corner {
    number a, b, c, d;
};

/* The odd shifts have LAPACK's figures. */
TEAM_INLINE struct corner corner_of(const struct hessenberg *h, bool is_odd)
{
    const int64_t k = h->high;
    struct corner own = {*entry_at(h, k - 1, k - 1), *entry_at(h, k - 1, k), *entry_at(h, k, k - 1),
                         *entry_at(h, k, k)};
    if (!is_odd)
        return own;
    double size = size_of(own.c) + size_of(*entry_at(h, k - 1, k - 2));
    number middle = plus(own.d, real_number(0.75 * size));
    struct corner odd = {middle, real_number(-0.4375 * size), real_number(size), middle};
    return odd;
}

#if NUMBER_IS_COMPLEX
TEAM_INLINE number square_root(number x)
{
    double larger = sqrt((givens_of(x, real_number(0)).length + fabs(x.re)) / 2);
    double other = larger == 0 ? 0 : x.im / (2 * larger);
    return x.re >= 0 ? number_of(larger, other) : number_of(fabs(other), copysign(larger, other));
}

/* The eigenvalue `far` from d is d + offset, and its vector is (offset, c). */
struct corner_values {
    number offset, far, near;
};

TEAM_INLINE struct corner_values values_of(struct corner m)
{
    double unit = unit_for(most(most(key_of(minus(m.a, m.d)), key_of(m.b)), key_of(m.c)));
    number half = scaled(minus(m.a, m.d), unit / 2),
           across = times(scaled(m.b, unit), scaled(m.c, unit));
    number root = square_root(add_product(across, half, half));
    number offset = re_of(times(conjugate(half), root)) < 0 ? minus(half, root) : plus(half, root);
    struct corner_values values = {shrunk(offset, unit), plus(m.d, shrunk(offset, unit)), m.d};
    if (m.a.im == 0 && m.b.im == 0 && m.c.im == 0 && m.d.im == 0 && root.im != 0)
        values.near = conjugate(values.far);
    else if (key_of(offset) != 0)
        values.near = minus(m.d, shrunk(quotient(across, offset), unit));
    return values;
}

TEAM_INLINE void finish_pair(const struct hessenberg *h)
{
    struct corner m = corner_of(h, false);
    struct corner_values values = values_of(m);
    turn_place(h, h->low, values.offset, m.c, -1);
    if (team_leads()) {
        *entry_at(h, h->low, h->low) = values.far;
        *entry_at(h, h->high, h->low) = real_number(0);
        *entry_at(h, h->high, h->high) = values.near;
    }
}

TEAM_INLINE void sweep_block(const struct hessenberg *h, struct corner shifts)
{
    const number shift = values_of(shifts).near;
    for (int64_t k = h->low; k < h->high; k++) {
        int64_t column = most(k - 1, h->low);
        number f = *entry_at(h, k, column);
        turn_place(h, k, k == h->low ? minus(f, shift) : f, *entry_at(h, k + 1, column), k - 1);
    }
}
#else
TEAM_INLINE void finish_pair(const struct hessenberg *h)
{
    (void)h;
}

/* Francis's sweep. It begins with the first column of the product of both shifted matrices. */
TEAM_INLINE void sweep_block(const struct hessenberg *h, struct corner m)
{
    const int64_t low = h->low;
    const double first = *entry_at(h, low, low), below = *entry_at(h, low + 1, low);
    const double unit = unit_for(most(key_of(below), most(key_of(first - m.d), key_of(m.c))));
    double x = (first - m.a) * ((first - m.d) * unit) - m.b * (m.c * unit) +
               *entry_at(h, low, low + 1) * (below * unit);
    double y = ((first - m.a) + (*entry_at(h, low + 1, low + 1) - m.d)) * (below * unit);
    double z = *entry_at(h, low + 2, low + 1) * (below * unit);
    for (int64_t k = low; k < h->high; k++) {
        bool has_third = k + 1 < h->high;
        if (k > low) {
            x = *entry_at(h, k, k - 1);
            y = *entry_at(h, k + 1, k - 1);
            z = has_third ? *entry_at(h, k + 2, k - 1) : 0;
        }
        turn_place(h, k, x, has_third ? turn_place(h, k + 1, y, z, k - 1) : y, k - 1);
    }
}
#endif

/* A block that has stalled is content with the rounding error of the whole matrix. */
TEAM_INLINE bool is_negligible(const struct hessenberg *h, int64_t k, int stalled)
{
    double beside = size_of(*entry_at(h, k - 1, k - 1)) + size_of(*entry_at(h, k, k));
    return size_of(*entry_at(h, k, k - 1)) <=
           EPSILON * (stalled > 3 * SHIFT_PATIENCE ? beside + MATRIX_NORM : beside);
}

TEAM_ROUTINE void schur(const struct matrix_step *s, int64_t matrix)
{
    struct hessenberg h = {row_of(&s->to, matrix, 0),
                           s->from.data ? row_of(&s->from, matrix, 0) : NULL,
                           s->to.rows,
                           s->to.pitch,
                           s->from.pitch,
                           0,
                           s->to.rows - 1};
    for (int stalled = 0; h.high > 0;) {
        h.low = h.high;
        while (h.low > 0 && !is_negligible(&h, h.low, stalled))
            h.low--;
        team_sync();
        if (h.low > 0 && team_leads())
            *entry_at(&h, h.low, h.low - 1) = real_number(0);
        if (h.low >= h.high - 1) {
            if (h.low < h.high)
                finish_pair(&h);
            h.high = h.low - 1;
            stalled = 0;
        } else if (++stalled > STALLED_MAX) {
            team_note(s->faults + matrix, MATRIX_DIVERGES);
            return;
        } else {
            sweep_block(&h, corner_of(&h, stalled % SHIFT_PATIENCE == 0));
        }
        team_sync();
    }
}
