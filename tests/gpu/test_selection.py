"""Indices and masks on a device that is smaller than the tensor."""

import numpy as np
import pytest

from .rig import assert_refused, floats

SMALL_DEVICE = 256 << 10
OUT = ("-o", "out/a.npy")
WITHIN_ROWS = ("x[:, arange(9) * 50]", "take_along_axis(x, i64(abs(x) * 50), 1)")


def test_only_the_rows_that_are_picked_travel(rig):
    x = floats(701, 1031)
    run = rig.compare("(x * 2)[[3, -1, 400]]", *rig.save(x=x), *OUT)
    assert run.log["uploaded"] < x.nbytes / 50


@pytest.mark.parametrize("program", ["x[x > 0]", "argwhere(x > 2)", "x[x[:, 0] > 0]", *WITHIN_ROWS])
def test_masks_and_indices_within_rows_stream(rig, program):
    x = floats(301, 517)
    assert x.nbytes > 2 * SMALL_DEVICE
    rig.compare(program, *rig.save(x=x), *OUT, memory=SMALL_DEVICE)


def test_the_first_index_out_of_range_is_named(rig):
    program = "x[arange(900000) // 100000]"
    run = rig.compare(program, *rig.save(x=floats(7)), *OUT, status=2, memory=SMALL_DEVICE)
    assert_refused(run, "index 7 at position 700000", "length of 7")


def test_a_gather_from_more_than_the_device_holds_is_refused(rig):
    x = floats(200_000)
    inputs = rig.save(x=x, i=np.random.default_rng(0).permutation(len(x)))
    run = rig.gpu("x[i]", *inputs, *OUT, memory=SMALL_DEVICE)
    assert_refused(run, "out of GPU memory", "--device cpu")
