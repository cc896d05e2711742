/* The dtypes as they lie in memory, stored_T, and the way to and from the formulas' scalar_T. */
#ifndef TENSQ_CUDA_ELEMENTS_CUH
#define TENSQ_CUDA_ELEMENTS_CUH

#include "tile.cuh"

#define STORED_AS_IT_IS(unused, T) using stored_##T = scalar_##T;
EACH_REAL(STORED_AS_IT_IS, _)
EACH_HALF(STORED_AS_IT_IS, _)
EACH_STORAGE(STORED_AS_IT_IS, _)
using stored_c64 = pack<float, 2>;
using stored_c128 = pack<double, 2>;

template <class T> INLINE T taken(T element)
{
    return element;
}

template <class PART> INLINE complex128 taken(pack<PART, 2> element)
{
    return {element.at[0], element.at[1]};
}

template <class T> INLINE void give(T &element, T value)
{
    element = value;
}

INLINE void give(stored_c64 &element, complex128 z)
{
    element = {{f32_canonical((float)z.re), f32_canonical((float)z.im)}};
}

INLINE void give(stored_c128 &element, complex128 z)
{
    element = {{f64_canonical(z.re), f64_canonical(z.im)}};
}

#endif
