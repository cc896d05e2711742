"""The functions that select, repeat, pad and take diagonals. NumPy evaluates the same texts."""

import numpy as np
import pytest

from . import folds, samples
from .compare import assert_cases, assert_same
from .dtypes import ALL, C64, F32, F64, I8, I32, U8

SHAPES = {"s": (), "v": (5,), "m": (4, 6), "t": (3, 2, 4), "one": (1, 3), "none": (0, 3)}
COPYING_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")

CALLS = """
take(m, [5, -6, 0], axis=1) | take(t, [[1, 0], [2, 2]], 0) | take(m, [23, -1])
take(m, 2, axis=-2)
take(s, [0, -1]) | take(m, [], axis=1) | take(v, [True, False]) | take(none, [2], axis=1)
take(v, [-7, 5, 12], mode='wrap') | take(m, [-7, 2, 12], axis=0, mode='clip')
take_along_axis(m, array([[5], [0], [-1], [2]]), 1) | take_along_axis(m, array([[3, 0, 1]]))
take_along_axis(t, arange(40).reshape(5, 2, 4) % 3, axis=0) | take_along_axis(m, arange(3), None)
take_along_axis(one, array([[2], [0]]), 1) | take_along_axis(none, array([[1]]), 1)
argwhere(m) | argwhere(t) | argwhere(v) | argwhere(s) | argwhere(none) | argwhere(m != m)
nonzero(v)[0] | nonzero(t)[0] | nonzero(t)[1] | nonzero(t)[2] | nonzero(none)[1] | m[nonzero(m)]
roll(v, 2) | roll(m, -7) | roll(m, 6, 1) | roll(t, (1, -1), (0, 2)) | roll(t, 1, (0, 1, 2))
roll(m, (1, 2), 1) | roll(m, (1, 4)) | roll(m, (1, 1), (0, -2)) | roll(none, 1, 0) | roll(s, 3)
roll(m.T, 2**62 + 1, 1) | roll(m, 2, 1)[1:, ::-2]
tile(v, 3) | tile(m, (2, 1)) | tile(m, (2, 3)) | tile(v, (2, 1, 2)) | tile(t, (2, 2)) | tile(s, 2)
tile(m, 0) | tile(none, (2, 2)) | tile(m, ()) | tile(m.T, (3, 2))[4:-1:3, 1:]
repeat(v, 2) | repeat(m, 3) | repeat(t, 2, 1) | repeat(m, [2], axis=-1) | repeat(s, 3)
repeat(v, [2, 0, 0, 9, 1]) | repeat(m, [0, 3, 1, 2], axis=0) | repeat(t, [1, 0, 2, 2], 2)
repeat(none, [1, 2, 0], 1) | repeat(m, [2, 2, 2, 2], 0) | m.repeat(2, axis=0) | repeat(m, 0, 0)
pad(v, 2, constant_values=1) | pad(m, ((1, 2), (0, 3)), constant_values=((1, 0), (0, 1)))
pad(m, [[1], [2]], constant_values=(0, 1)) | pad(none, 1) | pad(s, 1)
pad(none, ((0, 0), (1, 2)), 'reflect')
tril(m) | tril(m, -2) | tril(t, 1) | tril(v) | tril(m, 99) | tril(none)
triu(m) | triu(m.T, -2) | triu(t, 1) | triu(v, 2) | triu(m, -99) | triu(m, 6)
diag(v) | diag(v, 2) | diag(v, -1) | diag(v[:0], 2) | diag(m) | diag(m, 3) | diag(m, -3)
diagonal(m.T, -1) | diagonal(t) | diagonal(t, 1, 2, 0) | diagonal(t, -1, axis1=-2, axis2=-1)
diagonal(none) | diagonal(t, -7) | diag(m, 9)
meshgrid(v)[0] | meshgrid(v, m)[0] | meshgrid(v, m)[1] | meshgrid(v, s, one, indexing='ij')[2]
meshgrid(v, one, v, v, one, one, v)[0] | meshgrid(v, one, m, sparse=True)[1]
"""


def numpy_cases(texts, arrays):
    return {text: np.asarray(eval(text, vars(np) | arrays)) for text in texts}


