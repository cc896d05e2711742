/* The product of bytecode/product.h. Broad matrices go tile by tile through shared memory, with a
 * square of results in the registers of each thread. Otherwise a thread has one result. */
#ifndef TENSQ_CUDA_MULTIPLY_CUH
#define TENSQ_CUDA_MULTIPLY_CUH

#include "bytecode/product_launch.h"
#include "scalar/half.h"
#include "scalar/product.h"
#include "tile.cuh"

/* A result on its way. `settle` ends a chain. */
template <class T> struct float_sum {
    using factor = T;
    static constexpr unsigned square = FLOAT_SQUARE;
    static constexpr unsigned dtype = sizeof(T) == sizeof(float) ? DTYPE_F32 : DTYPE_F64;
    double total;
    T chain;
};

template <bool SIGNED> struct exact_sum {
    using factor = uint64_t;
    static constexpr unsigned square = EXACT_SQUARE;
    static constexpr unsigned dtype = SIGNED ? DTYPE_I64 : DTYPE_U64;
    exact_total total;
};

INLINE void add_term(float_sum<float> &sum, float a, float b, unsigned &)
{
    sum.chain = product_step_f32(sum.chain, a, b);
}

INLINE void add_term(float_sum<double> &sum, double a, double b, unsigned &)
{
    sum.chain = product_step_f64(sum.chain, a, b);
}

template <bool SIGNED>
INLINE void add_term(exact_sum<SIGNED> &sum, uint64_t a, uint64_t b, unsigned &flags)
{
    sum.total = product_step_exact(sum.total, a, b, SIGNED, &flags);
}

template <class T> INLINE void settle(float_sum<T> &sum)
{
    sum.total += sum.chain;
    sum.chain = 0;
}

template <bool SIGNED> INLINE void settle(exact_sum<SIGNED> &)
{
}

template <class T> INLINE T &element_at(uint64_t address, int64_t index)
{
    return reinterpret_cast<T *>(address)[index];
}

template <class T>
INLINE void store_result(const product_launch &job, int64_t at, float_sum<T> sum, unsigned &)
{
    uint64_t address = job.addresses[PRODUCT_STORE];
    if (job.dtypes[PRODUCT_STORE] == DTYPE_F32)
        element_at<float>(address, at) = f32_canonical((float)sum.total);
    else if (job.dtypes[PRODUCT_STORE] == DTYPE_F64)
        element_at<double>(address, at) = f64_canonical(sum.total);
    else
        element_at<uint16_t>(address, at) = job.dtypes[PRODUCT_STORE] == DTYPE_F16
                                                ? f16_from_f64(sum.total)
                                                : bf16_from_f64(sum.total);
}

template <bool SIGNED>
INLINE void store_result(const product_launch &job, int64_t at, exact_sum<SIGNED> sum,
                         unsigned &flags)
{
    element_at<uint64_t>(job.addresses[PRODUCT_STORE], at) =
        product_narrow(sum.total, SIGNED, &flags);
}

#define LOAD_FACTOR_CASE(_, T) \
    case DTYPE_OF_##T:         \
        return (factor)element_at<scalar_##T>(address, at);

/* No float is ever loaded as an integer. */
template <class SUM>
INLINE typename SUM::factor load_factor(uint64_t address, int dtype, int64_t at)
{
    using factor = typename SUM::factor;
    if (dtype == SUM::dtype)
        return element_at<factor>(address, at);
    switch (dtype) {
        EACH_REAL(LOAD_FACTOR_CASE, _)
    case DTYPE_F16:
        return (factor)f16_to_f32(element_at<uint16_t>(address, at));
    default:
        return (factor)bf16_to_f32(element_at<uint16_t>(address, at));
    }
}

/* The positions of a matrix, or of one of its results, in both loads and in the store. */
struct positions {
    int64_t left, right, store;
};

INLINE positions find_matrix(const product_launch &job, unsigned number)
{
    positions found = {0, 0, 0};
    for (unsigned axis = job.batch_rank; axis-- > 0; number /= job.batch[axis].extent) {
        const product_axis &along = job.batch[axis];
        int64_t index = number % along.extent;
        found.left += index * along.stride[0];
        found.right += index * along.stride[1];
        found.store += index * along.stride[PRODUCT_STORE];
    }
    return found;
}

struct result_place {
    unsigned matrix, row, column;
};

template <class SUM> INLINE auto &kept_total(const product_launch &job, result_place at)
{
    return element_at<decltype(SUM::total)>(
        job.totals,
        ((int64_t)at.matrix * job.rows.extent + at.row) * job.columns.extent + at.column);
}

INLINE bool is_inside(const product_launch &job, result_place at)
{
    return at.row < job.rows.extent && at.column < job.columns.extent;
}

template <class SUM> INLINE SUM begin_sum(const product_launch &job, result_place at)
{
    SUM sum = {};
    if (job.resumes && is_inside(job, at))
        sum.total = kept_total<SUM>(job, at);
    return sum;
}

template <class SUM>
INLINE void end_sum(const product_launch &job, result_place at, int64_t matrix, SUM sum,
                    unsigned &flags)
{
    if (!is_inside(job, at))
        return;
    if (job.finishes)
        store_result(job, matrix + at.row * job.rows.stride[PRODUCT_STORE] + at.column, sum, flags);
    else
        kept_total<SUM>(job, at) = sum.total;
}

