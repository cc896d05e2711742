"""A fault planted in tensq's own kernels shows in the jobs that the other tests run."""

import pytest
from cli.shell import ROOT

from .builds import ORDERS, SABOTAGED
from .jobs import JOBS
from .rig import assert_alike, assert_refused, floats

BARRIERS = [
    f"cuda/{path.name}:{number}"
    for path in sorted(ROOT.glob("cuda/*.cu*"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
    if "__syncthreads();" in line
]


def sabotaged(rig, job, plant, order="forward"):
    """A run with the fault, and the run on the CPU."""
    arguments = (JOBS[job], *rig.save(x=floats(301, 517)), "-o", "out/a.npy")
    library = {"LD_LIBRARY_PATH": str(SABOTAGED)}
    return rig.gpu(*arguments, variables=library, plant=plant, order=order), rig.run(*arguments)


def test_nothing_planted_changes_nothing(rig):
    assert BARRIERS
    assert_alike(*sabotaged(rig, "softmax", "nothing"))


@pytest.mark.parametrize("site", BARRIERS)
def test_a_missing_barrier_changes_some_result(rig, site):
    pairs = (sabotaged(rig, job, site, order) for job in JOBS for order in ORDERS)
    assert any(gpu.seen_by_the_user() != cpu.seen_by_the_user() for gpu, cpu in pairs)


def check_fault(run, cause, reason):
    """The double's complaints come first, and then tensq's error."""
    complaints, mark, error = run.stderr.partition("tensq: error: ")
    assert complaints.startswith("gpu double: ") and cause in complaints, run.stderr
    run.stderr = mark + error
    assert_refused(run, reason)


def test_a_missing_wait_for_loads_is_a_fault(rig):
    run, _ = sabotaged(rig, "map", "wait")
    check_fault(run, "without waiting for its copies", "unspecified launch failure")


def test_an_overrun_of_shared_memory_is_a_fault(rig):
    run, _ = sabotaged(rig, "map", "shared")
    if "AddressSanitizer" in run.stderr:
        assert "use-after-poison" in run.stderr
    else:
        check_fault(run, "tensq_interpret", "illegal memory access")
