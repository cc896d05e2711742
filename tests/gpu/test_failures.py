"""Whichever driver call fails, tensq gives the right bytes, or an error and no output at all."""

import pytest
from cli.shell import SANITIZED

from .jobs import JOBS
from .rig import assert_alike, assert_refused, floats

# Little enough that the matrix takes several tasks.
MEMORY = "4M"

# The calls in the middle of a long series repeat those near its ends.
ENDS = 4 if SANITIZED else 20

# Without any one of these a result cannot be right, whereas a failed allocation can be got round.
ESSENTIAL = {"cuInit", "cuLaunchKernel", "cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2"}

RUNS = {
    "map": (JOBS["map"], "-o", "out/a.npy", "--threads", "1"),
    "map_in_threads": (JOBS["map"], "-o", "out/a.npy", "--threads", "3"),
    "sum_in_threads": (JOBS["whole_sum"], "--threads", "3"),
    "temporaries": (JOBS["temporaries"], "-o", "out/a.npy", "--threads", "1"),
    "shape_from_values": (JOBS["shape_from_values"], "-o", "out/a.npy", "--threads", "1"),
    "lists": (JOBS["selected_lists"], "-o", "out/a.npy", "--threads", "1"),
    "two_files": ("{a: x + 1, b: sum(x, axis=0)}", "-o", "out/{}.npy", "--threads", "2"),
}
SANITIZED_RUNS = ("sum_in_threads", "temporaries", "lists", "two_files")


def calls_of(run):
    return [
        f"{name}:{number}"
        for name, count in run.log["calls"].items()
        for number in range(1, count + 1)
        if number <= ENDS or number > count - ENDS
    ]


@pytest.mark.parametrize("name", SANITIZED_RUNS if SANITIZED else RUNS)
def test_each_call_fails_in_turn(rig, name):
    arguments = (*RUNS[name], *rig.save(x=floats(96, 130)))
    right = rig.compare(*arguments, memory=MEMORY)
    assert right.log["launches"] > 1
    refused = set()
    for call in calls_of(right):
        run = rig.gpu(*arguments, memory=MEMORY, fail=call)
        print(f"GPU_DOUBLE_FAIL={call}: status {run.status}: {run.stderr}")
        if run.status == 0:
            assert_alike(run, right)
            assert run.log["failed"] not in ESSENTIAL
        else:
            assert_refused(run, "GPU")
            assert "(CUDA error " in run.stderr or "out of GPU memory" in run.stderr
            refused.add(run.log["failed"])
    assert refused > ESSENTIAL | {"cuStreamSynchronize"}


def test_each_call_of_devices_fails_in_turn(rig):
    right = rig.run("devices")
    assert calls_of(right)
    for call in calls_of(right):
        run = rig.run("devices", fail=call)
        assert run.status in (0, 2) and "(CUDA error 999)" in run.stderr, call
        assert run.stdout == right.stdout.splitlines(keepends=True)[0]


@pytest.mark.parametrize("call", ["cuInit", "cuDevicePrimaryCtxRetain", "cuModuleLoadData"])
def test_auto_stays_on_the_cpu_if_the_gpu_cannot_be_opened(rig, call):
    heavy = ("sum(sin(f64(arange(10**11))))", "--threads", "1", "--explain")
    run = rig.run(*heavy, "--device", "auto", fail=f"{call}:1")
    assert_alike(run, rig.run(*heavy))
    assert run.log["failed"] == call