template <class SUM> INLINE unsigned multiply_singly(const product_launch &job)
{
    unsigned item = blockIdx.x * blockDim.x + threadIdx.x, line = item / job.columns.extent;
    result_place at = {line / job.rows.extent, line % job.rows.extent, item % job.columns.extent};
    if (at.matrix >= job.matrices)
        return 0;
    positions first = find_matrix(job, at.matrix);
    int64_t a = first.left + at.row * job.rows.stride[0];
    int64_t b = first.right + at.column * job.columns.stride[1];
    SUM sum = begin_sum<SUM>(job, at);
    unsigned flags = 0;
    for (unsigned k = 0; k < job.terms.extent; settle(sum)) {
        unsigned end = job.terms.extent - k > job.chain ? k + job.chain : job.terms.extent;
        for (; k < end; k++, a += job.terms.stride[0], b += job.terms.stride[1])
            add_term(sum, load_factor<SUM>(job.addresses[0], job.dtypes[0], a),
                     load_factor<SUM>(job.addresses[1], job.dtypes[1], b), flags);
    }
    end_sum(job, at, first.store, sum, flags);
    return flags;
}

/* Copies TILE_TERMS terms of a tile's rows or columns to shared memory, one term after another.
 * Past the matrix they are zero, which changes no sum. Neighbouring threads read neighbours. */
template <class SUM>
INLINE void stage_factors(const product_launch &job, int side, int64_t matrix, unsigned first,
                          unsigned first_term, typename SUM::factor *to)
{
    constexpr unsigned length = TILE_THREADS_ACROSS * SUM::square;
    const product_axis &own = side == 0 ? job.rows : job.columns;
    int64_t step = own.stride[side], term_step = job.terms.stride[side];
    bool along_terms = (term_step < 0 ? -term_step : term_step) < (step < 0 ? -step : step);
    unsigned count = own.extent - first, terms = job.terms.extent - first_term;
    matrix += first * step + first_term * term_step;
#pragma unroll 1
    FOR_EACH_ITEM (item, length * TILE_TERMS) {
        unsigned i = along_terms ? item / TILE_TERMS : item % length;
        unsigned k = along_terms ? item % TILE_TERMS : item / length;
        to[k * (length + TILE_PADDING) + i] =
            i < count && k < terms ? load_factor<SUM>(job.addresses[side], job.dtypes[side],
                                                      matrix + i * step + k * term_step)
                                   : 0;
    }
}

#define FOR_EACH_IN_SQUARE(i, j)                                 \
    _Pragma("unroll") for (unsigned i = 0; i < SUM::square; i++) \
        _Pragma("unroll") for (unsigned j = 0; j < SUM::square; j++)

template <class SUM> INLINE unsigned multiply_tile(const product_launch &job)
{
    using factors = pack<typename SUM::factor, SUM::square>;
    constexpr unsigned length = TILE_THREADS_ACROSS * SUM::square, pitch = length + TILE_PADDING;
    auto *left = value_at<typename SUM::factor>(0), *right = left + TILE_TERMS * pitch;
    unsigned across = (job.columns.extent + length - 1) / length, line = blockIdx.x / across;
    unsigned down = (job.rows.extent + length - 1) / length;
    result_place corner = {line / down, line % down * length, blockIdx.x % across * length};
    unsigned row = threadIdx.x / TILE_THREADS_ACROSS * SUM::square;
    unsigned column = threadIdx.x % TILE_THREADS_ACROSS * SUM::square, flags = 0;
    bool works = is_inside(job, {0, corner.row + row, corner.column + column});
    positions first = find_matrix(job, corner.matrix);
    SUM sums[SUM::square][SUM::square];
    FOR_EACH_IN_SQUARE(i, j)
    {
        sums[i][j] =
            begin_sum<SUM>(job, {corner.matrix, corner.row + row + i, corner.column + column + j});
    }
    for (unsigned done = 0; done < job.terms.extent;) {
        /* Unrolled, both sides' addresses would stay in registers, which then run out. */
#pragma unroll 1
        for (int side = 0; side < 2; side++)
            stage_factors<SUM>(job, side, side == 0 ? first.left : first.right,
                               side == 0 ? corner.row : corner.column, done,
                               side == 0 ? left : right);
        __syncthreads();
#pragma unroll 2
        for (unsigned k = 0; works && k < TILE_TERMS; k++) {
            factors a = *reinterpret_cast<factors *>(left + k * pitch + row);
            factors b = *reinterpret_cast<factors *>(right + k * pitch + column);
            FOR_EACH_IN_SQUARE(i, j)
            {
                add_term(sums[i][j], a.at[i], b.at[j], flags);
            }
        }
        __syncthreads();
        if ((done += TILE_TERMS) % PRODUCT_CHAIN == 0 || done >= job.terms.extent) {
            FOR_EACH_IN_SQUARE(i, j)
            {
                settle(sums[i][j]);
            }
        }
    }
    FOR_EACH_IN_SQUARE(i, j)
    {
        end_sum(job, {corner.matrix, corner.row + row + i, corner.column + column + j}, first.store,
                sums[i][j], flags);
    }
    return flags;
}

template <class SUM> INLINE unsigned multiply_as(const product_launch &job)
{
    return job.tiled ? multiply_tile<SUM>(job) : multiply_singly<SUM>(job);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 2)
    tensq_multiply(const __grid_constant__ struct product_launch job)
{
    unsigned flags = job.arithmetic == DTYPE_F32   ? multiply_as<float_sum<float>>(job)
                     : job.arithmetic == DTYPE_F64 ? multiply_as<float_sum<double>>(job)
                     : job.arithmetic == DTYPE_I64 ? multiply_as<exact_sum<true>>(job)
                                                   : multiply_as<exact_sum<false>>(job);
    if (flags)
        atomicOr(reinterpret_cast<unsigned *>(job.flags), flags);
}

#endif
