/* Large products of float32. The factors of the next terms land in one buffer while those in the
 * other are multiplied. The totals fill the registers, so a multiprocessor has one block. */
#ifndef TENSQ_CUDA_MULTIPLY_BROADLY_CUH
#define TENSQ_CUDA_MULTIPLY_BROADLY_CUH

#include <cuda_pipeline_primitives.h>

#include "multiply.cuh"

struct broad_sum : float_sum<float> {
    static constexpr unsigned square = BROAD_SQUARE;
};

enum : unsigned {
    BROAD_LENGTH = TILE_THREADS_ACROSS * BROAD_SQUARE,
    BROAD_PITCH = BROAD_LENGTH + TILE_PADDING,
    BROAD_SIDE = BROAD_TERMS * BROAD_PITCH, /* factors of one side in one buffer */
    BROAD_PACK = PACK_SIZE / sizeof(float)
};

/* A thread's rows, or columns, are two packs half a tile apart, so that a warp's reads from shared
 * memory lie side by side. */
INLINE unsigned broad_place(unsigned thread, unsigned i)
{
    return i / BROAD_PACK * (BROAD_LENGTH / 2) + thread * BROAD_PACK + i % BROAD_PACK;
}

/* As stage_factors, but the copies land later. */
INLINE void request_factors(const product_launch &job, int side, int64_t matrix, unsigned first,
                            unsigned first_term, float *to)
{
    constexpr unsigned threads = TILE_THREADS_ACROSS * TILE_THREADS_ACROSS;
    const product_axis &own = side == 0 ? job.rows : job.columns;
    int64_t step = own.stride[side], term_step = job.terms.stride[side];
    bool along_terms = (term_step < 0 ? -term_step : term_step) < (step < 0 ? -step : step);
    unsigned i = along_terms ? threadIdx.x / BROAD_TERMS : threadIdx.x % BROAD_LENGTH;
    unsigned k = along_terms ? threadIdx.x % BROAD_TERMS : threadIdx.x / BROAD_LENGTH;
    constexpr unsigned next_i = threads / BROAD_TERMS, next_k = threads / BROAD_LENGTH;
    unsigned count = left_after(own.extent - first, i);
    unsigned terms = left_after(job.terms.extent - first_term, k);
    unsigned copies = along_terms ? (terms ? (count + next_i - 1) / next_i : 0)
                                  : (count ? (terms + next_k - 1) / next_k : 0);
    uint64_t from = job.addresses[side] + sizeof(float) * (uint64_t)(matrix + (first + i) * step +
                                                                     (first_term + k) * term_step);
    uint64_t hop = sizeof(float) * (uint64_t)(along_terms ? next_i * step : next_k * term_step);
    unsigned into = k * BROAD_PITCH + i;
#pragma unroll
    for (unsigned n = 0; n < BROAD_LENGTH * BROAD_TERMS / threads; n++) {
        if (n < copies)
            __pipeline_memcpy_async(to + into, &element_at<float>(from, 0), sizeof(float));
        else
            to[into] = 0;
        from += hop;
        into += along_terms ? next_i : next_k * BROAD_PITCH;
    }
}

INLINE void request_terms(const product_launch &job, positions first, result_place corner,
                          unsigned first_term)
{
    float *buffer = value_at<float>(0) + first_term / BROAD_TERMS % 2 * 2 * BROAD_SIDE;
#pragma unroll 1
    for (int side = 0; side < 2; side++)
        request_factors(job, side, side == 0 ? first.left : first.right,
                        side == 0 ? corner.row : corner.column, first_term,
                        buffer + side * BROAD_SIDE);
    __pipeline_commit();
}

/* Calls visit(element, sum) for those of a thread's results, from `own` on, that the matrix has. */
template <class T, class VISIT>
INLINE void visit_square(const product_launch &job, result_place own,
                         broad_sum (&sums)[BROAD_SQUARE][BROAD_SQUARE], T *matrix, int64_t pitch,
                         VISIT visit)
{
    using SUM = broad_sum;
    FOR_EACH_IN_SQUARE(i, j)
    {
        unsigned row = own.row + broad_place(0, i);
        if (row < job.rows.extent && own.column + broad_place(0, j) < job.columns.extent)
            visit((matrix + row * pitch + own.column)[broad_place(0, j)], sums[i][j]);
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 1)
    tensq_multiply_broadly(const __grid_constant__ struct product_launch job)
{
    using SUM = broad_sum;
    using factors = pack<float, BROAD_PACK>;
    unsigned across = (job.columns.extent + BROAD_LENGTH - 1) / BROAD_LENGTH;
    unsigned down = (job.rows.extent + BROAD_LENGTH - 1) / BROAD_LENGTH, line = blockIdx.x / across;
    result_place corner = {line / down, line % down * BROAD_LENGTH,
                           blockIdx.x % across * BROAD_LENGTH};
    unsigned row = threadIdx.x / TILE_THREADS_ACROSS, column = threadIdx.x % TILE_THREADS_ACROSS;
    positions first = find_matrix(job, corner.matrix);
    unsigned flags = 0;
    SUM sums[BROAD_SQUARE][BROAD_SQUARE];
    request_terms(job, first, corner, 0);
    FOR_EACH_IN_SQUARE(i, j)
    {
        sums[i][j] = {};
    }
    result_place own = {corner.matrix, corner.row + broad_place(row, 0),
                        corner.column + broad_place(column, 0)};
    if (job.resumes)
        visit_square(job, own, sums, &kept_total<SUM>(job, {own.matrix, 0, 0}), job.columns.extent,
                     [](double &kept, SUM &sum) { sum.total = kept; });
    for (unsigned done = 0; done < job.terms.extent;) {
        const float *left = value_at<float>(0) + done / BROAD_TERMS % 2 * 2 * BROAD_SIDE;
        __pipeline_wait_prior(0);
        __syncthreads();
        if ((done += BROAD_TERMS) < job.terms.extent)
            request_terms(job, first, corner, done);
#pragma unroll 4
        for (unsigned k = 0; k < BROAD_TERMS; k++) {
            auto read = [&](unsigned offset) {
                return *reinterpret_cast<const factors *>(left + k * BROAD_PITCH + offset);
            };
            factors a[] = {read(broad_place(row, 0)), read(broad_place(row, BROAD_PACK))};
            factors b[] = {read(BROAD_SIDE + broad_place(column, 0)),
                           read(BROAD_SIDE + broad_place(column, BROAD_PACK))};
            FOR_EACH_IN_SQUARE(i, j)
            {
                add_term(sums[i][j], a[i / BROAD_PACK].at[i % BROAD_PACK],
                         b[j / BROAD_PACK].at[j % BROAD_PACK], flags);
            }
        }
        if (done % PRODUCT_CHAIN == 0 || done >= job.terms.extent) {
            FOR_EACH_IN_SQUARE(i, j)
            {
                settle(sums[i][j]);
            }
        }
    }
    if (job.finishes)
        visit_square(job, own, sums, &element_at<float>(job.addresses[PRODUCT_STORE], first.store),
                     job.rows.stride[PRODUCT_STORE],
                     [](float &result, SUM &sum) { result = f32_canonical((float)sum.total); });
    else
        visit_square(job, own, sums, &kept_total<SUM>(job, {own.matrix, 0, 0}), job.columns.extent,
                     [](double &kept, SUM &sum) { kept = sum.total; });
}

#endif
