"""A call of every function that computes, on `x` and `y` of a given dtype."""

from . import elementwise, folds
from .dtypes import ALL, COMPLEXES, INEXACT, SIGNED

ON_COMPLEX_TOO = "sqrt exp log sin cos tan sinh cosh tanh angle"
ONLY_REAL = "rsqrt cbrt exp2 expm1 log2 log10 log1p asin acos atan asinh acosh atanh deg2rad"
ACTIVATIONS = "rad2deg erf sigmoid gelu silu"


def exact_names(table, dtype):
    return [name for name, (_, dtypes, _) in table.items() if dtype in dtypes]


def unary_calls(dtype):
    names = exact_names(elementwise.UNARY, dtype)
    if dtype in COMPLEXES:
        names += f"{ON_COMPLEX_TOO} abs sign reciprocal".split()
    elif dtype in INEXACT:
        names += f"{ON_COMPLEX_TOO} {ONLY_REAL} {ACTIVATIONS}".split()
    names += [target.name for target in (COMPLEXES if dtype in COMPLEXES else ALL)]
    return [f"{name}(x)" for name in dict.fromkeys(names)]


def binary_calls(dtype):
    names = exact_names(elementwise.BINARY, dtype)
    if dtype in COMPLEXES:
        names += ["divide"]
    elif dtype in INEXACT:
        names += ["atan2", "hypot", "logaddexp"]
    power = "pow(x, maximum(y, 0))" if dtype in SIGNED else "pow(x, y)"
    return [f"{name}(x, y)" for name in names] + [power, "where(y, x, y)"]


def reduction_calls(dtype):
    """For a matrix `x`."""
    names = [name for name, (_, dtypes) in folds.REDUCTIONS.items() if dtype in dtypes]
    names += ["var", "std", "nanvar", "vector_norm"]
    names += ["prod"] if dtype in COMPLEXES else ["logsumexp", "softmax", "log_softmax"]
    return [f"{name}(x, axis={axis})" for name in names for axis in (None, 0, 1)]


def list_calls(dtype):
    """For a ragged matrix `r`. Every result is dense."""
    calls = [
        f"{name}(r, axis={axis})" for name in ("sum", "prod", "mean", "var") for axis in (0, 1)
    ]
    calls += [f"flatten({name}(r, axis=1))" for name in ("cumsum", "cumprod")]
    if dtype not in COMPLEXES:
        calls += [f"fill_none({name}(r, axis=1), 0)" for name in ("min", "max", "argmin", "argmax")]
        calls += [f"flatten({name}(r))" for name in ("sort", "argsort", "softmax")]
        calls += ["flatten(argsort(r, descending=true))"]
    return calls


def numeric_calls(dtype, size=23):
    """Transforms of the rows of a matrix `x` of at least 17,000 elements, and factorisations of its
    corners."""
    square, small, wide = (
        f"x[:{size}, :{size}]",
        "ravel(x)[:9 * 41].reshape(-1, 3, 3)",
        f"x[:{size // 2}, :{size}]",
    )
    calls = [
        f"{name}({a})" for name in ("inv", "det", "eigvalsh", "svdvals") for a in (square, small)
    ]
    calls += [f"{name}({square})[{i}]" for name in ("qr", "eigh", "eig") for i in (0, 1)]
    calls += [f"svd({a})[{i}]" for a in (square, wide, f"{wide}.T") for i in (0, 2)]
    calls += [
        f"solve({square}, x[:{size}, -5:])",
        f"cholesky({wide} @ conj({wide}).T)",
        f"pinv({wide})",
    ]
    names = ["fft", "ifft", "irfft"] + ["rfft"] * (dtype not in COMPLEXES)
    calls += [f"{name}(x[:19], {n})" for name in names for n in (240, 7 * 11, 422)]
    return [*calls, "fft(ravel(x)[:16500])", "ifft(ravel(x)[:16411])", "convolve(x[0], x[1])"]
