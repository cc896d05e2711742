/* What a stage says.
 *
 * A stage works on a domain of kept and reduced axes. A *wide* value has an element for every point
 * of the domain, a *narrow* one for every point of the kept axes. Without reduced axes all values
 * are narrow. Instructions run in phases, narrow in the even ones and wide in the odd:
 *
 *     softmax:  phase 2  m = max x            a reduction opens a narrow phase
 *               phase 3  e = exp(x - spread m)
 *               phase 4  s = sum e
 *               phase 5  store e / spread s
 *
 * Every value is a cell that is assigned once. */
#ifndef TENSQ_BYTECODE_PROGRAM_H
#define TENSQ_BYTECODE_PROGRAM_H

#include "scalar/signature.h"

enum { PROGRAM_LOADS_MAX = 64, PROGRAM_STORES_MAX = 16 };

enum cell_kind {
    CELL_LOAD,     /* read from the task's load number `index` */
    CELL_IOTA,     /* the position that the load number `index` would read, as int64 */
    CELL_CONSTANT, /* the same in every element, and so both wide and narrow */
    CELL_REGISTER, /* needed only by later elementwise instructions of its own phase; cells with
                      the same `index` are never alive together */
    CELL_TILE      /* computed, and kept for the whole task */
};

struct cell {
    enum cell_kind kind;
    enum dtype dtype;
    bool wide;
    int index;
    unsigned char constant[DTYPE_MAX_SIZE];
};

enum instruction_kind {
    INSTRUCTION_MAP,    /* applies `op` to each element */
    INSTRUCTION_SPREAD, /* repeats a narrow value along the reduced axes */
    INSTRUCTION_REDUCE  /* folds a wide value, which is not a constant, with `reducer` */
};

struct instruction {
    enum instruction_kind kind;
    enum op op;
    enum reducer reducer;
    int phase;
    int result, operands[OP_OPERANDS_MAX]; /* numbers of cells */
    bool is_quiet;                         /* a map whose flags are dropped */
};

/* Instructions are in order of phase, with a phase's reductions first. */
struct program {
    struct cell *cells;
    struct instruction *instructions;
    int cell_count, instruction_count, register_count, load_count, store_count;
    int stores[PROGRAM_STORES_MAX]; /* the cell that goes to each store; never a register */
};

int instruction_operand_count(const struct instruction *instruction);

/* The words of state that the program's reductions need for each kept point. */
int program_state_words(const struct program *program);

/* Whether the reduced axes can be cut across tasks: something narrow is stored, and nothing wide is
 * computed from the result of a reduction. */
bool program_can_split(const struct program *program);

/* If an instruction only widens a load of integers for sums, extremes and their places, or of
 * float32 for a variance: the load's cell, which an executor may fold instead. Otherwise -1. */
int program_widened_load(const struct program *program, const struct instruction *cast);

static inline bool program_store_is_wide(const struct program *program, int store)
{
    return program->cells[program->stores[store]].wide;
}

/* Whether it stores any wide value, or any narrow one. */
bool program_stores_kind(const struct program *program, bool wide);

bool program_stores(const struct program *program, int cell);

/* NULL if the program keeps every rule above and has a kernel for every instruction; otherwise
 * the rule that it breaks. Executors rely on this. */
const char *program_verify(const struct program *program);

#endif
