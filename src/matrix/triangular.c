/* All recurse on halves, so that nearly all the work is in a few large products. */
#include "matrix/triangular.h"

enum { LEAF = 16 };

static const struct matrix none;

static void subtract_product(struct matrix_work *w, struct matrix to, struct matrix a,
                             struct matrix b, unsigned options)
{
    matrix_run(w,
               (struct matrix_step){MATRIX_MULTIPLY, MATRIX_SUBTRACTS | options, to, a, .by = b});
}

void triangular_substitute(struct matrix_work *w, struct matrix x, struct matrix triangle,
                           struct matrix inverses, unsigned options)
{
    if (x.rows <= LEAF) {
        matrix_run(w,
                   (struct matrix_step){MATRIX_SUBSTITUTE, options, x, triangle, .by = inverses});
        return;
    }
    int64_t half = matrix_half(x.rows), starts[2] = {0, half}, sizes[2] = {half, x.rows - half};
    int first = options & MATRIX_UPPER ? 1 : 0;
    struct matrix halves[2] = {matrix_cut(x, half, x.columns), matrix_from(w, x, half, 0)};
    for (int own = first, round = 0; round < 2; own = !own, round++) {
        if (own != first)
            subtract_product(
                w, halves[own],
                matrix_block(w, triangle, starts[own], starts[first], sizes[own], sizes[first]),
                halves[first], 0);
        triangular_substitute(w, halves[own], matrix_from(w, triangle, starts[own], starts[own]),
                              matrix_from(w, inverses, 0, starts[own]), options);
    }
}

static void swap_rows(struct matrix_work *w, struct matrix to, struct matrix swaps)
{
    matrix_run(w, (struct matrix_step){MATRIX_SWAP, .to = to, .by = swaps});
}

/* A leaf is turned first, so that its columns are runs. */
static void factor_lu(struct matrix_work *w, struct matrix a, struct matrix swaps)
{
    if (a.columns <= LEAF) {
        size_t mark = w->used;
        struct matrix turned = matrix_take_copy(w, matrix_transposed(a), 0);
        matrix_run(w, (struct matrix_step){MATRIX_ELIMINATE, .to = turned, .by = swaps});
        matrix_copy(w, a, matrix_transposed(turned), 0);
        w->used = mark;
        return;
    }
    int64_t half = matrix_half(a.columns);
    struct matrix right = matrix_from(w, a, 0, half),
                  above = matrix_cut(right, half, right.columns);
    struct matrix below = matrix_block(w, a, half, 0, a.rows - half, half),
                  rest = matrix_from(w, a, half, half);
    struct matrix early = matrix_cut(swaps, 1, half), late = matrix_from(w, swaps, 0, half);
    factor_lu(w, matrix_cut(a, a.rows, half), early);
    swap_rows(w, right, early);
    triangular_substitute(w, above, a, none, MATRIX_UNIT);
    subtract_product(w, rest, below, above, 0);
    factor_lu(w, rest, late);
    swap_rows(w, below, late);
}

void triangular_solve_core(struct matrix_work *w)
{
    const struct core *core = w->batch->load->core;
    struct matrix out = matrix_output(w, 0, core->rows, core->width / core->rows), given = out;
    given.data = core->kind == CORE_SOLVE ? w->batch->arrays[BATCH_PICKS] : NULL;
    if (core->rows <= MATRIX_SMALL_MAX) {
        matrix_run(w, (struct matrix_step){MATRIX_SOLVE_SMALL, .to = out, .from = matrix_input(w),
                                           .by = given});
        matrix_check(w);
        return;
    }
    struct matrix a = matrix_take_input(w, matrix_input(w), 0),
                  swaps = matrix_take(w, 1, core->rows);
    factor_lu(w, a, swaps);
    matrix_run(w, (struct matrix_step){MATRIX_CHECK_PIVOTS, .to = a});
    matrix_check(w);
    struct matrix x = matrix_take_copy(w, given, 0);
    swap_rows(w, x, swaps);
    triangular_substitute(w, x, a, none, MATRIX_UNIT);
    triangular_substitute(w, x, a, none, MATRIX_UPPER);
    matrix_copy(w, out, x, MATRIX_IS_RESULT);
}

void triangular_pivots_core(struct matrix_work *w)
{
    struct matrix a = matrix_take_copy(w, matrix_input(w), 0), swaps = matrix_take(w, 1, a.rows);
    struct matrix out = matrix_output(w, 0, 1, a.rows);
    factor_lu(w, a, swaps);
    matrix_copy(w, out, matrix_diagonal(a), MATRIX_IS_RESULT);
    matrix_run(w, (struct matrix_step){MATRIX_SIGN, .to = out, .by = swaps});
}

static void factor_cholesky(struct matrix_work *w, struct matrix a)
{
    if (a.rows <= LEAF) {
        matrix_run(w, (struct matrix_step){MATRIX_CHOLESKY, .to = a});
        return;
    }
    int64_t half = matrix_half(a.rows);
    struct matrix first = matrix_cut(a, half, half), rest = matrix_from(w, a, half, half);
    struct matrix beside = matrix_block(w, a, 0, half, half, rest.columns);
    factor_cholesky(w, first);
    triangular_substitute(w, beside, matrix_adjoint(first), none, 0);
    subtract_product(w, rest, matrix_adjoint(beside), beside, MATRIX_UPPER);
    factor_cholesky(w, rest);
}

void triangular_cholesky_core(struct matrix_work *w)
{
    struct matrix a = matrix_take_input(w, matrix_adjoint(matrix_input(w)), MATRIX_UPPER);
    factor_cholesky(w, a);
    matrix_check(w);
    matrix_copy(w, matrix_output(w, 0, a.rows, a.rows), matrix_adjoint(a),
                MATRIX_LOWER | MATRIX_IS_RESULT);
}
