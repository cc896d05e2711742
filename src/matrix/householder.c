/* Reflectors work on rows, which are runs, so QR is the LQ factorisation of the adjoint. A block of
 * them is applied as two products. */
#include "matrix/householder.h"

#include "base/sizes.h"
#include "matrix/triangular.h"

enum { LEAF = 12, BLOCK = 96 };

struct reflectors householder_take(struct matrix_work *w, struct matrix rows)
{
    int64_t count = size_min(rows.rows, rows.columns);
    struct matrix taus = matrix_take(w, 1, count);
    return (struct reflectors){matrix_cut(rows, count, rows.columns), taus,
                               matrix_take(w, 1, count)};
}

static struct reflectors some_of(const struct matrix_work *w, struct reflectors h, int64_t first,
                                 int64_t count)
{
    return (struct reflectors){matrix_block(w, h.rows, first, first, count, h.rows.columns - first),
                               matrix_block(w, h.taus, 0, first, 1, count),
                               matrix_block(w, h.betas, 0, first, 1, count)};
}

void householder_make(struct matrix_work *w, struct reflectors h, int64_t j, struct matrix row)
{
    h = some_of(w, h, j, 1);
    matrix_run(w, (struct matrix_step){MATRIX_REFLECTOR, .to = h.rows, .from = row, .by = h.taus,
                                       .with = h.betas});
}

void householder_reflect(struct matrix_work *w, enum matrix_step_kind kind, struct reflectors h,
                         int64_t j, struct matrix to)
{
    h = some_of(w, h, j, 1);
    matrix_run(w, (struct matrix_step){kind, .to = to, .from = h.rows, .by = h.taus});
}

/* With U for the rows, Q = I - U^H @ Y. Y solves a triangular system whose diagonal is 1 / tau, and
 * whose other elements are those of U @ U^H: the upper ones for Q, and the lower for Q^H. */
static void apply_block(struct matrix_work *w, struct reflectors h, struct matrix to,
                        bool is_adjoint)
{
    if (to.rows == 0)
        return;
    size_t mark = w->used;
    struct matrix u = matrix_take_copy(w, h.rows, MATRIX_UPPER), y = matrix_take_copy(w, u, 0);
    struct matrix gram = matrix_take(w, u.rows, u.rows), weights = matrix_take(w, to.rows, u.rows);
    matrix_run(
        w, (struct matrix_step){MATRIX_MULTIPLY, MATRIX_UPPER, gram, u, .by = matrix_adjoint(u)});
    if (is_adjoint)
        triangular_substitute(w, y, matrix_adjoint(gram), matrix_conjugated(h.taus), 0);
    else
        triangular_substitute(w, y, gram, h.taus, MATRIX_UPPER);
    matrix_run(w, (struct matrix_step){MATRIX_MULTIPLY, 0, weights, to, .by = matrix_adjoint(u)});
    matrix_run(w, (struct matrix_step){MATRIX_MULTIPLY, MATRIX_SUBTRACTS, to, weights, .by = y});
    w->used = mark;
}

static void factor_block(struct matrix_work *w, struct reflectors h)
{
    int64_t count = h.rows.rows;
    if (count <= LEAF) {
        for (int64_t j = 0; j < count; j++) {
            householder_make(w, h, j, matrix_from(w, h.rows, j, j));
            householder_reflect(w, MATRIX_REFLECT_ROWS, h, j, matrix_from(w, h.rows, j + 1, j));
        }
        return;
    }
    struct reflectors early = some_of(w, h, 0, count / 2);
    factor_block(w, early);
    apply_block(w, early, matrix_from(w, h.rows, count / 2, 0), false);
    factor_block(w, some_of(w, h, count / 2, count - count / 2));
}

struct reflectors householder_factor(struct matrix_work *w, struct matrix a)
{
    struct reflectors h = householder_take(w, a);
    for (int64_t first = 0; first < h.rows.rows; first += BLOCK) {
        struct reflectors block = some_of(w, h, first, size_min(BLOCK, h.rows.rows - first));
        factor_block(w, block);
        apply_block(w, block, matrix_from(w, a, first + block.rows.rows, first), false);
    }
    return h;
}

void householder_accumulate(struct matrix_work *w, struct reflectors h, struct matrix to,
                            bool is_identity)
{
    for (int64_t block = size_divide_up(h.rows.rows, BLOCK); block-- > 0;) {
        int64_t first = block * BLOCK;
        apply_block(w, some_of(w, h, first, size_min(BLOCK, h.rows.rows - first)),
                    matrix_from(w, to, is_identity ? first : 0, first), true);
    }
}

void householder_qr_core(struct matrix_work *w)
{
    const struct core *core = w->batch->load->core;
    int64_t inner = core_inner_extent(core, core->rows);
    struct matrix a = matrix_take_input(w, matrix_adjoint(matrix_input(w)), 0);
    struct matrix r = matrix_output(w, 0, inner, core->columns);
    struct reflectors h = householder_factor(w, a);
    matrix_copy(w, r, matrix_adjoint(a), MATRIX_UPPER | MATRIX_IS_RESULT);
    matrix_copy(w, matrix_diagonal(r), h.betas, MATRIX_IS_RESULT);
    if (!(core->options & CORE_VECTORS))
        return;
    struct matrix q = matrix_take_identity(w, inner, core->rows);
    householder_accumulate(w, h, q, true);
    matrix_copy(w, matrix_output(w, inner * core->columns, core->rows, inner), matrix_adjoint(q),
                MATRIX_IS_RESULT);
}
