/* MATRIX_MULTIPLY on large matrices. A block of the right factor is packed for the second cache,
 * and a few rows of the left one for the first. The sums pass through the result between blocks,
 * which changes no bit.
 *
 * A complex product is a real one of twice the terms and columns: an element on the right is packed
 * as the two rows (re, im) and (-im, re). */
#include "base/sizes.h"
#include "cpu/kernels/fused.h"
#include "cpu/numeric_kernels.h"

typedef double vector __attribute__((vector_size(VECTOR_SIZE), aligned(sizeof(double))));

enum {
    TILE_VECTORS = 3,
    TILE_ROWS = VECTOR_REGISTERS / 4,
    TILE_COLUMNS = TILE_VECTORS * SLOTS(f64),
    BLOCK_TERMS = 256,
    BLOCK_SIZE = BLOCK_TERMS * 288, /* elements */
    LEFT_PITCH = BLOCK_TERMS + 8,
    LINE = 8 /* elements in a line of the cache */
};

_Static_assert((BLOCK_SIZE + TILE_ROWS * LEFT_PITCH) * sizeof(double) <= PACKING_ROOM, "both fit");

/* Terms and columns count real numbers. */
struct packed_block {
    const struct matrix_step *step;
    int64_t matrix, words; /* real numbers in an element */
    int64_t first_term, terms, first_column, columns;
    double *left, *right;
};

SCALAR_INLINE double *place_of(const struct packed_block *b, const struct matrix *m, int64_t row,
                               int64_t column)
{
    return (double *)m->data + (b->matrix * m->gap + row * m->pitch + column * m->step) * b->words;
}

static void pack_complex_tile(const struct packed_block *b, double *to, const double *from,
                              int64_t columns)
{
    const struct matrix *m = &b->step->by;
    for (int64_t k = 0; k < b->terms; k += 2, to += 2 * TILE_COLUMNS, from += 2 * m->pitch) {
        for (int64_t j = 0; j < columns; j += 2) {
            double re = from[j * m->step],
                   im = m->is_conjugate ? -from[j * m->step + 1] : from[j * m->step + 1];
            to[j] = to[TILE_COLUMNS + j + 1] = re;
            to[j + 1] = im;
            to[TILE_COLUMNS + j] = -im;
        }
    }
}

/* One tile's columns after another, each with a row for each term. */
static void pack_right(const struct packed_block *b, const struct copy_kernels *copies)
{
    enum { TOGETHER = 8 }; /* rows, each of which is then read in order */
    const struct matrix *m = &b->step->by;
    const int64_t whole = b->columns / TILE_COLUMNS * TILE_COLUMNS;
    const double *from = place_of(b, m, b->first_term / b->words, b->first_column / b->words);
    const bool is_plain = b->words == 1 && m->step == 1;
    if (whole < b->columns)
        memset(b->right + whole * b->terms, 0, (size_t)b->terms * TILE_COLUMNS * sizeof(double));
    for (int64_t first = 0; is_plain && first < b->terms; first += TOGETHER)
        for (int64_t j = 0; j < whole; j += TILE_COLUMNS)
            for (int64_t k = first; k < size_min(first + TOGETHER, b->terms); k++)
                memcpy(b->right + j * b->terms + k * TILE_COLUMNS, from + k * m->pitch + j,
                       TILE_COLUMNS * sizeof(double));
    for (int64_t j = is_plain ? whole : 0; j < b->columns; j += TILE_COLUMNS) {
        int64_t columns = size_min(TILE_COLUMNS, b->columns - j);
        if (b->words == 2)
            pack_complex_tile(b, b->right + j * b->terms, from + j * m->step, columns);
        else
            copies->matrix[3](b->right + j * b->terms, from + j * m->step,
                              (struct copy_axis){b->terms, TILE_COLUMNS, m->pitch},
                              (struct copy_axis){columns, 1, m->step});
    }
}

static void pack_left(const struct packed_block *b, int64_t first, int64_t rows,
                      const struct copy_kernels *copies)
{
    const struct matrix *m = &b->step->from;
    const double sign = b->step->options & MATRIX_SUBTRACTS ? -1 : 1,
                 im_sign = m->is_conjugate ? -sign : sign;
    const bool turns = b->words == 1 && m->step != 1;
    if (turns)
        copies->matrix[3](b->left, place_of(b, m, first, b->first_term),
                          (struct copy_axis){rows, LEFT_PITCH, m->pitch},
                          (struct copy_axis){b->terms, 1, m->step});
    for (int64_t i = 0; i < rows; i++) {
        double *to = b->left + i * LEFT_PITCH;
        const double *from = turns ? to : place_of(b, m, first + i, b->first_term / b->words);
        if (b->words == 1) {
            NO_OVERLAP for (int64_t k = 0; k < b->terms; k++) to[k] = from[k] * sign;
            continue;
        }
        for (int64_t k = 0; k < b->terms; k += 2) {
            to[k] = from[k * m->step] * sign;
            to[k + 1] = from[k * m->step + 1] * im_sign;
        }
    }
    for (int64_t i = rows; i < TILE_ROWS; i++)
        memset(b->left + i * LEFT_PITCH, 0, (size_t)b->terms * sizeof(double));
}

/* Lines that a later tile will want, which a tile asks for one by one as it goes. */
struct forecast {
    const char *lines[TILE_ROWS * (BLOCK_TERMS / LINE + 1 + TILE_VECTORS + 1)];
    int64_t count;
};

static void forecast_run(struct forecast *f, const double *run, int64_t count)
{
    for (int64_t i = 0; i < count + LINE - 1; i += LINE)
        f->lines[f->count++] = (const char *)(run + size_min(i, count - 1));
}

