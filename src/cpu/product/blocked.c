/* The right matrix is packed whole, as a panel, and the left one a band of rows at a time. A block
 * of totals stays in the second cache while every chain is added to it, tile by tile. */
#include "cpu/product/blocked.h"

#include <sched.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "cpu/pack.h"

enum {
    BAND_ROWS = 144,
    PACKED_TOGETHER = 16,   /* rows of the right matrix, each of which is then read in order */
    SLICE_SIZE = 384 << 10, /* bytes of a slice of the panel, which stays in the second cache */
    SLICE_COLUMNS_MIN = 128,
    SLACK = 4096 /* bytes past the end of a room that a tile may ask for early */
};

static int64_t tile_rows(const struct blocked *blocked)
{
    return blocked->products->tiles[blocked->dtype].rows;
}

static int64_t tile_columns(const struct blocked *blocked)
{
    return blocked->products->tiles[blocked->dtype].columns;
}

static int64_t round_up(int64_t count, int64_t step)
{
    return size_divide_up(count, step) * step;
}

/* Both sides are in cycles, roughly. */
bool blocked_is_faster(const struct blocked *blocked, struct matrix_sizes sizes)
{
    const double start = 200, per_row = 15, per_tile = 10, per_term = 0.7, per_result = 3;
    if (size_min(sizes.rows, sizes.columns) <= 2)
        return false;
    double rows = (double)sizes.rows, columns = (double)sizes.columns, terms = (double)sizes.terms;
    double tiled = (double)(round_up(sizes.rows, tile_rows(blocked)) *
                            size_divide_up(sizes.columns, tile_columns(blocked)));
    return start + tiled * (terms + per_tile) + rows * (per_row + terms / 2) + terms * columns <
           rows * columns * (terms * per_term + per_result);
}

static int64_t band_rows(const struct blocked *blocked, int64_t rows)
{
    return round_up(size_divide_up(rows, size_divide_up(rows, BAND_ROWS)), tile_rows(blocked));
}

static int64_t slice_columns(const struct blocked *blocked, int64_t terms)
{
    int64_t columns = SLICE_SIZE / (int64_t)dtype_size(blocked->dtype) / terms;
    return size_min(columns - columns % tile_columns(blocked), BLOCK_COLUMNS);
}

bool blocked_can_slice(const struct blocked *blocked, struct matrix_sizes largest)
{
    int64_t columns = slice_columns(blocked, largest.terms);
    return largest.rows <= BAND_ROWS && columns >= SLICE_COLUMNS_MIN &&
           largest.columns > 2 * columns;
}

struct blocked_rooms blocked_room_sizes(const struct blocked *blocked, struct matrix_sizes largest)
{
    int64_t rows = round_up(size_min(largest.rows, BAND_ROWS), tile_rows(blocked));
    int64_t chains = size_divide_up(largest.terms, PRODUCT_CHAIN);
    int64_t panel = round_up(largest.columns, tile_columns(blocked)) * largest.terms;
    size_t size = dtype_size(blocked->dtype);
    panel = blocked->slices ? SLICE_SIZE / (int64_t)size : panel;
    return (struct blocked_rooms){(size_t)(chains * rows * LEFT_PITCH) * size + SLACK,
                                  (size_t)panel * size + SLACK,
                                  (size_t)(rows * TOTALS_PITCH) * sizeof(double)};
}

static int64_t chain_terms(const struct matrix_job *job, int64_t first)
{
    return size_min(PRODUCT_CHAIN, job->sizes.terms - first);
}

/* Copies `outer` runs of `inner` elements. The offsets count elements. */
static void copy(const struct blocked *blocked, char *to, int64_t to_offset, const void *from,
                 int64_t from_offset, struct copy_axis outer, struct copy_axis inner)
{
    int64_t size = (int64_t)dtype_size(blocked->dtype);
    blocked->kernels->copies->matrix[plane_size_index(blocked->dtype)](
        to + to_offset * size, (const char *)from + from_offset * size, outer, inner);
}

