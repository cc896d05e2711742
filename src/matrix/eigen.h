/* Eigenvalues and singular values, with their vectors. */
#ifndef TENSQ_MATRIX_EIGEN_H
#define TENSQ_MATRIX_EIGEN_H

#include "matrix/work.h"

void eigen_hermitian_core(struct matrix_work *w);
void eigen_singular_core(struct matrix_work *w);
void eigen_general_core(struct matrix_work *w);

#endif
