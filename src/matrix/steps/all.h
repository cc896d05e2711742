/* The routine of each step of matrix/step.h, written once for both executors and both dtypes.
 *
 * So these files have no guards. Their includer first includes matrix/step.h and
 * scalar/math/floats.h, defines NUMBER_IS_COMPLEX as 0 or 1, and says what a team is, as
 * base/team.h does. */

#include "matrix/steps/number.h"

#include "matrix/steps/copy.h"
#include "matrix/steps/diagonalise.h"
#include "matrix/steps/eliminate.h"
#include "matrix/steps/reflect.h"
#include "matrix/steps/schur.h"
#include "matrix/steps/small.h"
#include "matrix/steps/vectors.h"

TEAM_INLINE void run_part(const struct matrix_step *s, struct matrix_part part)
{
    switch (s->kind) {
    case MATRIX_COPY:
        copy_part(s, part);
        break;
    case MATRIX_MULTIPLY:
        multiply_part(s, part);
        break;
    case MATRIX_SWAP:
        swap_rows(s, part);
        break;
    case MATRIX_SUBSTITUTE:
        substitute(s, part);
        break;
    case MATRIX_CHECK_PIVOTS:
        check_pivots(s, part);
        break;
    case MATRIX_REFLECT_COLUMNS:
        reflect_columns(s, part);
        break;
    case MATRIX_ORDER:
        order_values(s, part);
        break;
    case MATRIX_BACK_SUBSTITUTE:
        back_substitute(s, part);
        break;
    case MATRIX_ROTATE:
        rotate_rows(s, part);
        break;
    case MATRIX_SOLVE_SMALL:
        solve_small(s, part);
        break;
    case MATRIX_REFLECT_ROWS:
        reflect_rows(s, part);
        break;
    case MATRIX_ALIGN:
        align_rows(s, part);
        break;
    case MATRIX_BEGIN:
        clear_fault(s, part.matrix);
        break;
    case MATRIX_MEASURE:
        measure(s, part.matrix);
        break;
    case MATRIX_ELIMINATE:
        eliminate(s, part.matrix);
        break;
    case MATRIX_SIGN:
        sign_by_swaps(s, part.matrix);
        break;
    case MATRIX_CHOLESKY:
        cholesky_block(s, part.matrix);
        break;
    case MATRIX_REFLECTOR:
        make_reflector(s, part.matrix);
        break;
    case MATRIX_DIAGONALISE:
        diagonalise(s, part.matrix);
        break;
    case MATRIX_BALANCE:
        balance(s, part.matrix);
        break;
    case MATRIX_SCHUR:
        schur(s, part.matrix);
        break;
    }
}
