"""Every kernel gives the same bytes, and the same warnings, on every instruction set.

TENSQ_ISA only caps the instruction set, so a machine tests those that it has."""

import numpy as np
import pytest

from . import samples
from .catalogue import binary_calls, reduction_calls, unary_calls
from .command import ISAS, decode_npy
from .compare import assert_same
from .dtypes import ALL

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