/* The panel has one chain after another, and in each the columns of one tile after another. */
static void pack_chain(const struct blocked *blocked, const struct matrix_job *job, int64_t first,
                       int64_t terms)
{
    struct factors right = job->right;
    int64_t width = tile_columns(blocked), columns = job->sizes.columns;
    int64_t start = first * round_up(columns, width), size = (int64_t)dtype_size(blocked->dtype);
    if (columns % width != 0)
        memset(blocked->panel->bytes + (start + columns / width * width * terms) * size, 0,
               (size_t)(width * terms * size));
    int64_t together = llabs(right.step) < llabs(right.term_step) ? PACKED_TOGETHER : terms;
    for (int64_t k = 0; k < terms; k += together)
        for (int64_t column = 0; column < columns; column += width)
            copy(blocked, blocked->panel->bytes, start + column * terms + k * width, right.data,
                 (first + k) * right.term_step + column * right.step,
                 (struct copy_axis){size_min(together, terms - k), width, right.term_step},
                 (struct copy_axis){size_min(width, columns - column), 1, right.step});
}

static void pack_panel(struct blocked *blocked, const struct matrix_job *job)
{
    if (blocked->panel_name.origin == job->right_name.origin &&
        blocked->panel_name.place == job->right_name.place &&
        blocked->panel_sizes.columns == job->sizes.columns &&
        blocked->panel_sizes.terms == job->sizes.terms)
        return;
    struct panel *panel = blocked->panel;
    if (blocked->panel_sizes.columns > 0)
        panel->claimed = panel->packed = 0;
    blocked->panel_name = job->right_name;
    blocked->panel_sizes = job->sizes;
    for (int64_t k; (k = atomic_fetch_add(&panel->claimed, PRODUCT_CHAIN)) < job->sizes.terms;) {
        pack_chain(blocked, job, k, chain_terms(job, k));
        panel->packed += chain_terms(job, k);
    }
    /* The rest is in the hands of threads that have at most one chain left. */
    while (panel->packed < job->sizes.terms)
        sched_yield();
}

/* Part of the result: rows that are packed, by columns whose totals are in cache. */
struct result_block {
    int64_t row, rows, column, columns;
};

/* The band has one chain after another. */
static void pack_band(const struct blocked *blocked, const struct matrix_job *job,
                      struct result_block block)
{
    struct factors left = job->left;
    int64_t rows = round_up(block.rows, tile_rows(blocked));
    int64_t size = (int64_t)dtype_size(blocked->dtype);
    for (int64_t k = 0, at = 0; k < job->sizes.terms; k += PRODUCT_CHAIN, at += rows * LEFT_PITCH) {
        int64_t terms = chain_terms(job, k);
        copy(blocked, blocked->left, at, left.data, block.row * left.step + k * left.term_step,
             (struct copy_axis){block.rows, LEFT_PITCH, left.step},
             (struct copy_axis){terms, 1, left.term_step});
        for (int64_t row = block.rows; row < rows; row++)
            memset(blocked->left + (at + row * LEFT_PITCH) * size, 0, (size_t)(terms * size));
    }
}

/* What the next chain of a block will read, and the tiles of this one fetch bit by bit. */
struct stream {
    const char *next, *end;
};

static const char *stream_take(struct stream *stream, int64_t terms)
{
    int64_t size = terms * FETCHED_PER_TERM;
    const char *taken = stream->next;
    stream->next += stream->end - taken >= 2 * size ? size : 0;
    return taken;
}

