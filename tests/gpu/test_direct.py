"""Which programs get a kernel of their own. The sweep has their other dtypes, shapes and values."""

import numpy as np
import pytest

from .builds import ORDERS
from .rig import floats

DIRECT = {"fold", "fold_large", "softmax", "chain", "multiply_broadly"}
PROGRAMS = {
    "sum(x)": "fold",
    "mean(x, 0)": "fold",
    "prod(x, 1)": "fold",
    "min(h, 1)": "fold",
    "sum(n)": "fold",
    "var(x)": "fold_large",
    "argmax(x, 0)": "fold_large",
    "softmax(x)": "softmax",
    "softmax(h[:, ::-1])": "softmax",
    "h * h[::-1] + h[0]": "chain",
    "2 / maximum(h - 1, 0.25)": "chain",
    "x @ x.T": "multiply_broadly",
    "sum(x * x)": None,
    "sum(x[:, :200], 1)": None,
    "sum(x[:, :20], 0)": None,
    "softmax(x, 0)": None,
    "softmax(x) * 2": None,
    "softmax(x * 2)": None,
    "log_softmax(x)": None,
    "h * h[::-1] + h[0] * h": None,
    "f16(h * x)": "chain",
    "exp(h) + h": None,
    "x[:100] @ x.T": None,
    "h @ h.T": None,
}


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_runs_on_its_kernel(rig, program):
    x = floats(131, 1031)
    inputs = rig.save(x=x, h=x.astype(np.float16), n=(x * 1e8).astype(np.int32))
    for order in ORDERS if PROGRAMS[program] else ORDERS[:1]:
        run = rig.compare(program, *inputs, "-o", "out/a.npy", order=order)
        kernels = {name.removeprefix("tensq_") for name in run.log["kernels"].split()}
        assert kernels & DIRECT == {PROGRAMS[program]} - {None}


@pytest.mark.parametrize("place", [0, 517, 1030])
def test_a_chain_raises_the_overflow_of_one_element(rig, place):
    h = np.ones(1031, np.float16)
    h[place] = 300
    run = rig.compare("f16(f32(h) * f32(h))", *rig.save(h=h), "--warnings", "warn")
    assert "a cast to float16" in run.stderr and "tensq_chain" in run.log["kernels"]
