/* Folds and softmax. Short rows, which would leave most of a warp idle, stay with the interpreter.
 */
#include "gpu/direct.h"

#include "base/sizes.h"

enum { ROW_LENGTH_MIN = WARP_THREADS * RUN_LENGTH / 2, COLUMN_LENGTH_MIN = 4 * RUN_LENGTH };

/* A run has one stride. */
static bool reduces_one_axis(const struct box *box)
{
    int count = 0;
    for (int axis = 0; axis < box->rank; axis++)
        count += (box->reduced >> axis & 1) && box->extent[axis] > 1;
    return count == 1;
}

static bool is_cast(const struct instruction *instruction)
{
    return instruction->kind == INSTRUCTION_MAP && instruction->op == OP_CAST;
}

static struct endpoint endpoint_of(const struct cell *load)
{
    return (struct endpoint){ENDPOINT_LOAD, load->index, (int64_t)dtype_size(load->dtype), true};
}

#define FOLD_ROW(REDUCER, name, S, T, ...) {REDUCE_##REDUCER, DTYPE_OF_##S, DTYPE_OF_##T},

static bool has_fold(enum reducer reducer, enum dtype loaded, enum dtype folded)
{
    static const struct {
        unsigned reducer, loaded, folded;
    } folds[] = {EACH_DIRECT_FOLD(FOLD_ROW)};
    for (size_t i = 0; i < COUNT_OF(folds); i++)
        if (folds[i].reducer == reducer && folds[i].loaded == loaded && folds[i].folded == folded)
            return true;
    return false;
}

/* The program's only reduction, if nothing wide is computed but a cast for it. */
static const struct instruction *only_fold(const struct program *program, int *loaded)
{
    const struct instruction *fold = NULL, *cast = NULL;
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *next = &program->instructions[i];
        bool reduces = next->kind == INSTRUCTION_REDUCE;
        if (!reduces && !program->cells[next->result].wide)
            continue;
        if (fold || (!reduces && (cast || !is_cast(next))))
            return NULL;
        *(reduces ? &fold : &cast) = next;
    }
    if (!fold || fold->phase != 2 || (cast && cast->result != fold->operands[0]))
        return NULL;
    *loaded = (cast ? cast : fold)->operands[0];
    return fold;
}

bool direct_find_fold(struct pass *pass, const struct workload *workload)
{
    const struct program *program = workload->program;
    const struct box *box = &workload->largest;
    int loaded;
    const struct instruction *fold = only_fold(program, &loaded);
    if (!fold || program_stores_kind(program, true) || !reduces_one_axis(box) ||
        box_count(box, true) < (pass->kept_across ? COLUMN_LENGTH_MIN : ROW_LENGTH_MIN) ||
        (pass->kept_across && box_count(box, false) < WARP_THREADS))
        return false;
    const struct cell *load = &program->cells[loaded];
    if (load->kind != CELL_LOAD ||
        !has_fold(fold->reducer, load->dtype, program->cells[fold->operands[0]].dtype))
        return false;
    pass->kernel = KERNEL_FOLD;
    pass->routine = FOLD_ROUTINE(fold->reducer, load->dtype);
    pass->tile_kept = 1;
    pass->tile_reduced = (pass->kept_across ? 1 : WARP_THREADS) * RUN_LENGTH * FOLD_ROUNDS;
    pass->leaves_states = true;
    pass->endpoints[pass->endpoint_count++] = endpoint_of(load);
    for (int word = 0; word < program_state_words(program); word++)
        pass->endpoints[pass->endpoint_count++] =
            (struct endpoint){ENDPOINT_STATE, word, sizeof(uint64_t)};
    return true;
}

/* These give the cell that the program computes so, or else -1, which is no operand of anything. */
static int result_of(const struct program *program, struct instruction wanted, enum dtype dtype)
{
    for (int i = 0; i < program->instruction_count; i++) {
        const struct instruction *at = &program->instructions[i];
        if (at->kind == wanted.kind && program->cells[at->result].dtype == dtype &&
            (at->kind != INSTRUCTION_MAP || at->op == wanted.op) &&
            (at->kind != INSTRUCTION_REDUCE || at->reducer == wanted.reducer) &&
            memcmp(at->operands, wanted.operands,
                   (size_t)instruction_operand_count(at) * sizeof *at->operands) == 0)
            return at->result;
    }
    return -1;
}

static int mapped(const struct program *program, enum op op, int a, int b, enum dtype dtype)
{
    return result_of(program, (struct instruction){INSTRUCTION_MAP, op, .operands = {a, b}}, dtype);
}

static int reduced(const struct program *program, enum reducer reducer, int a, enum dtype dtype)
{
    return result_of(program,
                     (struct instruction){INSTRUCTION_REDUCE, .reducer = reducer, .operands = {a}},
                     dtype);
}

static int spread(const struct program *program, int a)
{
    return result_of(program, (struct instruction){INSTRUCTION_SPREAD, .operands = {a}}, DTYPE_F32);
}

static int softmax_of(const struct program *p, int x, int one)
{
    int top = spread(p, reduced(p, REDUCE_MAX, x, DTYPE_F32));
    int powers = mapped(p, OP_EXP, mapped(p, OP_SUBTRACT, x, top, DTYPE_F32), 0, DTYPE_F32);
    int share = mapped(p, OP_DIVIDE, one, reduced(p, REDUCE_SUM, powers, DTYPE_F64), DTYPE_F64);
    return mapped(p, OP_MULTIPLY, powers, spread(p, mapped(p, OP_CAST, share, 0, DTYPE_F32)),
                  DTYPE_F32);
}

bool direct_find_softmax(struct pass *pass, const struct workload *workload)
{
    const struct program *program = workload->program;
    int64_t length = box_count(&workload->largest, true);
    if (pass->kept_across || program->store_count != 1 || !reduces_one_axis(&workload->largest) ||
        length < ROW_LENGTH_MIN || length > BLOCK_THREADS_MAX * RUN_LENGTH)
        return false;
    int x = -1, one = -1;
    for (int i = 0; i < program->cell_count; i++) {
        const struct cell *cell = &program->cells[i];
        if (cell->kind == CELL_LOAD && cell->wide)
            x = i;
        if (cell->kind == CELL_CONSTANT && cell->dtype == DTYPE_F64 &&
            memcmp(cell->constant, &(uint64_t){f64_to_bits(1)}, sizeof(uint64_t)) == 0)
            one = i;
    }
    if (x < 0)
        return false;
    enum dtype dtype = program->cells[x].dtype;
    bool is_half = dtype == DTYPE_F16 || dtype == DTYPE_BF16;
    int result = softmax_of(program, is_half ? mapped(program, OP_CAST, x, 0, DTYPE_F32) : x, one);
    if (program->stores[0] != (is_half ? mapped(program, OP_CAST, result, 0, dtype) : result))
        return false;
    pass->kernel = KERNEL_SOFTMAX;
    pass->routine = (uint16_t)dtype;
    pass->tile_kept = 1;
    pass->tile_reduced = length;
    pass->endpoints[pass->endpoint_count++] = endpoint_of(&program->cells[x]);
    pass->endpoints[pass->endpoint_count++] =
        (struct endpoint){ENDPOINT_STORE, 0, (int64_t)dtype_size(dtype), true};
    return true;
}