def pad_calls(rng, modes):
    """Some widths are several times the extent."""
    for mode in modes:
        yield f"pad(m, 1, '{mode}')"
        for name in ("v", "m", "t", "one"):
            widths = rng.integers(0, rng.choice([5, 14]), (len(SHAPES[name]), 2))
            yield f"pad({name}, {widths.tolist()}, mode='{mode}')"


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_every_function_keeps_every_bit(tensq, dtype):
    rng = np.random.default_rng(ALL.index(dtype))
    arrays = {name: samples.spiked(rng, dtype, shape, 3) for name, shape in SHAPES.items()}
    arrays["v"] = samples.random_bits(rng, dtype, 5)
    arrays["t"][rng.random(SHAPES["t"]) < 0.4] = 0
    tensq.bind(**arrays)
    texts = [text.strip() for line in CALLS.strip().splitlines() for text in line.split("|")]
    cases = numpy_cases([*texts, *pad_calls(rng, COPYING_MODES)], arrays)
    plan = (None, "tiny", "unfused")[ALL.index(dtype) % 3]
    for text, actual in zip(cases, tensq.tensors(list(cases), plan=plan), strict=True):
        assert_same(actual, cases[text], f"{text} with plan {plan}")


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_a_trace_is_the_sum_of_a_diagonal(tensq, dtype):
    x = samples.moderate(np.random.default_rng(0), dtype, (9, 2, 11))
    tensq.bind(x=x)
    cases = {
        f"trace(x, {k}, {a}, {b})": folds.reduce("sum", np.diagonal(x, k, a, b), 1)
        for k, a, b in [(0, 0, 1), (1, 0, 2), (-2, 2, 0), (20, 1, 2)]
    }
    assert_cases(tensq, cases | {"trace(eye(3), dtype=i8)": np.int8(3)})


@pytest.mark.parametrize("dtype", [I8, U8, I32, F32, F64], ids=str)
def test_padding_with_a_statistic(tensq, dtype):
    """Sums of these values are exact. Means of means are not, so floats get one axis."""
    rng = np.random.default_rng(2)
    arrays = {name: rng.integers(0, 99, shape).astype(dtype) for name, shape in SHAPES.items()}
    tensq.bind(**arrays)
    modes = ("maximum", "minimum") + (() if dtype in (F32, F64) else ("mean", "median"))
    texts = [*pad_calls(rng, modes), "pad(m, ((1, 2), (0, 0)), 'mean')", "pad(m, 2, 'median')"]
    assert_cases(tensq, numpy_cases(texts, arrays))


@pytest.mark.parametrize("dtype", [I8, U8, I32, F32, F64], ids=str)
def test_the_options_of_padding(tensq, dtype):
    rng = np.random.default_rng(5)
    arrays = {name: (rng.random(shape) * 99).astype(dtype) for name, shape in SHAPES.items()}
    tensq.bind(**arrays)
    options = {
        "reflect": "reflect_type='odd'",
        "symmetric": "reflect_type='odd'",
        "maximum": "stat_length=(2, 3)",
        "minimum": "stat_length=99",
        "median": "stat_length=3",
        "linear_ramp": "end_values=(7, 40.5)",
    }
    texts = [
        f"{text[:-1]}, {option})"
        for mode, option in options.items()
        for text in pad_calls(rng, [mode])
    ]
    texts += [*pad_calls(rng, ["linear_ramp"]), "pad(m, 2, 'empty')[2:-2, 2:-2]"]
    assert_cases(tensq, numpy_cases(texts, arrays))


def test_an_option_of_padding_needs_its_mode(tensq):
    assert "only for the mode 'linear_ramp'" in tensq.error("pad([1], 1, end_values=2)")
    assert "'reflect' and" in tensq.error("pad([1], 1, 'wrap', reflect_type='odd')")
    assert "must not be negative" in tensq.error("pad([1], 1, 'mean', stat_length=-1)")
    assert "of nothing" in tensq.error("pad([1], 1, 'maximum', stat_length=0)")
    ramp = "pad([1, 4j], 2, 'linear_ramp', end_values=2)"
    assert_cases(tensq, numpy_cases([ramp], {}))


@pytest.mark.parametrize(("dtype", "way"), [(F32, {"threads": 3}), (C64, {"piped": True})], ids=str)
def test_tensors_of_many_tasks(tensq, dtype, way):
    rng = np.random.default_rng(3)
    x = samples.moderate(rng, dtype, (211, 530))
    arrays = {"x": x, "i": rng.integers(-530, 530, x.shape), "n": rng.integers(0, 4, len(x))}
    tensq.bind(**arrays)
    texts = ["take_along_axis(x, i, 1)", "take(x, i[0], axis=1)", "take(x, n, axis=0)", "tril(x)"]
    texts += ["roll(x, (5, -9), (0, 1))", "tile(x, (2, 2))", "repeat(x, n, 0)", "repeat(x, 2, 1)"]
    texts += ["repeat(ravel(x), ravel(i) % 3)", "diag(x[0], 3)", "diagonal(x, 7)"]
    texts += [f"pad(x, ((3, 250), (2, 1)), '{mode}')" for mode in COPYING_MODES]
    cases = numpy_cases(texts, arrays)
    for text, actual in zip(cases, tensq.tensors(texts, **way), strict=True):
        assert_same(actual, cases[text], text)


