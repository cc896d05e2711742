/* Multiplying two float matrices by way of packed copies, in blocks that stay in cache. */
#ifndef TENSQ_CPU_PRODUCT_BLOCKED_H
#define TENSQ_CPU_PRODUCT_BLOCKED_H

#include <stdatomic.h>

#include "cpu/product/kernels.h"

struct matrix_sizes {
    int64_t rows, columns, terms;
};

/* Tells a matrix from the others of its operand: the origin of its task's load, and its place among
 * the elements that the lane was given for that. */
struct matrix_name {
    int64_t origin, place;
};

/* Room for a packed right matrix, with the rest zero. Several lanes may share a panel if they all
 * have the same matrix in every task. They then pack it together. */
struct panel {
    char *bytes;
    _Atomic int64_t claimed, packed; /* terms */
    int users;
};

/* Set all but the last two. The rooms have the sizes from blocked_room_sizes. */
struct blocked {
    const struct kernels *kernels;
    const struct product_kernels *products;
    enum dtype dtype;
    bool slices; /* the right matrix is packed a few columns at a time; see blocked_can_slice */

    char *left;
    struct panel *panel;
    double *totals;

    /* Which right matrix is in the panel; no columns before the first. */
    struct matrix_name panel_name;
    struct matrix_sizes panel_sizes;
};

/* A step of the factors is one row on the left, and one column on the right. */
struct matrix_job {
    struct matrix_sizes sizes;
    struct factors left, right;
    struct matrix_name right_name;

    /* Rows `pitch` apart. If the job resumes, they are float64 and hold the totals so far. */
    char *result;
    enum dtype result_dtype;
    int64_t pitch;
    bool resumes;
};

struct blocked_rooms {
    size_t left, panel, totals;
};

/* Whether packing pays for matrices of these sizes. */
bool blocked_is_faster(const struct blocked *blocked, struct matrix_sizes sizes);

/* Whether one band has all the rows, and so needs no whole panel unless a later job can use it. */
bool blocked_can_slice(const struct blocked *blocked, struct matrix_sizes largest);

struct blocked_rooms blocked_room_sizes(const struct blocked *blocked, struct matrix_sizes largest);

void blocked_multiply(struct blocked *blocked, const struct matrix_job *job);

#endif
