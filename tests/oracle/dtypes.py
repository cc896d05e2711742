"""The fifteen dtypes, and how they promote."""

import ml_dtypes
import numpy as np

BOOL = np.dtype(bool)
SIGNED = I8, I16, I32, I64 = tuple(np.dtype(f"int{bits}") for bits in (8, 16, 32, 64))
UNSIGNED = U8, U16, U32, U64 = tuple(np.dtype(f"uint{bits}") for bits in (8, 16, 32, 64))
HALVES = F16, BF16 = np.dtype(np.float16), np.dtype(ml_dtypes.bfloat16)
F32, F64 = np.dtype(np.float32), np.dtype(np.float64)
COMPLEXES = C64, C128 = np.dtype(np.complex64), np.dtype(np.complex128)

INTEGERS = SIGNED + UNSIGNED
EXACT = (BOOL, *INTEGERS)
FLOATS = (*HALVES, F32, F64)
REALS = EXACT + FLOATS
INEXACT = FLOATS + COMPLEXES
ALL = REALS + COMPLEXES


def part_of(dtype):
    """The dtype of the real part."""
    return {C64: F32, C128: F64}.get(dtype, dtype)


def inexact(dtype):
    return F64 if dtype in EXACT else dtype


def limits(dtype):
    return np.iinfo(dtype) if dtype in INTEGERS else ml_dtypes.finfo(dtype)


def promote(*operands):
    """NumPy's promotion of arrays and Python numbers, with bfloat16 promoting as float16 does."""
    types = [x.dtype if isinstance(x, np.ndarray) else x for x in operands]
    dtypes = [t for t in types if isinstance(t, np.dtype)]
    result = np.result_type(*[F16 if t is BF16 else t for t in types])
    if result == F16 and BF16 in dtypes:
        return F32 if F16 in dtypes else BF16
    return result


def carrier(x):
    """The same values in a dtype that NumPy has native arithmetic for."""
    return x.astype(F32) if x.dtype in HALVES else x


def extended(x):
    """The same values as long doubles, which also hold every 64-bit integer."""
    return carrier(x).astype(np.clongdouble if x.dtype in COMPLEXES else np.longdouble)


def join(re, im):
    """A complex array from its parts, which arithmetic would mix where one is not finite."""
    re, im = np.broadcast_arrays(re, im)
    z = np.empty(re.shape, np.result_type(re, C64))
    z.real, z.imag = re, im
    return z
