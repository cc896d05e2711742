/* The loops of the CPU executor. Everything in cpu/kernels is compiled once for each instruction
 * set, into one table each; all give the same bytes. */
#ifndef TENSQ_CPU_KERNELS_H
#define TENSQ_CPU_KERNELS_H

#include "scalar/signature.h"

/* A run of elements. Complex ones have their parts apart, in `re` and `im`; others use `re`. */
struct planes {
    void *re, *im;
};

/* Returns the flags raised. The result overlaps no operand. */
typedef unsigned map_kernel(struct planes result, const struct planes *operands, size_t count);

/* A chain takes a strip of floats through several steps of arithmetic, in vector registers. */
enum { CHAIN_STRIP_SIZE = 512 };

enum chain_op {
    CHAIN_ADD,
    CHAIN_MULTIPLY,
    CHAIN_SUBTRACT,
    CHAIN_DIVIDE,
    CHAIN_SUBTRACT_FROM,
    CHAIN_DIVIDE_INTO
};

struct chain_step {
    const char *operand;
    size_t place_mask; /* 0 if the operand's first strip stands for all, and otherwise all ones */
    enum chain_op op;
};

/* The first step only has an operand. `size` is whole strips. The result may be an operand. */
typedef void chain_kernel(char *result, const struct chain_step *steps, int count, size_t size);

struct map_kernels {
    chain_kernel *chains[DTYPE_COUNT];
    map_kernel *ops[OP_COUNT][DTYPE_COUNT];
    map_kernel *casts[DTYPE_COUNT][DTYPE_COUNT]; /* to, from */
};

/* The states of `count` kept points are one run of `count` for each word. A fold takes the whole
 * tree over `length` elements for each point, at most FOLD_LENGTH_MAX. */
enum { FOLD_LEVELS = 24, FOLD_LENGTH_MAX = 1 << (FOLD_LEVELS - 2) };

struct fold_loops {
    /* Element j of point i is number i * stride + j. */
    void (*rows)(uint64_t *states, struct planes elements, size_t count, size_t length,
                 size_t stride);
    /* Element j of point i is number j * count + i. */
    void (*columns)(uint64_t *states, struct planes elements, size_t count, size_t length);
};

struct fold_kernels {
    struct fold_loops loops;
    void (*combine)(uint64_t *left, const uint64_t *right, size_t count);
    unsigned (*finish)(struct planes result, const uint64_t *states, size_t count);
};

struct fold_table {
    struct fold_kernels of[REDUCER_COUNT][DTYPE_COUNT];
};

/* Faster loops for some reductions. Those of an integer dtype that the reducer does not take give
 * the states of int64, and those of 16-bit floats the states of float32. */
struct quick_fold_table {
    struct fold_loops of[REDUCER_COUNT][DTYPE_COUNT];
};

/* One axis of a copy. Strides count elements. */
struct copy_axis {
    int64_t extent, to, from;
};

enum { PAIR_BAND = 8 };

/* Indexed by the base-2 logarithm of the element size, which is at most 8. */
struct copy_kernels {
    /* `inner` has the smaller stride in the destination. */
    void (*matrix[4])(void *to, const void *from, struct copy_axis outer, struct copy_axis inner);
    /* Transposes complex numbers, whose parts are neighbours on one side at least. Both axes are
     * PAIR_BAND long or more. */
    void (*pairs[4])(void *to, const void *from, struct copy_axis outer, struct copy_axis inner,
                     struct copy_axis parts);
    void (*fill[4])(void *to, const void *element, size_t count);
    void (*count_from)(int64_t *to, int64_t first, int64_t step, size_t count);
};

struct kernels {
    const struct map_kernels *maps;
    const struct fold_table *folds;
    const struct quick_fold_table *quick_folds;
    const struct copy_kernels *copies;
    const struct sort_kernels *sorts; /* see cpu/order_kernels.h */
    const struct scan_table *scans;
    const struct numeric_kernels *numerics; /* see cpu/numeric_kernels.h */
};

#define DECLARE_KERNELS(isa)                                     \
    extern const struct map_kernels map_kernels_##isa;           \
    extern const struct fold_table fold_table_##isa;             \
    extern const struct quick_fold_table quick_fold_table_##isa; \
    extern const struct copy_kernels copy_kernels_##isa;

DECLARE_KERNELS(baseline)
DECLARE_KERNELS(avx2)
DECLARE_KERNELS(avx512)

/* Names a table after the instruction set that the build is compiling for. */
#ifndef KERNEL_ISA
#define KERNEL_ISA baseline
#endif
#define KERNEL_TABLE_JOIN(name, isa) name##_##isa
#define KERNEL_TABLE_EXPAND(name, isa) KERNEL_TABLE_JOIN(name, isa)
#define KERNEL_TABLE(name) KERNEL_TABLE_EXPAND(name, KERNEL_ISA)

/* Put before a loop whose pointers never overlap, to spare it the checks for that. */
#ifdef __clang__
#define NO_OVERLAP _Pragma("clang loop vectorize(assume_safety)")
#else
#define NO_OVERLAP _Pragma("GCC ivdep")
#endif

/* Put before a loop of a few rounds, so that its values can stay in registers. */
#define UNROLLED _Pragma("GCC unroll 16")

#endif
