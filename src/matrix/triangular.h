/* LU and Cholesky factors, and the systems that they solve. */
#ifndef TENSQ_MATRIX_TRIANGULAR_H
#define TENSQ_MATRIX_TRIANGULAR_H

#include "matrix/work.h"

/* x = triangle^-1 @ x. The options and `inverses` are those of MATRIX_SUBSTITUTE. */
void triangular_substitute(struct matrix_work *w, struct matrix x, struct matrix triangle,
                           struct matrix inverses, unsigned options);

void triangular_solve_core(struct matrix_work *w);
void triangular_pivots_core(struct matrix_work *w);
void triangular_cholesky_core(struct matrix_work *w);

#endif
