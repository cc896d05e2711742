/* A thread's run of neighbours: to and from its registers, and up the tree of a reduction. */
#ifndef TENSQ_CUDA_RUNS_CUH
#define TENSQ_CUDA_RUNS_CUH

#include "elements.cuh"
#include "move.cuh"
#include "scalar/accumulate.h"
#include "scalar/cast.h"

#define FOR_EACH_IN_RUN(i, length) _Pragma("unroll") for (unsigned i = 0; i < (length); i++)

enum : unsigned { WHOLE_WARP = ~0U };

template <class T, unsigned N>
INLINE bool is_packed(uint64_t address, int64_t stride, unsigned left)
{
    return stride == sizeof(T) && left >= N && address % PACK_SIZE == 0;
}

/* Past the `left` elements that there are, the first is repeated. */
template <class T, unsigned N>
INLINE pack<T, N> load_run(uint64_t address, int64_t stride, unsigned left)
{
    if (is_packed<T, N>(address, stride, left))
        return *reinterpret_cast<const pack<T, N> *>(address);
    pack<T, N> run;
    FOR_EACH_IN_RUN (i, N)
        run.at[i] = *reinterpret_cast<const T *>(address + (uint64_t)((i < left ? i : 0) * stride));
    return run;
}

template <class T, unsigned N>
INLINE void store_run(uint64_t address, int64_t stride, unsigned left, const pack<T, N> &run)
{
    if (is_packed<T, N>(address, stride, left)) {
        *reinterpret_cast<pack<T, N> *>(address) = run;
        return;
    }
    FOR_EACH_IN_RUN (i, N)
        if (i < left)
            *reinterpret_cast<T *>(address + (uint64_t)(i * stride)) = run.at[i];
}

/* A widening is exact. Only the payload of a NaN may differ from a cast's, and no result has it. */
template <int DTYPE, class T> INLINE auto widened(T element)
{
    if constexpr (DTYPE == DTYPE_F16) {
#ifdef __CUDA_ARCH__
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(element));
        return x;
#else
        return f16_to_f32(element);
#endif
    } else if constexpr (DTYPE == DTYPE_BF16) {
        return bf16_to_f32(element);
    } else {
        return element;
    }
}

template <int DTYPE> INLINE auto narrowed(float x)
{
    if constexpr (DTYPE == DTYPE_F16) {
#ifdef __CUDA_ARCH__
        uint16_t half;
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(x));
        return x == x ? half : (uint16_t)F16_QUIET_NAN;
#else
        return f16_from_f32(x);
#endif
    } else if constexpr (DTYPE == DTYPE_BF16) {
        return bf16_from_f32(x);
    } else {
        return x;
    }
}

/* clang-format off */
#define DEFINE_FOLDING(REDUCER, name, S, T, word_count, how)                         \
    struct name##_of_##S {                                                           \
        using stored = stored_##S;                                                   \
        static constexpr int words = word_count;                                     \
        INLINE scalar_##T take(stored x) { return widened<DTYPE_OF_##S>(x); }        \
        INLINE state lift(const stored *x) { return name##_lift_##T(take(*x)); }     \
        INLINE state lift4(const stored *x) {                                        \
            return name##_lift4_##T(take(x[0]), take(x[1]), take(x[2]), take(x[3])); \
        }                                                                            \
        INLINE state join(state p, state q) { return combine_##how(p, q); }          \
    };
EACH_DIRECT_FOLD(DEFINE_FOLDING)
/* clang-format on */

template <class F, unsigned N> INLINE state fold_whole(const typename F::stored *x)
{
    if constexpr (N == FOLD_FAN)
        return F::lift4(x);
    else
        return F::join(fold_whole<F, N / 2>(x), fold_whole<F, N / 2>(x + N / 2));
}

template <class F, unsigned N> INLINE state fold_part(const typename F::stored *x, unsigned count)
{
    if constexpr (N == 1) {
        return F::lift(x);
    } else {
        state first = fold_part<F, N / 2>(x, count);
        return count > N / 2 ? F::join(first, fold_part<F, N / 2>(x + N / 2, count - N / 2))
                             : first;
    }
}

template <class F>
INLINE state fold_run(const pack<typename F::stored, RUN_LENGTH> &run, unsigned left)
{
    return left >= RUN_LENGTH ? fold_whole<F, RUN_LENGTH>(run.at)
                              : fold_part<F, RUN_LENGTH>(run.at, left);
}

/* Gives lane 0 the state of all `lanes`. Each has that of `span` elements, as far as they go:
 * `left` remain from its own first one on. */
template <class F> INLINE state fold_lanes(state own, unsigned lanes, unsigned span, unsigned left)
{
#pragma unroll 1
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
        uint64_t words[STATE_WORDS_MAX] = {own.a, own.b, own.c, own.d};
        FOR_EACH_IN_RUN (i, F::words)
            words[i] = __shfl_down_sync(WHOLE_WARP, words[i], distance);
        if (distance * span < left)
            own = F::join(own, state_of(words[0], words[1], words[2], words[3]));
    }
    return own;
}

#endif
