"""Subscripts with integer arrays and masks, against NumPy's own."""

import numpy as np
import pytest

from . import samples
from .command import encode_npy
from .compare import assert_cases, assert_same
from .dtypes import ALL, BOOL, C128, F32, I16, INTEGERS, U8, UNSIGNED

SHAPES = ((7,), (5, 6), (4, 3, 5), (3, 1, 4, 2), (2, 3, 2, 3, 2), (0, 3), (3, 0, 2), ())
INDEX_SHAPES = ((1,), (3,), (3,), (2, 1), (2, 3), (1, 1, 3), (0,))


def array_text(x):
    return f"{x.dtype.name}({x.ravel().tolist()}).reshape({list(x.shape)})"


def random_subscript(rng, extents):
    """One subscript for the first of these axes: its text, its value, and the axes it takes."""
    kind = rng.choice(["array", "array", "array", "mask", "integer", "slice", "other"])
    if kind == "other" or not extents:
        value = [None, None, True, False, ...][rng.integers(5)]
        if value is ...:
            return "...", value, int(rng.integers(len(extents) + 1))
        return str(value), value, 0
    n = extents[0]
    if kind == "mask":
        mask = rng.random(extents[: rng.integers(1, len(extents) + 1)]) < rng.choice([0.2, 0.6])
        return array_text(mask), mask, mask.ndim
    if kind == "slice" or n == 0:
        ends = [rng.choice([None, None, rng.integers(-n - 1, n + 2)]) for _ in range(2)]
        value = slice(*ends, rng.choice([1, 1, 2, -1]))
        return f"{value.start}:{value.stop}:{value.step}", value, 1
    if kind == "integer":
        value = int(rng.integers(-n, n))
        return str(value), value, 1
    dtype = INTEGERS[rng.integers(len(INTEGERS))]
    shape = INDEX_SHAPES[rng.integers(len(INDEX_SHAPES))]
    indices = rng.integers(0 if dtype in UNSIGNED else -n, n, shape).astype(dtype)
    return str(indices.tolist()) if rng.random() < 0.3 else array_text(indices), indices, 1


def random_case(rng, name, x):
    """The expression, and NumPy's result, or None if it refuses."""
    parts, extents = [], x.shape
    while not parts or (len(parts) < 6 and rng.random() < (0.8 if extents else 0.2)):
        text, value, used = random_subscript(rng, extents)
        parts.append((text, value))
        extents = extents[used:]
    texts, values = zip(*parts, strict=True)
    try:
        return f"{name}[{', '.join(texts)}]", np.asarray(x[values])
    except IndexError:
        return f"{name}[{', '.join(texts)}]", None


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_random_subscripts(tensq, dtype):
    rng = np.random.default_rng(ALL.index(dtype))
    arrays = {
        f"x{i}": samples.random_bits(rng, dtype, int(np.prod(shape))).reshape(shape)
        for i, shape in enumerate(SHAPES)
    }
    tensq.bind(**arrays)
    matrix, cube = arrays["x1"], arrays["x2"]
    arrays |= {
        "x2.T": cube.T,
        "x2[::-1, 1:, ::2]": cube[::-1, 1:, ::2],
        "x2.T.reshape(6, 10)": cube.T.reshape(6, 10),
        "broadcast_to(x0, [3, 7])": np.broadcast_to(arrays["x0"], (3, 7)),
        "concat([x1, x1[:2]])": np.concatenate([matrix, matrix[:2]]),
        "(x1 == x1[0])": matrix == matrix[0],
        "arange(24).reshape(2, 3, 4)": np.arange(24).reshape(2, 3, 4),
        "ones([4, 3])": np.ones((4, 3)),
    }
    cases = dict(random_case(rng, name, x) for name, x in arrays.items() for _ in range(12))
    right = {text: wanted for text, wanted in cases.items() if wanted is not None}
    assert len(right) > len(cases) / 2
    plan = (None, "tiny")[ALL.index(dtype) % 2]
    for text, actual in zip(right, tensq.tensors(list(right), plan=plan), strict=True):
        assert_same(actual, right[text], f"{text} with plan {plan}")
    for text in [text for text in cases if text not in right][:4]:
        tensq.error(text)


def large_cases(x, few, many):
    """Reading rows, gathering runs, moving a selection to a formula's operands, sparse masks."""
    mask, rows = x != 0, x[:, 0] != 0
    rare = np.arange(x.size).reshape(x.shape) % 9001 == (x.size - 1) % 9001
    rare_text = f"(arange({x.size}).reshape(x.shape) % 9001 == {(x.size - 1) % 9001})"
    return {
        "x[few]": x[few],
        "x[many]": x[many],
        "x[few, 2:]": x[few, 2:],
        "x[few, ::-2]": x[few, ::-2],
        "x[many, many % 3]": x[many, many % 3],
        "x[::-1][many]": x[::-1][many],
        "x[:, [2, 0, 2]]": x[:, [2, 0, 2]],
        "x[arange(len(x)), many % 3]": x[np.arange(len(x)), many % 3],
        "x.T[[1, -1]]": x.T[[1, -1]],
        "x[5][many % 3]": x[5][many % 3],
        "x[few][::-1, 1:]": x[few][::-1, 1:],
        "x[arange(3, 9)]": x[3:9],
        "(x == x[1])[few]": (x == x[1])[few],
        "(x == x[::-1]).T[1, few]": (x == x[::-1]).T[1, few],
        "(x == x[::-1])[many]": (x == x[::-1])[many],
        "(x == x[1])[None][[0, 0]]": (x == x[1])[None][[0, 0]],
        "x[x != 0]": x[mask],
        "x[x != 0][:5]": x[mask][:5],
        "x[x != 0][-300::7]": x[mask][-300::7],
        "(x[x != 0] == x[1, 1])[900:700:-1]": (x[mask] == x[1, 1])[900:700:-1],
        "x.T[x.T != 0]": x.T[mask.T],
        "x[x[:, 0] != 0]": x[rows],
        "x[nonzero(x)]": x[mask],
        "argwhere(x)": np.argwhere(x),
        "argwhere(x)[:5]": np.argwhere(x)[:5],
        "argwhere(x)[-1]": np.argwhere(x)[-1],
        "nonzero(x)[1][1000:1003]": np.nonzero(x)[1][1000:1003],
        f"x[{rare_text}]": x[rare],
        f"x[{rare_text}][-1:]": x[rare][-1:],
        f"argwhere({rare_text} & (x == x))": np.argwhere(rare),
        f"argwhere({rare_text})[1:2]": np.argwhere(rare)[1:2],
    }