/* The packed factors of a block's chain that starts at term `first`. */
static void find_chain(const struct blocked *blocked, const struct matrix_job *job,
                       struct result_block block, int64_t first, struct stream *left,
                       struct stream *right)
{
    int64_t size = (int64_t)dtype_size(blocked->dtype), width = tile_columns(blocked);
    int64_t band = round_up(block.rows, tile_rows(blocked)) * LEFT_PITCH * size;
    int64_t column = chain_terms(job, first) * size;
    left->next = blocked->left + first / PRODUCT_CHAIN * band;
    left->end = left->next + band;
    right->next = blocked->panel->bytes + first * round_up(job->sizes.columns, width) * size +
                  block.column * column;
    right->end = right->next + block.columns * column;
}

static struct result_block block_at(const struct matrix_job *job, struct result_block band,
                                    int64_t column)
{
    return (struct result_block){band.row, band.rows, column,
                                 size_min(BLOCK_COLUMNS, job->sizes.columns - column)};
}

static void add_chain(const struct blocked *blocked, const struct matrix_job *job,
                      struct result_block block, int64_t first)
{
    struct stream left, right, next_left, next_right;
    find_chain(blocked, job, block, first, &left, &right);
    int64_t next_column =
        block.column + BLOCK_COLUMNS < job->sizes.columns ? block.column + BLOCK_COLUMNS : 0;
    if (first + PRODUCT_CHAIN < job->sizes.terms)
        find_chain(blocked, job, block, first + PRODUCT_CHAIN, &next_left, &next_right);
    else
        find_chain(blocked, job, block_at(job, block, next_column), 0, &next_left, &next_right);
    tile_kernel *add = blocked->products->tiles[blocked->dtype].add;
    int64_t size = (int64_t)dtype_size(blocked->dtype), terms = chain_terms(job, first);
    for (int64_t i = 0; i < block.rows; i += tile_rows(blocked)) {
        for (int64_t j = 0; j < block.columns; j += tile_columns(blocked)) {
            struct tile_factors factors = {
                left.next + i * LEFT_PITCH * size, right.next + j * terms * size, terms,
                .upcoming = {stream_take(&next_left, terms), stream_take(&next_right, terms)}};
            add(blocked->totals + i * TOTALS_PITCH + j, &factors, first == 0 && !job->resumes);
        }
    }
}

/* A few rows that are not packed, by all the columns. */
static void add_in_place(const struct blocked *blocked, const struct matrix_job *job,
                         struct result_block block, int64_t first)
{
    struct stream left, right;
    find_chain(blocked, job, block, first, &left, &right);
    int64_t size = (int64_t)dtype_size(blocked->dtype), terms = chain_terms(job, first);
    const char *rows = (const char *)job->left.data + (block.row * job->left.step + first) * size;
    for (int64_t j = 0; j < block.columns; j += tile_columns(blocked)) {
        const char *columns = right.next + j * terms * size;
        struct tile_factors factors = {rows, columns, terms, job->left.step,
                                       .upcoming = {columns, columns}};
        blocked->products->tiles[blocked->dtype].add_in_place(blocked->totals + j, &factors,
                                                              first == 0 && !job->resumes);
    }
}

static void multiply_block(const struct blocked *blocked, const struct matrix_job *job,
                           struct result_block block, bool is_packed)
{
    int64_t size = (int64_t)dtype_size(job->result_dtype), pitch = job->pitch * size;
    char *result = job->result + block.row * pitch + block.column * size;
    for (int64_t i = 0; job->resumes && i < block.rows; i++)
        memcpy(blocked->totals + i * TOTALS_PITCH, result + i * pitch,
               (size_t)block.columns * sizeof(double));
    for (int64_t k = 0; k < job->sizes.terms; k += PRODUCT_CHAIN)
        (is_packed ? add_chain : add_in_place)(blocked, job, block, k);
    map_kernel *narrow = blocked->kernels->maps->casts[job->result_dtype][DTYPE_F64];
    for (int64_t i = 0; i < block.rows; i++)
        narrow((struct planes){.re = result + i * pitch},
               &(struct planes){.re = blocked->totals + i * TOTALS_PITCH}, (size_t)block.columns);
}

