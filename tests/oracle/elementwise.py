"""The casts and the exact elementwise functions in NumPy, with tensq's departures from it.

Operands are arrays, or Python numbers for weak literals."""

import numpy as np

from .dtypes import (
    ALL,
    BF16,
    BOOL,
    C128,
    COMPLEXES,
    EXACT,
    F32,
    F64,
    FLOATS,
    HALVES,
    I8,
    INTEGERS,
    REALS,
    carrier,
    extended,
    inexact,
    join,
    limits,
    part_of,
    promote,
)

OVERFLOW, ZERO_DIVISOR, BAD_CAST = "overflow", "zero divisor", "bad cast"


def canonical(x):
    """With every NaN the positive quiet one."""
    x = np.asarray(x)
    if x.dtype in COMPLEXES:
        return join(canonical(x.real), canonical(x.imag))
    return np.where(x != x, np.array(np.nan, x.dtype), x) if x.dtype in FLOATS else x


def round_once(exact, dtype):
    """Long doubles to the nearest value of a float dtype, ties to even."""
    info = limits(dtype)
    last_bit = np.maximum(np.frexp(exact)[1] - 1, info.minexp) - info.nmant
    rounded = np.ldexp(np.rint(np.ldexp(exact, -last_bit)), last_bit)
    return np.asarray(rounded).astype(F64).astype(dtype)


def cast(x, dtype):
    x = np.asarray(x)
    if x.dtype == dtype:
        return x
    if dtype in COMPLEXES:
        return join(cast(x.real, part_of(dtype)), cast(x.imag, part_of(dtype)))
    if dtype in INTEGERS and x.dtype in FLOATS:
        whole = np.where(x != x, 0, extended(x))
        return np.asarray(np.clip(whole, limits(dtype).min, limits(dtype).max)).astype(dtype)
    if dtype == BF16 and x.dtype != F32:
        return canonical(round_once(extended(x), dtype))
    return canonical(carrier(x).astype(dtype))


def cast_warnings(x, dtype):
    if dtype in COMPLEXES:
        return set().union(*(cast_warnings(part, part_of(dtype)) for part in (x.real, x.imag)))
    if dtype in INTEGERS:
        whole = np.trunc(extended(x))
        fits = (whole >= limits(dtype).min) & (whole <= limits(dtype).max)
    else:
        fits = ~np.isfinite(extended(x)) | np.isfinite(extended(cast(x, dtype)))
    return set() if fits.all() else {BAD_CAST}


def minimum(a, b):
    return np.where(a == b, np.where(np.signbit(a), a, b), np.minimum(a, b))


def maximum(a, b):
    return np.where(a == b, np.where(np.signbit(a), b, a), np.maximum(a, b))


def multiply(a, b):
    """NumPy's own complex product is fused on some processors."""
    if a.dtype not in COMPLEXES:
        return a * b
    p, q = a.astype(C128), b.astype(C128)
    z = join(p.real * q.real - p.imag * q.imag, p.real * q.imag + p.imag * q.real)
    return z.astype(a.dtype)


def fmod(a, b):
    return np.fmod(a, np.where(b == -1, np.ones_like(b), b) if a.dtype in INTEGERS else b)


def rounding(function):
    return lambda x: x if x.dtype in EXACT else function(x)


def on_truths(function):
    return lambda *operands: function(*[x != 0 for x in operands])


def plainly(dtype):
    return dtype


def to_number(dtype):
    return I8 if dtype == BOOL else dtype


NUMBERS = tuple(dtype for dtype in ALL if dtype != BOOL)
REAL_NUMBERS = INTEGERS + FLOATS