@pytest.mark.parametrize("dtype", [U8, F32, C64], ids=str)
@pytest.mark.parametrize("shape", [(30011, 3), (900, 7, 13), (41, 1100), (5, 9001)], ids=str)
def test_joins_of_columns(tensq, dtype, shape):
    """Bands that are narrow and wide, with short and long gaps, are read in different ways."""
    arrays = {"x": samples.moderate(np.random.default_rng(5), dtype, shape)}
    tensq.bind(**arrays)
    texts = ["roll(x, 1, 1)", "roll(x, -2, -1)", f"roll(x, {shape[1] // 2}, 1)[3:]"]
    texts += ["concatenate([x[1:, 2:], x[:-1, :2], x[:0:-1, 1:]], 1)", "pad(x[::2, 1:], 1)"]
    texts += ["stack([x[:, 2], x[:, 0]], 1)", "concatenate([x[:, ::2], x[:, 1:]], 1)"]
    assert_cases(tensq, numpy_cases(texts, arrays))


def test_a_roll_of_a_file_needs_no_temporary(tensq):
    tensq.bind(x=np.zeros((50, 60)))
    assert tensq.output("roll(x, 25, 1)", "--explain", "--device", "cpu").count(b"stage") == 1


def test_one_hot(tensq):
    x = np.random.default_rng(4).integers(0, 5, (3, 4)).astype(U8)
    tensq.bind(x=x)
    identity = np.eye(5, dtype=int)
    cases = {"one_hot(x, 5)": identity[x], "one_hot(3, 5)": identity[3]}
    cases |= {"one_hot([], 5)": identity[:0], "one_hot(x > 1, 5)": identity[(x > 1) * 1]}
    assert_cases(tensq, cases)


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (
            "take(x, [1, 15])",
            "index 15 at position 1 is out of range for axis 0 with a length of 15",
        ),
        ("take(x, 5, axis=1)", "index 5 is out of range for axis 1"),
        ("take(x[:0], [0], mode='wrap')", "a length of 0"),
        ("take(x, [0], mode='fill')", "raise wrap clip"),
        ("take(x, [0.5])", "must be integers"),
        ("take(ragged(x), [0])", "dense"),
        ("take_along_axis(x, [[0], [5], [6]], 1)", "index 5 at position (1, 0)"),
        ("take_along_axis(x, [0], 1)", "one rank"),
        ("take_along_axis(x, [[0], [0]], 1)", "shape (2, 1) along axis 1 of shape (3, 5)"),
        ("take_along_axis(x, x > 0, 1)", "not bool"),
        ("nonzero(1)", "scalar"),
        ("array(nonzero(x))", "several results"),
        (
            "one_hot([0, 3, -1], 3)",
            "the value 3 at position 1 is out of range for one_hot with n = 3",
        ),
        ("one_hot([-1], 3)", "the value -1"),
        ("one_hot([1.0], 3)", "must be integers"),
        ("one_hot([0], -1)", "negative"),
        ("roll(x, [1, 2, 3], [0, 1])", "3 shifts for 2 axes"),
        ("roll(x, 1, 2)", "axis 2"),
        ("tile(x, -1)", "negative"),
        ("tile(x, [2**62, 2])", "too large"),
        ("x.repeat(2)", "tile(x, n)"),
        ("x.repeat(2, 1)", "PyTorch"),
        ("repeat(x, [1, -2, 1], 0)", "the count -2 at position 1"),
        ("repeat(x, [1, 2], 0)", "do not fit axis 0"),
        ("repeat(x, [2**62, 2**62, 1], 0)", "out of range"),
        ("repeat(x, 2**62)", "too large"),
        ("pad(x, -1)", "negative"),
        ("pad(x, 1.0)", "must be integers"),
        ("pad(x, [1, 2, 3])", "a pair for each of the 2 axes"),
        ("pad(x, 2**63)", "too large"),
        ("pad(x, 2**62, 'reflect')", "too large"),
        ("pad(x, 1, 'circular')", "wrap"),
        ("pad(x, 1, 'edge', constant_values=1)", "only for"),
        ("pad(x[:0], 1, 'edge')", "axis 0 is empty"),
        ("pad(u8(x), 1, constant_values=256)", "out of range"),
        ("tril(1)", "scalar"),
        ("diag(x[None])", "a vector or a matrix"),
        ("diag(x[0], -(2**63))", "too large"),
        ("trace(x[0])", "two axes"),
        ("diagonal(x, 0, 1, -1)", "twice"),
        ("meshgrid(x, indexing='yx')", "xy ij"),
    ],
)
def test_refusals(tensq, program, words):
    assert words in tensq.error(f"x = zeros([3, 5]); {program}")
