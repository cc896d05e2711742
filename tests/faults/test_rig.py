"""The injector reaches what it should, and the rules catch a program with a flaw."""

import pytest
from cli.shell import SANITIZED

from .rig import PLANTED, Rig
from .rules import FAULTS, sweep
from .runs import RUNS, Run


def complaints(scratch, flaw, titles):
    with Rig(scratch, Run(f"in/a.npy {flaw}", {"out.npy": "old"}), PLANTED) as rig:
        sound = rig.sound()
        lines = [line for title in titles for line in sweep(rig, FAULTS[title], sound)]
    return {line.partition(":")[0] for line in lines}


def test_a_sound_program_passes(scratch):
    assert complaints(scratch, "none", FAULTS) == set()


@pytest.mark.parametrize(
    ("flaw", "title", "complaint"),
    [
        ("crashing", "allocation", "the status is wrong"),
        ("deaf", "call", "the result is silently wrong"),
        ("hasty", "short", "the result is silently wrong"),
        ("hasty", "EINTR", "the status is wrong"),
        ("in-place", "dead disk", "an old output is not intact"),
        ("in-place", "SIGINT", "an old output is not intact"),
        ("littering", "call", "a temporary is left"),
        ("unguarded", "SIGINT", "a temporary is left"),
        ("unguarded", "SIGTERM", "a temporary is left"),
        ("vague", "no memory", "the cause is not named"),
        ("misleading", "truncated", "the cause is not named"),
        ("misleading", "overwritten", "the cause is not named"),
    ],
)
def test_a_flaw_is_caught(scratch, flaw, title, complaint):
    assert complaints(scratch, flaw, [title]) == {complaint}


@pytest.mark.skipif(not SANITIZED, reason="only ASan sees it")
def test_a_leak_after_a_fault_is_caught(scratch):
    assert complaints(scratch, "leaking", ["call"]) == {"a sanitizer objects"}


@pytest.mark.parametrize(
    ("name", "kinds", "calls"),
    [
        ("parts", "file", "open64 fallocate64 close fsync renameat2 rename fchmod"),
        ("parts", "read,write", "pread64 pwrite64"),
        ("streamed", "read,write,spawn", "read write pthread_create"),
        ("transposed", "map", "mmap"),
        ("piped text", "memory", "posix_memalign mmap mremap"),
        ("stored npz", "memory", "malloc calloc realloc"),
        ("npy", "arena", "arena_alloc arena_copy arena_defer"),
        ("info", "print", "fflush"),
    ],
)
def test_the_injector_meets_the_calls(scratch, name, kinds, calls):
    with Rig(scratch, RUNS[name]) as rig:
        assert set(calls.split()) <= set(rig.calls(kinds))