# name: (formula, promoted dtypes that it takes, the dtype that it then computes in)
UNARY = {
    "negative": (np.negative, NUMBERS, plainly),
    "positive": (np.positive, NUMBERS, plainly),
    "abs": (np.abs, REALS, plainly),
    "sign": (np.sign, REAL_NUMBERS, plainly),
    "square": (lambda x: multiply(x, x), ALL, to_number),
    "reciprocal": (np.reciprocal, REALS, inexact),
    "sqrt": (np.sqrt, REALS, inexact),
    "relu": (lambda x: maximum(x, np.zeros_like(x)), REALS, plainly),
    "floor": (rounding(np.floor), REALS, plainly),
    "ceil": (rounding(np.ceil), REALS, plainly),
    "trunc": (rounding(np.trunc), REALS, plainly),
    "rint": (np.rint, REALS, inexact),
    "round": (rounding(np.rint), ALL, plainly),
    "bitwise_invert": (np.invert, EXACT, plainly),
    "real": (np.real, ALL, plainly),
    "imag": (np.imag, ALL, plainly),
    "conj": (np.conj, NUMBERS, plainly),
    "logical_not": (on_truths(np.logical_not), ALL, plainly),
    "isnan": (np.isnan, ALL, plainly),
    "isinf": (np.isinf, ALL, plainly),
    "isfinite": (np.isfinite, ALL, plainly),
    "signbit": (np.signbit, REALS, plainly),
}
BINARY = {
    "add": (np.add, ALL, plainly),
    "subtract": (np.subtract, NUMBERS, plainly),
    "multiply": (multiply, ALL, plainly),
    "divide": (np.divide, REALS, inexact),
    "floor_divide": (np.floor_divide, REALS, to_number),
    "remainder": (np.remainder, REALS, to_number),
    "fmod": (fmod, REALS, to_number),
    "minimum": (minimum, REALS, plainly),
    "maximum": (maximum, REALS, plainly),
    "copysign": (np.copysign, REALS, inexact),
    "nextafter": (np.nextafter, REALS, inexact),
    "complex": (join, REALS, inexact),
    "bitwise_and": (np.bitwise_and, EXACT, plainly),
    "bitwise_or": (np.bitwise_or, EXACT, plainly),
    "bitwise_xor": (np.bitwise_xor, EXACT, plainly),
    "bitwise_left_shift": (np.left_shift, EXACT, to_number),
    "bitwise_right_shift": (np.right_shift, EXACT, to_number),
    "equal": (np.equal, ALL, plainly),
    "not_equal": (np.not_equal, ALL, plainly),
    "less": (np.less, REALS, plainly),
    "less_equal": (np.less_equal, REALS, plainly),
    "greater": (np.greater, REALS, plainly),
    "greater_equal": (np.greater_equal, REALS, plainly),
    "logical_and": (on_truths(np.logical_and), ALL, plainly),
    "logical_or": (on_truths(np.logical_or), ALL, plainly),
    "logical_xor": (on_truths(np.logical_xor), ALL, plainly),
}
FUNCTIONS = UNARY | BINARY
COMPARISONS = {"equal", "not_equal", "less", "less_equal", "greater", "greater_equal"}
DIVISIONS = ("floor_divide", "remainder", "fmod")
COPIES = {"positive", "real", "imag", "conj", "complex"}
OVERFLOWING = {"add", "subtract", "multiply", "square", "negative", "abs", "floor_divide"}


def takes(name, *operands):
    return promote(*operands) in FUNCTIONS[name][1]


def convert(operands, dtype):
    return [cast(x, dtype) if isinstance(x, np.ndarray) else literal(x, dtype) for x in operands]


def literal(number, dtype):
    return np.array(number, dtype) if dtype in EXACT else cast(np.array(number), dtype)


def compared(x, dtype):
    """Tensors are compared as they are. A literal takes an inexact one's dtype if it fits."""
    if isinstance(x, np.ndarray) or dtype in EXACT or cast_warnings(np.array(x), dtype):
        return np.asarray(x)
    return literal(x, dtype)


def nextafter_in_bits(a, b):
    """For the 16-bit floats, on which NumPy's gives the first of two equal zeros."""
    a, b = np.broadcast_arrays(a, b)
    return np.where(a == b, b, np.nextafter(a, b))


def apply(name, *operands):
    formula, _, working = FUNCTIONS[name]
    dtype = working(promote(*operands))
    if name.startswith("logical"):
        return np.asarray(formula(*map(np.asarray, operands)))
    if name in COMPARISONS:
        return np.asarray(formula(*[extended(compared(x, dtype)) for x in operands]))
    operands = convert(operands, dtype)
    if name in COPIES and name != "complex" and dtype in REALS:
        return np.zeros_like(operands[0]) if name == "imag" else operands[0]
    if name == "nextafter" and dtype in HALVES:
        return canonical(nextafter_in_bits(*operands))
    result = np.asarray(formula(*map(carrier, operands)))
    return canonical(cast(result, dtype) if dtype in HALVES and result.dtype == F32 else result)


def warnings(name, *operands):
    """The warnings that `apply` on all of these elements calls for."""
    formula, _, working = FUNCTIONS[name]
    dtype = working(promote(*operands))
    if dtype not in INTEGERS or not (name in OVERFLOWING or name in DIVISIONS):
        return set()
    operands = np.broadcast_arrays(*convert(operands, dtype))
    raised = set()
    if name in DIVISIONS and (operands[1] == 0).any():
        raised.add(ZERO_DIVISOR)
    if name in OVERFLOWING:
        true = formula(*map(extended, operands))
        if (np.isfinite(true) & ((true < limits(dtype).min) | (true > limits(dtype).max))).any():
            raised.add(OVERFLOW)
    return raised


def where(condition, a, b):
    return np.where(condition != 0, *convert([a, b], promote(a, b)))
