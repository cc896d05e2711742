/* The loops that sort, select and scan. Like those of cpu/kernels.h, they are compiled once for
 * each instruction set. */
#ifndef TENSQ_CPU_ORDER_KERNELS_H
#define TENSQ_CPU_ORDER_KERNELS_H

#include "cpu/kernels.h"
#include "scalar/scan.h"

/* The keys of one list (see scalar/order.h), and what is needed to work on them. */
struct key_list {
    void *keys;
    size_t count;
    void *spare; /* room for as many keys to arrange, or else for as many positions */
    int threads;
};

struct key_kernels {
    /* Puts the keys in order; with `ranks`, which rise, only those that belong at these places. */
    void (*arrange)(const struct key_list *list, const int64_t *ranks, size_t rank_count);
    /* The positions of the keys in stable order. */
    void (*order)(const struct key_list *list, int64_t *positions);
    /* The same for the first `wanted`, which is at least 1. `positions` has room for all. */
    void (*order_first)(const struct key_list *list, size_t wanted, int64_t *positions);
    /* Copies those of FILTER_RUN elements of a key's size that are picked, and perhaps others after
     * them. `to` has room for all. */
    void (*filter)(char *to, const char *from, const uint8_t *truths);
};

/* Keys and values of one size may share their memory. */
struct key_coding {
    /* Returns whether any value is not the one that its key gives back. */
    bool (*encode)(void *keys, const void *values, size_t count, bool descending);
    void (*decode)(void *values, const void *keys, size_t count, bool descending);
    /* Puts the zeros and NaNs of a list, in their order, over those that were sorted as keys. */
    void (*restore)(void *sorted, const void *values, size_t count, bool descending);
};

struct sort_kernels {
    struct key_coding coding[DTYPE_COUNT];
    struct key_kernels narrow, wide; /* for keys of four bytes, and of eight */
};

/* Rows of a scan down, which may go on into further matrices. */
struct column_block {
    uint64_t *states; /* word by word: of each column's run so far, then of the runs before it */
    size_t pitch;     /* from one word of a state to its next */
    size_t rows, columns;
    int64_t first_row, length; /* in a matrix, and of it */
};

/* Gives the results of the rows, moves the states past them, and returns the flags raised. */
typedef unsigned down_kernel(void *results, const void *values, const struct column_block *block);

/* States lie as one run for each word, `pitch` apart. See scalar/scan.h for the order. */
struct scan_kernels {
    /* The state of each element within its run of SCAN_RUN. */
    void (*runs)(uint64_t *states, size_t pitch, const void *values, size_t count);
    /* The state of what came before, which may be nothing, followed by one of these. */
    struct state (*carry)(struct state before, const uint64_t *state, size_t pitch);
    /* The results of such states, and the flags raised. */
    unsigned (*finish)(void *results, struct state before, const uint64_t *states, size_t pitch,
                       size_t count);
    down_kernel *down;
};

enum { SCAN_GROUP_RUNS = 16, SCAN_GROUP = SCAN_GROUP_RUNS * SCAN_RUN };

/* For running sums of floats that keep their dtype, SCAN_GROUP of them at a time. */
struct float_scan_kernels {
    /* The sum of each run, and each element's sum within its run, in an order of the kernels' own.
     */
    void (*sum_runs)(double *totals, double *states, const void *values);
    /* The results, from the sum before each run. */
    void (*finish_runs)(void *results, const double *befores, const double *states);
};

struct scan_table {
    struct scan_kernels of[REDUCE_MAX + 1][DTYPE_COUNT];
    struct float_scan_kernels f32, f64;
};

#define DECLARE_ORDER_KERNELS(isa)                       \
    extern const struct sort_kernels sort_kernels_##isa; \
    extern const struct scan_table scan_table_##isa;

DECLARE_ORDER_KERNELS(baseline)
DECLARE_ORDER_KERNELS(avx2)
DECLARE_ORDER_KERNELS(avx512)

#endif