SCALAR_INLINE void add_term(vector sums[][TILE_VECTORS], const double *left, const vector *right)
{
    vector factors[TILE_VECTORS];
    UNROLLED for (int j = 0; j < TILE_VECTORS; j++) factors[j] = right[j];
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) UNROLLED for (int j = 0; j < TILE_VECTORS; j++)
        FUSE_f64(left[i * LEFT_PITCH], factors[j], sums[i][j]);
}

static void add_tile(const struct packed_block *b, const double *packed, double *to, int64_t pitch,
                     bool resumes, struct forecast *f)
{
    const vector *right = (const vector *)packed;
    const double *left = b->left, *end = left + b->terms;
    vector sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED for (int i = 0; i < TILE_ROWS; i++) UNROLLED for (int j = 0; j < TILE_VECTORS; j++)
        sums[i][j] = resumes ? ((const vector *)(to + i * pitch))[j] : (vector){0};
    int64_t asked = f->count;
    for (; asked > 0 && left < end; left++, right += TILE_VECTORS) {
        __builtin_prefetch(f->lines[--asked], 0, 2);
        add_term(sums, left, right);
    }
    f->count = asked;
    _Pragma("GCC unroll 2") for (; left < end; left++, right += TILE_VECTORS)
        add_term(sums, left, right);
    UNROLLED for (int i = 0; i < TILE_ROWS; i++)
        UNROLLED for (int j = 0; j < TILE_VECTORS; j++)((vector *)(to + i * pitch))[j] = sums[i][j];
}

static void multiply_rows(const struct packed_block *b, int64_t first, int64_t rows,
                          int64_t next_rows)
{
    const struct matrix_step *s = b->step;
    const int64_t pitch = s->to.pitch * b->words, tiles = size_divide_up(b->columns, TILE_COLUMNS);
    const int64_t skipped = s->options & MATRIX_UPPER
                                ? size_max(first * b->words - b->first_column, 0) / TILE_COLUMNS
                                : 0;
    const bool resumes = b->first_term > 0 || (s->options & MATRIX_SUBTRACTS);
    double *top = place_of(b, &s->to, first, b->first_column / b->words);
    for (int64_t tile = skipped, foreseen = 0; tile < tiles; tile++) {
        int64_t j = tile * TILE_COLUMNS, columns = size_min(TILE_COLUMNS, b->columns - j);
        struct forecast f;
        f.count = 0;
        for (; s->from.step == 1 && foreseen * (tiles - skipped) < next_rows * (tile + 1 - skipped);
             foreseen++)
            forecast_run(&f,
                         place_of(b, &s->from, first + rows + foreseen, b->first_term / b->words),
                         b->terms);
        for (int64_t i = 0; i < (tile + 1 < tiles ? rows : next_rows); i++)
            forecast_run(
                &f,
                tile + 1 < tiles ? top + i * pitch + j + TILE_COLUMNS : top + (rows + i) * pitch,
                size_min(TILE_COLUMNS, b->columns - (tile + 1 < tiles ? j + TILE_COLUMNS : 0)));
        if (rows == TILE_ROWS && columns == TILE_COLUMNS) {
            add_tile(b, b->right + j * b->terms, top + j, pitch, resumes, &f);
            continue;
        }
        double edge[TILE_ROWS][TILE_COLUMNS] = {{0}};
        for (int64_t i = 0; resumes && i < rows; i++)
            memcpy(edge[i], top + i * pitch + j, (size_t)columns * sizeof(double));
        add_tile(b, b->right + j * b->terms, edge[0], TILE_COLUMNS, true, &f);
        for (int64_t i = 0; i < rows; i++)
            memcpy(top + i * pitch + j, edge[i], (size_t)columns * sizeof(double));
    }
}

/* As few shares of at most `most` as will do, of about one size, which is a multiple of `grain`. */
static int64_t even_share(int64_t count, int64_t most, int64_t grain)
{
    return size_divide_up(size_divide_up(count, size_divide_up(count, most / grain * grain)),
                          grain) *
           grain;
}

void KERNEL_TABLE(packed_multiply)(const struct matrix_step *step, struct matrix_part part,
                                   void *room)
{
    const struct copy_kernels *copies = &KERNEL_TABLE(copy_kernels);
    const bool is_upper = step->options & MATRIX_UPPER;
    struct packed_block b = {step, part.matrix, 1 + step->is_complex, .right = room,
                             .left = (double *)room + BLOCK_SIZE};
    const int64_t terms = step->from.columns * b.words, end = part.right * b.words;
    const int64_t start = (is_upper ? size_max(part.left, part.top) : part.left) * b.words;
    if (start >= end)
        return;
    const int64_t depth = even_share(terms, BLOCK_TERMS, LINE),
                  width = even_share(end - start, BLOCK_SIZE / depth, TILE_COLUMNS);
    for (b.first_column = start; b.first_column < end; b.first_column += width) {
        b.columns = size_min(width, end - b.first_column);
        int64_t bottom =
            is_upper ? size_min(part.bottom, (b.first_column + b.columns) / b.words) : part.bottom;
        for (b.first_term = 0; b.first_term < terms; b.first_term += depth) {
            b.terms = size_min(depth, terms - b.first_term);
            pack_right(&b, copies);
            for (int64_t i = part.top; i < bottom; i += TILE_ROWS) {
                int64_t rows = size_min(TILE_ROWS, bottom - i);
                pack_left(&b, i, rows, copies);
                multiply_rows(&b, i, rows, size_min(TILE_ROWS, bottom - i - rows));
            }
        }
    }
}
