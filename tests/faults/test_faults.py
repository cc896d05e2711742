"""Every fault at every call of every typical run."""

import os

import pytest
from cli.shell import SANITIZED

from .rig import Rig
from .rules import FAULTS, sweep
from .runs import RUNS

SANITIZED_SAMPLE = 4


def sample(fault) -> int | None:
    if os.environ.get("FAULTS_ALL"):
        return None
    return SANITIZED_SAMPLE if SANITIZED else fault.sample


def can_leak(fault) -> bool:
    """The sanitizers make a run ten times as slow, so they get the faults that end in an error."""
    return fault.cause is not None and not fault.step


@pytest.mark.parametrize("name", RUNS)
def test_a_run_survives_every_fault(scratch, name):
    with Rig(scratch, RUNS[name]) as rig:
        sound = rig.sound()
        wrong = [
            f"{title}: {line}"
            for title, fault in FAULTS.items()
            if not SANITIZED or can_leak(fault)
            for line in sweep(rig, fault, sound, sample(fault))
        ]
    assert not wrong, "\n".join(wrong)
