/* The loops of products, compiled for each instruction set as those of cpu/kernels.h are. */
#ifndef TENSQ_CPU_PRODUCT_KERNELS_H
#define TENSQ_CPU_PRODUCT_KERNELS_H

#include "cpu/kernels.h"
#include "scalar/product.h"

/* The pitches count elements, and keep the rows of a tile out of one another's cache sets. */
enum { BLOCK_COLUMNS = 256, TOTALS_PITCH = BLOCK_COLUMNS + 8, LEFT_PITCH = PRODUCT_CHAIN + 16 };

/* The factors of a tile. The left ones are rows LEFT_PITCH apart. The right ones have one row for
 * each term, as wide as the tile, and aligned. */
struct tile_factors {
    const char *left, *right;
    int64_t terms;
    int64_t left_pitch; /* in place of LEFT_PITCH, for the kernel that takes them where they lie */
    const char *upcoming[2]; /* FETCHED_PER_TERM bytes of each, for each term, go to the cache */
};

enum { FETCHED_PER_TERM = 16 };

/* Adds one chain to each total of a tile, or with `first` to zero. */
typedef void tile_kernel(double *totals, const struct tile_factors *factors, bool first);

/* Writes the results of a tile whose sums are one chain each, in its own dtype. */
typedef void short_tile_kernel(void *results, int64_t pitch, const struct tile_factors *factors);

/* Factor j of sum i is element i * step + j * term_step. */
struct factors {
    const void *data;
    int64_t step, term_step;
};

/* Sums of products, wherever their factors lie. If one side has no step, it is `a`. */
struct sum_line {
    void *totals;
    int64_t total_step, count, terms, chain;
    struct factors a, b;
};

/* Adds to the totals, and returns the flags raised. */
typedef unsigned line_kernel(const struct sum_line *line);

struct product_kernels {
    struct {
        tile_kernel *add, *add_in_place;
        short_tile_kernel *write;
        int rows, columns;
    } tiles[DTYPE_COUNT];
    line_kernel *lines[DTYPE_COUNT];
    double (*largest_magnitude)(const double *finite, size_t count);
};

extern const struct product_kernels product_kernels_baseline, product_kernels_avx2,
    product_kernels_avx512;

#endif
