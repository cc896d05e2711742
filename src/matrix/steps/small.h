/* Systems of up to MATRIX_SMALL_MAX unknowns, in one step. A strip is of matrices here, and the
 * elimination has no branch, so vectors run across the batch. */

struct small_factors {
    number at[MATRIX_SMALL_MAX][MATRIX_SMALL_MAX][STRIP];
    int64_t swaps[MATRIX_SMALL_MAX][MATRIX_SMALL_MAX]
                 [STRIP]; /* whether rows j and i were, in turn */
};

#define FOR_SMALL(i, first, end) TEAM_UNROLLED for (int i = (first); i < (end); i++)

TEAM_INLINE void exchange_if(bool condition, number *a, number *b)
{
    number first = *a, second = *b;
    *a = chosen(condition, second, first);
    *b = chosen(condition, first, second);
}

TEAM_INLINE void factor_small(struct small_factors *f, int size, int64_t count)
{
    FOR_STRIP (m, count) {
        FOR_SMALL (j, 0, size) {
            FOR_SMALL (i, j + 1, size) {
                bool swaps = size_of(f->at[i][j][m]) > size_of(f->at[j][j][m]);
                f->swaps[j][i][m] = swaps;
                FOR_SMALL (k, 0, size)
                    exchange_if(swaps, &f->at[j][k][m], &f->at[i][k][m]);
            }
            FOR_SMALL (i, j + 1, size) {
                number lower = f->at[i][j][m] = quotient(f->at[i][j][m], f->at[j][j][m]);
                FOR_SMALL (k, j + 1, size)
                    f->at[i][k][m] = add_product(f->at[i][k][m], negated(lower), f->at[j][k][m]);
            }
        }
    }
}

/* Leaves a fault that is there already. */
TEAM_INLINE void check_small(const struct small_factors *f, int size, int64_t count,
                             int32_t *faults)
{
    FOR_STRIP (m, count) {
        int32_t fault = faults[m];
        FOR_SMALL (j, 0, size) {
            double taken = 0;
            FOR_SMALL (k, 0, j)
                taken += rounding_of(f->at[j][k][m], f->at[k][j][m]);
            int32_t own = pivot_fault(f->at[j][j][m], taken);
            fault = fault != MATRIX_SOUND ? fault : own;
        }
        faults[m] = fault;
    }
}

TEAM_INLINE void substitute_small(const struct small_factors *f, int size, int64_t count,
                                  number x[][STRIP])
{
    FOR_STRIP (m, count) {
        FOR_SMALL (j, 0, size)
            FOR_SMALL (i, j + 1, size)
                exchange_if(f->swaps[j][i][m], &x[j][m], &x[i][m]);
        FOR_SMALL (i, 0, size)
            FOR_SMALL (k, 0, i)
                x[i][m] = add_product(x[i][m], negated(f->at[i][k][m]), x[k][m]);
        FOR_SMALL (done, 0, size) {
            int i = size - 1 - done;
            FOR_SMALL (k, i + 1, size)
                x[i][m] = add_product(x[i][m], negated(f->at[i][k][m]), x[k][m]);
            x[i][m] = quotient(x[i][m], f->at[i][i][m]);
        }
        FOR_SMALL (i, 0, size)
            x[i][m] = as_result(x[i][m]);
    }
}

/* The operands lie without gaps. */
TEAM_INLINE void solve_strip(const struct matrix_step *s, int size, int64_t first, int64_t count)
{
    const int64_t columns = s->to.columns;
    const number *from = row_of(&s->from, first, 0),
                 *by = s->by.data ? row_of(&s->by, first, 0) : NULL;
    number *to = row_of(&s->to, first, 0), x[MATRIX_SMALL_MAX][STRIP];
    int32_t *faults = s->faults + first;
    struct small_factors f;
    for (int64_t m = 0; m < count; m++)
        FOR_SMALL (i, 0, size)
            FOR_SMALL (j, 0, size)
                f.at[i][j][m] = from[(m * size + i) * size + j];
    FOR_STRIP (m, count) {
        int64_t key = 0;
        FOR_SMALL (i, 0, size)
            FOR_SMALL (j, 0, size)
                key = most(key, key_of(f.at[i][j][m]));
        faults[m] = is_finite_key(key) ? MATRIX_SOUND : MATRIX_NOT_FINITE;
    }
    factor_small(&f, size, count);
    check_small(&f, size, count, faults);
    for (int64_t j = 0; j < columns; j++) {
        FOR_SMALL (i, 0, size)
            FOR_STRIP (m, count)
                x[i][m] = by ? by[(m * size + i) * columns + j] : real_number(i == j);
        substitute_small(&f, size, count, x);
        for (int64_t m = 0; m < count; m++)
            FOR_SMALL (i, 0, size)
                to[(m * size + i) * columns + j] = x[i][m];
    }
}

TEAM_ROUTINE void solve_small(const struct matrix_step *s, struct matrix_part part)
{
    FOR_STRIPS (first, part.left, part.right) {
        int64_t count = STRIP == 1 ? 1 : least(STRIP, part.right - first);
        if (s->to.rows == 1)
            solve_strip(s, 1, first, count);
        else if (s->to.rows == 2)
            solve_strip(s, 2, first, count);
        else if (s->to.rows == 3)
            solve_strip(s, 3, first, count);
        else
            solve_strip(s, MATRIX_SMALL_MAX, first, count);
    }
}
