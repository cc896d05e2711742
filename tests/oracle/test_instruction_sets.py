"""Every kernel gives the same bytes, and the same warnings, on every instruction set.

TENSQ_ISA only caps the instruction set, so a machine tests those that it has."""

import numpy as np
import pytest

from . import products, samples
from .catalogue import binary_calls, reduction_calls, unary_calls
from .command import ISAS, decode_npy
from .compare import assert_same
from .dtypes import ALL, F32, F64, HALVES
from .elementwise import canonical

WIDE_FLOATS = (F32, F64)

pytestmark = pytest.mark.cpu_only("a GPU has one instruction set")


def check(tensq, texts, operands=()):
    first = tensq.files(texts, isa=ISAS[0])
    warnings = tensq.warnings
    for isa in ISAS[1:]:
        for text, actual, expected in zip(texts, tensq.files(texts, isa=isa), first, strict=True):
            if actual != expected:
                assert_same(decode_npy(actual), decode_npy(expected), f"{text} on {isa}", operands)
            assert actual == expected
        assert tensq.warnings == warnings
    return first


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_elementwise(tensq, dtype):
    rng = np.random.default_rng(1)
    x, y = (
        np.concatenate(
            [values, samples.random_bits(rng, dtype, 1001), samples.moderate(rng, dtype, 2050)]
        )
        for values in samples.pairs(rng, dtype, dtype, 200)
    )
    x, y = (v[: (v.size - 1) | 1] for v in (x, y))
    texts = unary_calls(dtype) + binary_calls(dtype)
    tensq.bind(x=x, y=y)
    forward = check(tensq, texts, [x, y])

    # An element's result must not depend on its lane, or on what shares its block.
    order = rng.permutation(x.size)
    tensq.bind(x=x[order], y=y[order])
    for text, actual, data in zip(texts, tensq.tensors(texts), forward, strict=True):
        assert_same(actual, decode_npy(data)[order], f"{text}, shuffled", [x[order], y[order]])


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_reductions(tensq, dtype):
    tensq.bind(x=samples.spiked(np.random.default_rng(2), dtype, (67, 131), 20))
    check(tensq, reduction_calls(dtype))


@pytest.mark.parametrize("dtype", WIDE_FLOATS, ids=str)
def test_chains_of_arithmetic(tensq, dtype):
    rng = np.random.default_rng(3)
    names = {name: samples.spiked(rng, dtype, (5, 1031), 300) for name in "xyz"}
    names |= {"row": names["x"][1], "column": names["y"][:, :1]}
    texts = ["(x * y + z) * (x * y + z)", "x * y + z * x", "(" * 40 + "x" + " * 0.5 - y)" * 40]
    for _ in range(30):
        text = "x"
        for operator in rng.choice(list("+-*/"), rng.integers(2, 6)):
            operands = rng.permutation([text, rng.choice([*names, "0.25", "3"])])
            text = f"({operands[0]} {operator} {operands[1]})"
        texts.append(text)
    tensq.bind(**names)
    for text in texts:
        (data,) = check(tensq, [text])
        with np.errstate(all="ignore"):
            assert_same(decode_npy(data), canonical(eval(text, dict(names))), text)


@pytest.mark.parametrize("dtype", WIDE_FLOATS, ids=str)
def test_variances_of_long_rows(tensq, dtype):
    rng = np.random.default_rng(4)
    x = samples.spiked(rng, dtype, (61, 9001), 60)
    x[0], x[1, ::2], x[2] = 0, -0.0, x[2] + 1000
    x[3, 0], x[4, 1], x[5, 62:64] = np.inf, -np.inf, np.inf
    tensq.bind(x=x)
    lengths = (63, 64, 65, 128, 131, 144, 1000, 4096, 4097, 9001)
    texts = [f"var(f64(x[:, :{length}]), 1)" for length in lengths] + ["var(f64(x), 0)"]
    for text, data in zip(texts, check(tensq, texts), strict=True):
        with np.errstate(all="ignore"):
            wanted = eval(text, {"var": np.var, "f64": np.float64, "x": x})
        usual = np.isfinite(wanted)
        assert np.allclose(decode_npy(data)[usual], wanted[usual], 1e-12, 0), text
    assert np.isnan(decode_npy(check(tensq, texts[-2:-1])[0])[3:6]).all()


@pytest.mark.parametrize("dtype", WIDE_FLOATS, ids=str)
@pytest.mark.parametrize("share", [0.002, 0.5, 0.998])
def test_masks(tensq, dtype, share):
    rng = np.random.default_rng(5)
    x, mask = samples.moderate(rng, dtype, 200_003), rng.random(200_003) < share
    tensq.bind(x=x, mask=mask)
    assert_same(decode_npy(check(tensq, ["x[mask]"])[0]), x[mask], "x[mask]")


@pytest.mark.parametrize("dtype", WIDE_FLOATS, ids=str)
@pytest.mark.parametrize("terms", [64, 79, 601])
def test_sums_of_adjacent_terms(tensq, dtype, terms):
    x, y = samples.moderate(np.random.default_rng(6), dtype, (2, 37, terms))
    tensq.bind(x=x, y=y)
    with_one, with_each = map(decode_npy, check(tensq, ["x @ y[0]", "vecdot(x, y)"]))
    assert_same(with_one, products.matmul(x, y[:1].T)[:, 0], "x @ y[0]")
    assert_same(with_each, products.matmul(x[:, None], y[..., None])[:, 0, 0], "vecdot")


@pytest.mark.parametrize("dtype", HALVES, ids=str)
def test_extremes_of_every_16_bit_float(tensq, dtype):
    """Neighbouring codes, and each beside one from afar, in rows and in columns."""
    codes = np.arange(1 << 16, dtype="u2")
    tensq.bind(x=np.stack([codes, np.roll(codes, 1), codes ^ 0x8000]).view(dtype))
    for name in ("min", "max"):
        for axis, part in ((0, "x[:2]"), (0, "x[::2]"), (1, "reshape(x, [-1, 1536])")):
            narrow = f"f32({name}({part}, {axis}))"
            (direct,) = check(tensq, [narrow])
            assert [direct] == tensq.files([f"{name}(f32({part}) * 1, {axis})"]), narrow


def test_a_power_does_not_depend_on_special_cases_beside_it(tensq):
    rng = np.random.default_rng(7)
    x = rng.integers(1, 0x7F800000, 9000, "u4").view(F32)
    y = np.append(rng.standard_normal(8995), [0, np.inf, -np.inf, 1e30, 3]).astype(F32)
    x[::50] = 1
    tensq.bind(x=x, y=y, z=np.stack([x, -x], 1))
    (alone,) = check(tensq, ["x ** y"])
    (beside,) = check(tensq, ["ravel(z) ** repeat(y, 2)"])
    assert_same(decode_npy(beside)[::2], decode_npy(alone), "x ** y", [x, y])
