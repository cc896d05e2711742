/* Products of the reflectors of matrix/step.h, and the QR factorisation. */
#ifndef TENSQ_MATRIX_HOUSEHOLDER_H
#define TENSQ_MATRIX_HOUSEHOLDER_H

#include "matrix/work.h"

/* Row j has its reflector from column j on. What lies before that is not read. */
struct reflectors {
    struct matrix rows, taus;
    struct matrix betas; /* what each has left of the row that it was made for */
};

/* Room for those of a matrix's rows, which they will lie in. */
struct reflectors householder_take(struct matrix_work *w, struct matrix rows);

/* Makes number j, for a row of the length that it has. */
void householder_make(struct matrix_work *w, struct reflectors h, int64_t j, struct matrix row);

/* Runs MATRIX_REFLECT_ROWS or MATRIX_REFLECT_COLUMNS with number j. */
void householder_reflect(struct matrix_work *w, enum matrix_step_kind kind, struct reflectors h,
                         int64_t j, struct matrix to);

/* Finds Q = H0 @ H1 @ ... for which a @ Q is lower triangular. That triangle stays in `a`, but for
 * its diagonal, which is the betas. */
struct reflectors householder_factor(struct matrix_work *w, struct matrix a);

/* to = to @ Q^H. It takes less work if `to` is the identity's first rows. */
void householder_accumulate(struct matrix_work *w, struct reflectors h, struct matrix to,
                            bool is_identity);

void householder_qr_core(struct matrix_work *w);

#endif
