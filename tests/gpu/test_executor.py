"""What the executor asks of the device, and that it gives the CPU's bytes and warnings."""

import numpy as np
import pytest
from cli.shell import SANITIZED

from .builds import ORDERS
from .jobs import JOBS
from .rig import assert_alike, assert_refused, floats

OUT = ("-o", "out/a.npy")
SMALL_DEVICE = 256 << 10


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("job", JOBS)
def test_every_order_of_threads_gives_the_same_bytes(rig, job, order):
    rig.compare(JOBS[job], *rig.save(x=floats(301, 517)), *OUT, order=order)


@pytest.mark.parametrize("threads", ["1", "4"])
@pytest.mark.parametrize("job", JOBS)
def test_an_input_larger_than_the_device_streams(rig, job, threads):
    x = floats(301, 517) if SANITIZED else floats(701, 1031)
    assert x.nbytes > 2 * SMALL_DEVICE
    run = rig.compare(JOBS[job], *rig.save(x=x), *OUT, "--threads", threads, memory=SMALL_DEVICE)
    assert run.log["uploaded"] > SMALL_DEVICE >= run.log["peak_memory"]


def test_a_pipe_larger_than_the_device_streams(rig):
    rig.save(x=floats(301, 517))
    data = (rig.folder / "x.npy").read_bytes()
    rig.compare("x - mean(x)", "--to", "npy", stdin=data, memory=SMALL_DEVICE)


@pytest.mark.parametrize("job", ["map", "whole_sum", "temporaries"])
def test_any_size_of_device_gives_the_bytes_or_says_that_it_is_too_small(rig, job):
    arguments = (JOBS[job], *rig.save(x=floats(13, 37)), *OUT, "--threads", "3")
    cpu, statuses = rig.run(*arguments), []
    for memory in [0, *(3**power for power in range(13))]:
        run = rig.gpu(*arguments, memory=memory)
        if run.status == 0:
            assert_alike(run, cpu)
        else:
            assert_refused(run, "out of GPU memory", "--device cpu")
        statuses.append(run.status)
    assert statuses[0] == 2 and statuses[-1] == 0


def test_intermediates_stay_on_the_device(rig):
    """Unfused, every node is a stage of its own that writes a temporary."""
    x = floats(301, 517)
    arguments = ("sum(exp(x * 2 + 1) - 3)", *rig.save(x=x))
    unfused = {"TENSQ_TEST_PLAN": "unfused"}
    run = rig.compare(*arguments, variables=unfused)
    assert run.log["downloaded"] < x.nbytes / 100
    assert x.nbytes <= run.log["uploaded"] < 1.1 * x.nbytes
    # Where they do not fit, the same log shows them travelling.
    assert rig.compare(*arguments, variables=unfused, memory="256K").log["downloaded"] > x.nbytes


def test_a_reduction_that_is_broadcast_back_stays_on_the_device(rig):
    x = floats(4, 50_000)
    run = rig.compare("max(x - mean(x, axis=0), axis=1)", *rig.save(x=x))
    assert run.log["downloaded"] < x[0].nbytes / 10


def test_generated_values_are_not_uploaded(rig):
    assert rig.compare("sum(arange(10**6) * 3 + ones(10**6))").log["uploaded"] < 10**4


@pytest.mark.parametrize(
    ("dtype", "one"),
    [("i64", "1"), ("f32", "1.0"), ("bool", "1"), ("c64", '{"re":1.0,"im":0.0}')],
)
def test_a_kernel_writes_the_product_of_an_empty_axis(rig, dtype, one):
    run = rig.compare(f"prod(zeros([2, 0], dtype={dtype}), axis=1)")
    assert run.stdout.decode() == f"[{one},{one}]\n"
    assert run.log["downloaded"] > 0


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("x * x", "overflow"),
        ("sum((x > 1) * (2**63 - 2) + (x == 1))", "overflow"),
        ("7 // (x - 2**40)", "division by zero"),
        ("i32(f32(x))", "a cast to int32"),
        ("i32(x)", "a cast to int32"),
        ("f16(x)", "a cast to float16"),
        ("where(x > 0, x * x, 0)", "overflow"),
    ],
)
def test_one_element_among_many_raises_the_warning_of_the_cpu(rig, program, words):
    x = np.ones(100_003, np.int64)
    inputs = rig.save(x=x)
    assert rig.compare(program, *inputs, *OUT).stderr == ""
    x[77_777] = 2**40
    rig.save(x=x)
    for memory in ("2G", SMALL_DEVICE):
        run = rig.compare(program, *inputs, *OUT, "--warnings", "warn", memory=memory)
        assert words in run.stderr
        assert_refused(rig.compare(program, *inputs, *OUT, memory=memory, status=2), words)