/* The total of one chain is that chain. A tile that overhangs goes by way of the totals' room. */
static void write_block(const struct blocked *blocked, const struct matrix_job *job,
                        struct result_block block)
{
    struct stream left, right;
    find_chain(blocked, job, block, 0, &left, &right);
    short_tile_kernel *write = blocked->products->tiles[blocked->dtype].write;
    int64_t size = (int64_t)dtype_size(blocked->dtype), terms = job->sizes.terms,
            width = tile_columns(blocked);
    for (int64_t i = 0; i < block.rows; i += tile_rows(blocked)) {
        for (int64_t j = 0; j < block.columns; j += width) {
            const char *columns = right.next + j * terms * size;
            struct tile_factors factors = {left.next + i * LEFT_PITCH * size, columns, terms,
                                           .upcoming = {columns, columns}};
            int64_t place = (block.row + i) * job->pitch + block.column + j;
            struct copy_axis down = {size_min(tile_rows(blocked), block.rows - i), job->pitch,
                                     width};
            struct copy_axis along = {size_min(width, block.columns - j), 1, 1};
            if (down.extent == tile_rows(blocked) && along.extent == width) {
                write(job->result + place * size, job->pitch, &factors);
            } else {
                write(blocked->totals, width, &factors);
                copy(blocked, job->result, place, blocked->totals, 0, down, along);
            }
        }
    }
}

/* Packing the left rows costs as much as multiplying them by a few tiles. */
static bool is_narrow(const struct blocked *blocked, const struct matrix_job *job)
{
    enum { FEW_TILES = 4, CACHED_PANEL_SIZE = 640 << 10 };
    return job->left.term_step == 1 && job->sizes.terms > PRODUCT_CHAIN &&
           job->sizes.columns <= FEW_TILES * tile_columns(blocked) &&
           job->sizes.columns * job->sizes.terms * (int64_t)dtype_size(blocked->dtype) <=
               CACHED_PANEL_SIZE;
}

static void finish_block(const struct blocked *blocked, const struct matrix_job *job,
                         struct result_block block, bool is_packed)
{
    if (job->sizes.terms <= PRODUCT_CHAIN && job->result_dtype == blocked->dtype && !job->resumes)
        write_block(blocked, job, block);
    else
        multiply_block(blocked, job, block, is_packed);
}

static void multiply_by_slices(const struct blocked *blocked, const struct matrix_job *job)
{
    struct result_block band = {.rows = job->sizes.rows};
    int64_t width = slice_columns(blocked, job->sizes.terms);
    pack_band(blocked, job, band);
    for (int64_t column = 0; column < job->sizes.columns; column += width) {
        struct matrix_job slice = *job;
        slice.sizes.columns = size_min(width, job->sizes.columns - column);
        slice.right.data = (const char *)job->right.data +
                           column * job->right.step * (int64_t)dtype_size(blocked->dtype);
        slice.result += column * (int64_t)dtype_size(job->result_dtype);
        for (int64_t k = 0; k < job->sizes.terms; k += PRODUCT_CHAIN)
            pack_chain(blocked, &slice, k, chain_terms(job, k));
        finish_block(blocked, &slice, block_at(&slice, band, 0), true);
    }
}

void blocked_multiply(struct blocked *blocked, const struct matrix_job *job)
{
    if (blocked->slices) {
        multiply_by_slices(blocked, job);
        return;
    }
    pack_panel(blocked, job);
    bool stays = is_narrow(blocked, job);
    int64_t band = stays ? tile_rows(blocked) : band_rows(blocked, job->sizes.rows);
    for (struct result_block block = {0}; block.row < job->sizes.rows; block.row += band) {
        block.rows = size_min(band, job->sizes.rows - block.row);
        bool is_packed = !stays || block.rows < band;
        if (is_packed)
            pack_band(blocked, job, block);
        for (int64_t column = 0; column < job->sizes.columns; column += BLOCK_COLUMNS)
            finish_block(blocked, job, block_at(job, block, column), is_packed);
    }
}
