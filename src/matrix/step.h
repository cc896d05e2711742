/* The steps that factorisations are made of. This header is C and CUDA.
 *
 * A step does the same to each matrix of a batch. Its work on one is a rectangle of independent
 * points, which an executor cuts into *parts* as it likes and gives to *teams*: a thread of the
 * CPU, or a block of the GPU. No cut shows in the bytes. */
#ifndef TENSQ_MATRIX_STEP_H
#define TENSQ_MATRIX_STEP_H

#include <stdbool.h>
#include <stdint.h>

/* One matrix for each of a batch, of float64 or complex128. Strides count elements. */
struct matrix {
    void *data; /* on the executor's device; NULL for an operand that is left out */
    int64_t rows, columns;
    int64_t gap, pitch, step; /* to the next matrix, row and column */
    bool is_conjugate;
};

/* `to` has a step of 1 and is not conjugate, but for a copy, an order and an alignment. Indices and
 * real numbers are kept in elements too. A *reflector* is a row u that begins with 1, and a number
 * tau. It stands for H = I - tau u^H u. */
enum matrix_step_kind {
    /* to = from times the number `by`; without `from`, the identity. */
    MATRIX_COPY,
    /* to = from @ by. Each sum is one chain of fused multiply-adds, in order. */
    MATRIX_MULTIPLY,

    /* A point is a column of `to`. */
    MATRIX_SWAP,            /* each row i in turn with the one by[i] further down */
    MATRIX_SUBSTITUTE,      /* to = from^-1 @ to, for a triangle; `by` has its diagonal inverted */
    MATRIX_CHECK_PIVOTS,    /* of the factors L and U in `to` */
    MATRIX_REFLECT_COLUMNS, /* to = H^H @ to, for the reflector `from`, `by` */
    MATRIX_ORDER,           /* to = from / with, sorted. `by` gets the places, `extra` the signs */
    MATRIX_BACK_SUBSTITUTE, /* row i of `to` becomes eigenvector i of the triangle `from` */
    MATRIX_ROTATE,          /* the rows, by the log in `by`; here a column is one float64 */

    /* to = from^-1 @ by, or without `by` the inverse. A point is a whole matrix of the batch. */
    MATRIX_SOLVE_SMALL,

    /* A point is a row of `to`. */
    MATRIX_REFLECT_ROWS, /* to = to @ H */
    MATRIX_ALIGN,        /* row by[i] of `to` is row i of `from`, turned to its standard phase */

    /* These have one point. */
    MATRIX_BEGIN,       /* clears the fault */
    MATRIX_MEASURE,     /* to = the power of two that brings `from` to about MATRIX_NORM */
    MATRIX_ELIMINATE,   /* LU of the transpose of `to`; `by` gets the swaps */
    MATRIX_SIGN,        /* negates the first of `to` if `by` has an odd number of swaps */
    MATRIX_CHOLESKY,    /* the upper triangle of `to` becomes R, where it was R^H R */
    MATRIX_REFLECTOR,   /* `to`, `by` become that for which from @ H is the number `with`, 0, ... */
    MATRIX_DIAGONALISE, /* the diagonal `to` and off-diagonal `from`; see steps/diagonalise.h */
    MATRIX_BALANCE,     /* to = T^-1 @ to @ T and from = T^H @ from, for swaps and powers of two */
    MATRIX_SCHUR        /* to = G @ to @ G^H and from = G @ from, for a Hessenberg matrix */
};

enum matrix_option {
    MATRIX_UPPER = 1 << 0,     /* a copy has zeros below the diagonal, a product anything */
    MATRIX_LOWER = 1 << 1,     /* a copy has zeros above it */
    MATRIX_HERMITIAN = 1 << 2, /* a copy mirrors the lower triangle; values are real */
    MATRIX_CHECKS = 1 << 3,    /* a copy notes elements that are not finite */
    MATRIX_IS_RESULT = 1 << 4, /* a copy has the standard NaN, and no negative zero */
    MATRIX_ZEROS = 1 << 5,     /* in place of the identity */
    MATRIX_SUBTRACTS = 1 << 6, /* the product, from what `to` has */
    MATRIX_UNIT = 1 << 7,      /* the triangle has ones on its diagonal */
    MATRIX_SINGULAR = 1 << 8,  /* of singular values, not eigenvalues */
    MATRIX_RESUMES = 1 << 9,   /* an iteration goes on from its last step */
    MATRIX_FOLLOWS = 1 << 10,  /* rows turn as `extra` says, where otherwise it notes their turns */
    MATRIX_NORMALISES = 1 << 11, /* rows get a length of 1; if `with` is real there, so are they */
    MATRIX_SINGLE = 1 << 12      /* the result will be rounded to single precision */
};

enum matrix_fault {
    MATRIX_SOUND,
    MATRIX_UNFINISHED, /* an iteration's log is full, so it needs another step */
    MATRIX_NOT_FINITE,
    MATRIX_IS_SINGULAR,
    MATRIX_OVERFLOWS,
    MATRIX_INDEFINITE,
    MATRIX_DIVERGES
};

enum { MATRIX_SMALL_MAX = 4 };

/* Iterations work near this magnitude: squares are finite, and small elements have much room. */
#define MATRIX_NORM 0x1p300

/* Rows (first, second) become (c first + s second, c second - s first). In a log, entry 0 is no
 * rotation, and has the number of the others as `first`. */
struct rotation {
    double c, s;
    int32_t first, second;
};

/* How far a diagonalisation has come. */
struct iteration {
    int64_t settled;         /* values at the end that are done */
    int64_t low, high;       /* the block of the last sweep */
    int64_t direction;       /* of its sweeps: 1 or -1 */
    int64_t sweeps, stalled; /* all so far, and those on that block */
};

struct matrix_step {
    enum matrix_step_kind kind;
    unsigned options;
    struct matrix to, from, by, with, extra;

    /* These are filled in by matrix_run. */
    bool is_complex;
    int64_t count, height, width; /* of the batch, and of the points */
    int32_t *faults;              /* an enum matrix_fault for each matrix */
};

struct matrix_part {
    int64_t matrix, top, bottom, left, right;
};

#endif
