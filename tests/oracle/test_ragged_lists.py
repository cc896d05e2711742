"""Lists of every size class and layout: against dense rows, against NumPy, and however they run."""

from itertools import product

import awkward as ak
import numpy as np
import pytest

from . import samples
from .catalogue import list_calls
from .command import ISAS
from .compare import assert_same
from .dtypes import ALL, C128, COMPLEXES, F32, F64, I64, INEXACT, U8, carrier

# Around the lengths at which a fold, a scan or a sort takes another path or one more step.
LENGTHS = (*range(1, 35), 63, 64, 65, 127, 128, 129, 255, 256, 257, 1023, 1024, 1025, 4096, 4097)
LONGEST = 70_001
TINY_MOST = 300

# The lengths of the lists.
LAYOUTS = {
    "no lists": lambda rng: [],
    "one empty list": lambda rng: [0],
    "all empty": lambda rng: [0] * 5000,
    "empty first, last and in runs": lambda rng: [0, 0, 3, 0, 1, *[0] * 300, 17, 2, 0, 0],
    "more lists than values": lambda rng: rng.random(20_000) < 0.01,
    "many short": lambda rng: rng.integers(0, 10, 9000),
    "each size": lambda rng: rng.permutation([0, 0, *LENGTHS]),
    "long among short": lambda rng: [2, LONGEST, 0, *rng.integers(0, 40, 200), 1],
}


