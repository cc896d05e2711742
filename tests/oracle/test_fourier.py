"""Transforms against long double, beside SciPy's own error; their options and convolutions against
NumPy. `-rP` prints the worst ratios of the errors."""

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from cli.shell import SANITIZED

from .matrices import gaussian, wide

NAMES = ("fft", "ifft", "rfft", "irfft")
# Primes, twice a prime, and lengths around the longest that the core takes whole.
LONG = (1009, 2 * 2003, 16381, 16384, 16385, 32768, 2 * 16411, 3**10, 65537, 127 * 131, 1_000_003)


def error_ratios(tensq, name, real, lengths):
    """Short signals come in many rows, as the error of one is a matter of luck."""
    dtype = real if name == "rfft" else np.result_type(real, "c8")
    x = gaussian(np.random.default_rng(1), max(*lengths, 4096), dtype).astype(dtype)
    cuts = [(max(min(4096 // n, 200), 1), n // 2 + 1 if name == "irfft" else n) for n in lengths]
    tensq.bind(x=x)
    texts = [
        f"{name}(x[:{a * b}].reshape({a}, {b}), {n})"
        for n, (a, b) in zip(lengths, cuts, strict=True)
    ]
    ratios, function = {}, getattr(scipy.fft, name)
    for n, (a, b), ours in zip(lengths, cuts, tensq.tensors(texts), strict=True):
        signals = x[: a * b].reshape(a, b)
        truth, theirs = function(wide(signals), n), function(signals, n)
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        error = np.linalg.norm(ours - truth)
        ratios[n] = float(error and error / np.linalg.norm(theirs - truth))
    worst = max(ratios, key=ratios.get)
    print(f"worst ratio: {ratios[worst]:.2f}, at {worst}")
    return {n: ratio for n, ratio in ratios.items() if not ratio <= 2}


@pytest.mark.parametrize("real", [np.dtype("f4"), np.dtype("f8")], ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_the_error_is_at_most_twice_that_of_scipy(tensq, name, real):
    few = (1, 2, 30, 49, 127, 143, 211, 256, 422, 3001)
    assert error_ratios(tensq, name, real, few if tensq.variables else range(1, 513)) == {}
    long = LONG[4:5] if tensq.variables else LONG[:-1] if SANITIZED or name != "fft" else LONG
    assert error_ratios(tensq, name, real, long) == {}


RANDOM = np.random.default_rng(2)
INPUTS = {
    "x": RANDOM.normal(size=(3, 6, 5)),
    "z": gaussian(RANDOM, (4, 7), np.dtype("c16")),
    "k": RANDOM.integers(-9, 9, 12),
}
NORMS = ("None", "'ortho'", "'forward'")
CALLS = [
    *(
        f"{name}(x, {n}, 1, {norm})"
        for name in (*NAMES, "hfft", "ihfft")
        for n in (None, 3, 8)
        for norm in NORMS
    ),
    *(
        f"{name}{form}"
        for name in NAMES
        for form in (
            "2(x)",
            "n(x)",
            "2(x, (4, 7), (2, 0), 'ortho')",
            "n(x, (-1, 4), (0, 1))",
            "n(x, axes=[1])",
        )
    ),
    *(
        "irfft(z)",
        "irfft(z, 9)",
        "hfft(z)",
        "irfft2(z)",
        "fftn(z, axes=(1, 1))",
        "fft(k)",
        "rfft(k > 0)",
    ),
    *(
        "fft(x[:0])",
        "rfft(x[:0, :4], axis=1)",
        "irfft(z[:0])",
        "fft(k[:0], 3)",
        "fft2(x, axes=None)",
    ),
    *(
        "fftfreq(1)",
        "fftfreq(6, 0.3)",
        "rfftfreq(7, 2)",
        "fftshift(x)",
        "ifftshift(x, 2)",
        "fftshift(z, (1,))",
    ),
]


def test_options(tensq):
    texts = [f"np.fft.{call}" for call in CALLS]
    tensq.bind(**INPUTS)
    for text, ours in zip(texts, tensq.tensors(texts), strict=True):
        np.testing.assert_allclose(
            ours, eval(text, {"np": np, **INPUTS}), 0, 1e-12, err_msg=text, strict=True
        )


def test_convolutions(tensq):
    holes = np.array([1, np.inf, 2, 3])
    pairs = [
        ("k", "k[:4]"),
        ("k[:4]", "k[:7]"),
        ("k[:3]", "k[:8]"),
        ("z[0]", "z[1, :2]"),
        ("z[0, :4]", "k"),
    ]
    pairs += [("k", "[3]"), ("k > 0", "k[:3] > 0"), ("abs(k) + 1", "holes"), ("holes", "[1, 2]")]
    texts = [
        f"np.{name}({a}, {v}, '{mode}')"
        for name in ("convolve", "correlate")
        for a, v in pairs
        for mode in ("full", "same", "valid")
    ]
    tensq.bind(**INPUTS, holes=holes)
    for text, ours in zip(texts, tensq.tensors(texts), strict=True):
        expected = eval(text, {"np": np, "holes": holes, **INPUTS})
        np.testing.assert_allclose(ours, expected, 0, 1e-12, err_msg=text, strict=True)


@pytest.mark.parametrize("dtype", [np.dtype("f4"), np.dtype("c16")], ids=str)
@pytest.mark.parametrize("lengths", [(700_003, 3100), (700_000, 3101), (100_001, 40_000)], ids=str)
def test_a_long_kernel_goes_by_transforms(tensq, dtype, lengths):
    a, v = (gaussian(RANDOM, n, dtype).astype(dtype) for n in lengths)
    tensq.bind(a=a, v=v)
    assert b"transform" in tensq.output("convolve(a, v)", "--explain", "-o", "y.npy")
    for mode in ("same",) if tensq.variables else ("full", "same", "valid"):
        expected = scipy.signal.fftconvolve(
            a.astype(np.result_type(dtype, "f8")), v.astype(np.result_type(dtype, "f8")), mode
        )
        ours = tensq.tensor(f"convolve(a, v, '{mode}')")
        np.testing.assert_allclose(
            ours, expected.astype(dtype), np.finfo(dtype).eps, 1e-11, strict=True
        )
    assert b"transform" not in tensq.output(
        "a[7] = nan; convolve(a, v)", "--explain", "-o", "y.npy"
    )


REFUSALS = {
    "fft(3)": "an axis",
    "fft([])": "length of 1 or more",
    "irfft([1])": "length of 1 or more",
    "rfft([1j])": "real signal",
    "fft([1], norm='none')": "norm",
    "fft2([1, 2])": "axis",
    "fftn(eye(2), [2], [0, 1])": "a length for each",
    "fftfreq(0)": "1 or more",
    "convolve([], [1])": "empty",
    "convolve(eye(2), [1])": "vector",
    "correlate([1], [1], 'middle')": "mode",
}


@pytest.mark.parametrize("program", REFUSALS)
def test_refusals(tensq, program):
    assert REFUSALS[program] in tensq.error(program)
