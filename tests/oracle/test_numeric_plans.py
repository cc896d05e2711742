"""Transforms, factorisations and layers give the same bytes however they are run."""

import numpy as np
import pytest
from cli.shell import SANITIZED

from . import layers
from .catalogue import numeric_calls
from .dtypes import COMPLEXES, F32, F64
from .matrices import gaussian

WAYS = [{"isa": "baseline", "threads": 3}, {"isa": "avx2", "threads": 7}, {"plan": "unfused"}]
pytestmark = pytest.mark.cpu_only("the pinned hashes and the sweep hold the GPU to the CPU's bytes")


def assert_same_every_way(tensq, texts, ways):
    expected = tensq.files(texts, threads=1)
    for way in ways:
        files = tensq.files(texts, **way)
        assert [text for text, a, b in zip(texts, files, expected, strict=True) if a != b] == [], (
            way
        )


@pytest.mark.parametrize("dtype", [F32, F64, COMPLEXES[1]], ids=str)
def test_transforms_and_factorisations(tensq, dtype):
    tensq.bind(x=gaussian(np.random.default_rng(0), (211, 261), dtype).astype(dtype))
    assert_same_every_way(tensq, numeric_calls(dtype, 23), [{"plan": "tiny"}, {"piped": True}])
    assert_same_every_way(
        tensq, numeric_calls(dtype, 70 if SANITIZED or dtype != F64 else 211), WAYS
    )


def test_layers(tensq):
    tensq.bind(**layers.layer_inputs(F32))
    assert_same_every_way(tensq, layers.CALLS, [*WAYS, {"plan": "tiny"}])


def test_a_comprehension_is_a_batch(tensq):
    tensq.bind(x=np.random.default_rng(1).normal(size=(70, 6, 6)))
    for call in ("inv({})", "solve({0}, {0}.mT)", "svd({})[2]", "rfft({})", "det({})"):
        each, whole = tensq.files([f"stack([{call.format('m')} for m in x])", call.format("x")])
        assert each == whole, call