def values_for(rng, dtype, count):
    """Half of the floats are close to 1, so that some long products stay in range."""
    x = samples.moderate(rng, dtype, count)
    if dtype in INEXACT:
        x[count // 2 :] = (1 + carrier(x[count // 2 :]) / 256).astype(dtype)
    rare = rng.random(count) < 3 / (50 + np.arange(count))
    x[rare] = rng.choice(samples.edges(dtype), np.count_nonzero(rare))
    return x


def row_calls(dtype):
    names = [
        "sum",
        "prod",
        "mean",
        "var",
        "std",
        "any",
        "all",
        "count_nonzero",
        "cumsum",
        "cumprod",
    ]
    ordered = ["min", "max", "argmin", "argmax", "sort", "argsort", "softmax"]
    return names + ([] if dtype in COMPLEXES else ordered)


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_a_list_gives_the_bytes_of_a_dense_row(tensq, dtype):
    lengths = (*LENGTHS, LONGEST) if dtype in (I64, F32, F64, C128) else LENGTHS
    x = values_for(np.random.default_rng(1), dtype, sum(lengths))
    offsets = np.cumsum([0, *lengths])
    tensq.bind(x=x, o=offsets)
    names = row_calls(dtype)
    texts = [f"flatten(drop_none({name}(r, axis=1)))" for name in names]
    of_lists = tensq.tensors(texts, "r = from_offsets(x, o); ")
    tensq.variables = {}  # the rows are a stage each, which is slow through the double
    texts = [f"concat([ravel({name}(row, axis=0)) for row in rows])" for name in names]
    of_rows = tensq.tensors(texts, "rows = split(x, o[1:-1]); ")
    for name, actual, wanted in zip(names, of_lists, of_rows, strict=True):
        assert_same(actual, wanted, f"{name} of lists of {lengths}")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_against_awkward(tensq, layout):
    """The values are whole, so that the order of a sum cannot show."""
    rng = np.random.default_rng(2)
    counts = np.array(LAYOUTS[layout](rng), I64)
    x, w = rng.integers(-99, 100, counts.sum()).astype(F64), rng.integers(0, 9, len(counts))
    r = ak.unflatten(x, counts)
    holed = ak.mask(r, r % 3 != 0)
    sums = np.concatenate([[0], x.cumsum()])
    cases = {
        "num(r)": counts,
        "offsets(r)": np.cumsum([0, *counts]),
        "flatten(cumsum(r, axis=1))": sums[1:] - np.repeat(sums[counts.cumsum() - counts], counts),
        "flatten(r * w[:, None])": ak.flatten(r * w),
        "flatten(r[r > 30])": ak.flatten(r[r > 30]),
        "num(r[r > 30])": ak.num(r[r > 30]),
        "flatten(r[w > 3])": ak.flatten(r[w > 3]),
        "flatten(r[::-3, 1:-1])": ak.flatten(r[::-3, 1:-1]),
        "flatten(r[:, ::-2])": ak.flatten(r[:, ::-2]),
        "r[num(r) > 1][:, -2]": r[counts > 1][:, -2],
        "flatten(concat([r[1:], r]))": ak.flatten(ak.concatenate([r[1:], r])),
        "flatten(sort(r))": ak.flatten(ak.sort(r)),
        "flatten(r[argsort(r)])": ak.flatten(ak.sort(r)),
        "flatten(argsort(r, descending=true))": ak.flatten(ak.argsort(r, ascending=False)),
        "flatten(fill_none(sort(holed), 0.5))": ak.flatten(ak.fill_none(ak.sort(holed), 0.5)),
        "fill_none(pad_none(r, 3, clip=true), 0.5)": ak.fill_none(
            ak.pad_none(r, 3, clip=True), 0.5
        ),
    }
    for name in ("sum", "min", "argmax", "count", "any"):
        for (text, array), axis in product((("r", r), ("holed", holed)), (0, 1)):
            folded = getattr(ak, name)(array, axis=axis)
            cases[f"fill_none({name}({text}, axis={axis}), true)"] = ak.fill_none(folded, np.True_)
    tensq.bind(x=x, w=w, counts=counts)
    prelude = "r = unflatten(x, counts); each = ragged(x[:, None]); "
    prelude += "holed = unflatten(max(each[each % 3 != 0], axis=1), counts); "
    for (text, wanted), actual in zip(
        cases.items(), tensq.tensors(list(cases), prelude), strict=True
    ):
        assert_same(actual, ak.to_numpy(wanted), text)


@pytest.mark.cpu_only("tests/gpu compares the executors on such lists")
@pytest.mark.parametrize("dtype", (U8, I64, F32, F64, C128), ids=str)
def test_lists_give_the_same_bytes_however_they_run(tensq, dtype):
    rng = np.random.default_rng(3)
    texts = [*list_calls(dtype), "flatten(r[r != r[:, ::-1]])", "dense(r[:, 1:4])"]
    large = [*rng.integers(0, 34, 4000), LONGEST, *LENGTHS]
    small = rng.permutation([0, 0, 0, *(n for n in LENGTHS[::3] if n < TINY_MOST), 257])
    ways = [{"threads": n, "isa": isa} for n, isa in zip((1, 3, 7), ISAS, strict=True)]
    tiny_ways = [{"plan": "tiny", "threads": 3}, {"plan": "unfused,tiny", "piped": True}]
    for counts, others in ((large, [*ways, {"plan": "unfused"}]), (small, tiny_ways)):
        tensq.bind(x=values_for(rng, dtype, sum(counts)), counts=np.array(counts))
        first = tensq.tensors(texts, "r = unflatten(x, counts); ")
        warnings = tensq.warnings
        for way in others:
            again = tensq.tensors(texts, "r = unflatten(x, counts); ", **way)
            for text, actual, wanted in zip(texts, again, first, strict=True):
                assert_same(actual, wanted, f"{text} with {way}")
            assert tensq.warnings == warnings


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("from_offsets(x, [0, 3, 2, 5])", "fall"),
        ("from_offsets(x, [0, 6])", "past the end"),
        ("from_offsets(x, [-1, 5])", "below 0"),
        ("from_offsets(x, u64([0, 2**63]))", "offsets"),
        ("from_offsets(x, i64([]))", "empty"),
        ("from_offsets(x, [0.0, 5.0])", "integers"),
        ("from_offsets(x, where(arange(70001) == 70000, 0, 5))", "fall"),
        ("unflatten(x, [2, 2])", "add up"),
        ("unflatten(x, [6, -1])", "below 0"),
        ("unflatten(x, [2**63 - 1, 2**63 - 1, 7])", "add up"),
        ("r + unflatten(x, [3, 0, 2])", "differ"),
        ("r + ragged([[1], [1], [1]])", "differ"),
        ("r + r[:2]", "differ"),
        ("r + [1, 2, 3]", "keepdims"),
        ("r[unflatten(x, [1, 1, 3]) > 0]", "differ"),
        ("r[[true, false]]", "differ"),
        ("r[3]", "out of range"),
        ("r[:, 0]", "out of range"),
        ("r[[[2], [], []]]", "out of range"),
        ("r[[[-3], [], []]]", "out of range"),
        ("r[~u64([[0], [], []])]", "out of range"),
        ("sort(r, axis=0)", "last axis"),
        ("cumsum(r, axis=0)", "last axis"),
        ("softmax(r, axis=0)", "last axis"),
    ],
)
def test_refusals(tensq, program, words):
    lines = tensq.error(f"x = arange(5); r = unflatten(x, [2, 0, 3]); {program}").splitlines()
    assert any(words in line for line in lines if line.startswith(("tensq:", "hint:")))
