/* For the functions that are written in the language: the cores of transforms and factorisations.
 * Their operands are not empty, and have the dtypes and shapes that bytecode/core.h asks for. */
#include "base/sizes.h"

#include "graph/formula.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/convert.h"
#include <inttypes.h>

static int64_t extent_from_end(const struct node *x, int count)
{
    return x->shape->extent[x->shape->rank - count];
}

/* The results of each unit are the last axis, in place of the unit's own. */
static bool run_core(struct call *call, struct core core, int axes, struct node *picks,
                     struct value *result)
{
    struct node *x = call->arguments[0].node;
    struct shape shape = *x->shape;
    shape.rank -= axes - 1;
    shape.extent[shape.rank - 1] = core.width;
    return value_tensor(graph_reshape(call->g, graph_core(call->g, core, x, picks, NULL), &shape),
                        result);
}

/* `length` is that of the signal, which the last axis of a real inverse does not tell. */
static bool call_transform(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    bool is_inverse = x[2].integer, is_real = x[3].integer;
    int64_t length = (int64_t)x[1].integer;
    return run_core(
        call,
        (struct core){CORE_TRANSFORM, .width = is_real && !is_inverse ? length / 2 + 1 : length,
                      .length = extent_from_end(x->node, 1), .columns = length,
                      .options = (is_inverse ? CORE_INVERSE : 0) | (is_real ? CORE_REAL : 0),
                      .scale = x[4].number.re},
        1, NULL, result);
}

/* An even number of points is kept. */
static bool call_circulate(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    int64_t length = extent_from_end(x->node, 1);
    struct core core = {CORE_CONVOLVE,
                        .width = (int64_t)x[2].integer,
                        .length = length,
                        .columns = length,
                        .options = dtype_is_complex(x->node->dtype) ? 0 : CORE_REAL,
                        .scale = 1};
    return run_core(call, core, 1, x[1].node, result);
}

/* Saturates. */
static int64_t count_results(const struct core *core)
{
    int64_t rows = core->rows, columns = core->columns, left = core_inner_extent(core, rows),
            vectors = 0;
    if (core->options & CORE_VECTORS) {
        int64_t right = core->kind == CORE_SVD ? core_inner_extent(core, columns) : 0;
        if (size_max(left, right) > INT32_MAX)
            return INT64_MAX;
        vectors = rows * left + right * columns;
    }
    return core->kind == CORE_QR ? left * columns + vectors
           : core->kind == CORE_INVERT || core->kind == CORE_CHOLESKY
               ? core->length
               : size_min(rows, columns) + vectors;
}

/* Before anything is computed for it. The size is the least that any method needs. */
static bool check_fit(const struct call *call, const struct core *core)
{
    const double mebibyte = 1 << 20, limit = (double)call->g->arena->budget->limit;
    double needed = ((double)core->length + (double)core->width) *
                    (double)dtype_size(call->arguments[0].node->dtype);
    if (needed <= limit)
        return true;
    error_set(call->cx->err,
              "out of memory: a matrix of %" PRId64 " by %" PRId64
              " and its results need at least %.0f MiB, and the budget is %.6g MiB",
              core->rows, core->columns, ceil(needed / mebibyte), limit / mebibyte);
    return error_hint(call->cx->err, "%s",
                      core->kind == CORE_SVD && (core->options & CORE_FULL) &&
                              core->rows != core->columns
                          ? "full_matrices=false gives only the vectors that have a value"
                          : "the budget is the memory available, or $TENSQ_MEMORY if set");
}

static bool call_factorise(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    struct core core = {(enum core_kind)call->function->detail, .rows = extent_from_end(x->node, 2),
                        .columns = extent_from_end(x->node, 1)};
    core.length = core.rows * core.columns;
    if (core.kind == CORE_SOLVE) {
        core.width = core.rows * extent_from_end(x[1].node, 1);
        return check_fit(call, &core) && run_core(call, core, 2, x[1].node, result);
    }
    static const enum core_option options[] = {CORE_VECTORS, CORE_SINGLE, CORE_FULL};
    for (int i = 1; i < call->count && i <= (int)COUNT_OF(options); i++)
        core.options |= x[i].integer ? options[i - 1] : 0;
    core.width = count_results(&core);
    return check_fit(call, &core) && run_core(call, core, 2, NULL, result);
}

static const struct function rows[] = {
    {"_transform", "x, length, is_inverse, is_real, scale", call_transform},
    {"_circulate", "x, response, kept", call_circulate},
    {"_solve", "x, right", call_factorise, CORE_SOLVE},
    {"_invert", "x", call_factorise, CORE_INVERT},
    {"_pivots", "x", call_factorise, CORE_PIVOTS},
    {"_cholesky", "x", call_factorise, CORE_CHOLESKY},
    {"_qr", "x, vectors, single, full", call_factorise, CORE_QR},
    {"_eigh", "x, vectors, single", call_factorise, CORE_EIGH},
    {"_svd", "x, vectors, single, full", call_factorise, CORE_SVD},
    {"_eig", "x, vectors, single", call_factorise, CORE_EIG},
};

const struct function_group numeric_functions = FUNCTION_GROUP("Numerical cores", rows, 0);