@pytest.mark.parametrize(
    ("dtype", "shape", "layout", "way"),
    [
        (F32, (301, 1030), {}, {"threads": 3}),
        (I16, (67, 1031), {"big_endian": True}, {"piped": True}),
        (BOOL, (30_001, 3), {"fortran": True}, {"plan": "unfused"}),
        (C128, (150, 131), {}, {"plan": "tiny"}),
        (U8, (512, 256), {}, {"isa": "baseline"}),
    ],
    ids=str,
)
def test_files_pipes_and_plans(tensq, dtype, shape, layout, way):
    rng = np.random.default_rng(1)
    x = samples.moderate(rng, dtype, shape)
    x[rng.random(shape) < 0.3] = 0
    x[10:20] = 0
    few, many = np.array([-1, 3, 4, 0]), rng.integers(-len(x), len(x), len(x))
    tensq.bind_files({"x": encode_npy(x, **layout), "few": encode_npy(few)})
    tensq.bind_files(tensq.inputs | {"many": encode_npy(many)})
    cases = large_cases(x, few, many)
    for text, actual in zip(cases, tensq.tensors(list(cases), **way), strict=True):
        assert_same(actual, cases[text], f"{text} with {way}")
    # Alone, a result is written in order.
    for text in ("x[few]", "x[x != 0]"):
        assert_same(tensq.tensor(text, piped=True), cases[text], tensq.command)


def test_tuples_are_several_subscripts_and_lists_one(tensq):
    x = np.arange(12).reshape(3, 4)
    tensq.bind(x=x)
    cases = {
        "x[pair]": x[1, 2],
        "x[[1, 2]]": x[[1, 2]],
        "x[pair,]": x[(1, 2),],
        "x[[]]": x[[]],
        "x[()]": x,
        "x[arange(2), [3, 0]]": x[[0, 1], [3, 0]],
        "x[arange(3), [[3], [0]]]": x[[0, 1, 2], [[3], [0]]],
        "x[arange(3), arange(3)]": x.diagonal(),
        "x[arange(3)]": x,
        "x[where(x > 8)]": x[x > 8],
        "x[[], [9]]": x[[], [9]],
        "x[[[true, false, true][i] for i in arange(3)]]": x[[0, 2]],
        "x[meshgrid([0, 2], [1, 3])]": x[np.meshgrid([0, 2], [1, 3])],
        "x[argmax(x[0]) - 1, [0, 1]]": x[2, [0, 1]],
        "x[sum(x) > 0]": x[True],
        "x[argsort(-x[:, 0])]": x[::-1],
        "[5, 6, 7][[2, 0]]": np.array([7, 5]),
        "arange(10**15)[[3, -1]]": np.array([3, 10**15 - 1]),
    }
    for text, actual in zip(cases, tensq.tensors(list(cases), "pair = 1, 2; "), strict=True):
        assert_same(actual, cases[text], text)


def test_a_long_chain_of_picks_from_a_file(tensq):
    x = np.arange(3 * 512).reshape(3, 512)
    tensq.bind(x=x)
    assert_cases(tensq, {"x" + "[[1, 2, 0]]" * 301: x[[1, 2, 0]]})


def test_what_is_not_selected_from_a_large_formula_is_not_computed(tensq):
    assert_cases(tensq, {"(6 // (arange(10**12) - 1))[[2, 4]]": np.array([6, 2])})
    assert tensq.warnings == set()


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("x[[0, 3, -9]]", "index 3 at position 1 is out of range for axis 0 with a length of 3"),
        ("x[None, :, [[0, 1], [-6, 5]]]", "index -6 at position (1, 0) is out of range for axis 1"),
        ("x[[0xffffffffffffffff]]", "index 18446744073709551615 at position 0"),
        ("x[[-(2**63)]]", "index -9223372036854775808 at"),
        ("x[arange(300000) // 70000]", "index 3 at position 210000"),
        ("x[:0][[0]]", "with a length of 0"),
        ("x[:, :0][[3]]", "with a length of 3"),
        ("x[[0], 5]", "index 5 is out of range"),
        ("x[[0.0]]", "must be integers, not float64"),
        ("x[[true, false]]", "mask of shape (2,) does not match axis 0 of shape (3, 5)"),
        ("x[x.T > 0]", "mask of shape (5, 3)"),
        ("x[0, x > 0]", "too many indices"),
        ("x[[0, 1], [0, 1, 2]]", "shapes (2,) and (3,)"),
        ("x[:, [[0], [1, 2]]]", "dense"),
        (f"x[zeros({[1] * 32}, dtype=i64)]", "rank would pass"),
        ("x[zeros([2**31, 1], dtype=i8)[:1], zeros([0, 2**62], dtype=i8)]", "too large"),
    ],
)
def test_refusals(tensq, program, words):
    assert words in tensq.error(f"x = zeros([3, 5]); {program}")
