"""The double catches faults planted in double/planted, and passes the same code without them."""

import json
import signal
import subprocess

import pytest
from cli.shell import PATIENCE, SANITIZED

from .builds import ORDERS, PLANTED, clean_environment, double_environment

GAVE_UP = 70
WRONG = ("wrong\n", "")
BAD_ADDRESS, MISALIGNED, FAULT = (f"cuStreamSynchronize {code}\n" for code in (700, 716, 719))


def exactly(otherwise):
    """For an access just beside some memory, which AddressSanitizer stops as it happens."""
    return ("", "AddressSanitizer: use-after-poison") if SANITIZED else otherwise


# What the program prints when it commits the fault, and words of its standard error.
CAUGHT_IN_EVERY_ORDER = {
    "missing_barrier": WRONG,
    "missing_barrier_before_reuse": WRONG,
    "divergent_barrier": (FAULT, "divergent barrier"),
    "global_write_overrun": exactly((BAD_ADDRESS, "a write outside an allocation of 1920 bytes")),
    "global_write_underrun": exactly((BAD_ADDRESS, "a write outside an allocation of 1920 bytes")),
    "global_read_overrun": exactly(WRONG),
    "far_global_overrun": (BAD_ADDRESS, "outside every allocation"),
    "shared_overrun": (BAD_ADDRESS, "outside every allocation"),
    "shared_underrun": exactly((BAD_ADDRESS, "outside its 384 bytes of shared memory")),
    "uninitialised_global": WRONG,
    "uninitialised_shared": WRONG,
    "missing_pipeline_wait": WRONG,
    "missing_pipeline_commit": WRONG,
    "copy_over_words_in_use": WRONG,
    "copy_left_pending": (FAULT, "without waiting for its copies"),
    "misaligned_copy": (MISALIGNED, "a misaligned copy of 16 bytes"),
    "shuffle_with_partial_mask": (FAULT, "partial mask"),
    "shuffle_without_a_lane": (FAULT, "only 31 threads"),
    "divergent_shuffle": (FAULT, "divergent shuffle"),
    "shuffle_in_place_of_a_barrier": WRONG,
    "shuffle_past_the_warp": WRONG,
    "missing_initialisation": ("cuDevicePrimaryCtxRetain 3\n", "cuInit"),
    "thread_without_context": ("cuStreamCreate 201\n", "no context"),
    "released_context": ("right\ncuModuleUnload 709\n", "the context is released"),
    "unloaded_module": ("cuLaunchKernel 400\n", "is not a kernel"),
    "destroyed_stream": ("cuStreamSynchronize 400\n", "is not a stream"),
    "block_beyond_launch_bounds": ("cuLaunchKernel 1\n", "a block of 97 threads"),
    "double_free": ("cuMemFree_v2 1\n", "is not allocated"),
    "pageable_upload": ("cuMemcpyHtoDAsync_v2 1\n", "not inside one pinned allocation"),
    "copy_overrun": ("cuMemcpyHtoDAsync_v2 1\n", "not inside one device allocation"),
    "pinned_overrun": exactly(("cuMemFreeHost 700\n", "outside a pinned allocation")),
    "missing_stream_wait": WRONG,
    "missing_wait_between_streams": WRONG,
    "buffer_reused_early": WRONG,
    "free_with_work_pending": ("cuMemFree_v2 700\n", "queued work uses"),
    "pinned_free_with_work_pending": ("cuMemFreeHost 700\n", "queued work uses"),
    "stream_destroyed_with_work_pending": ("cuStreamDestroy_v2 719\n", "queued work"),
    "kernel_uses_freed_memory": (BAD_ADDRESS, "outside every allocation"),
}
# An order that hides the fault, and one that shows it.
CAUGHT_IN_SOME_ORDER = {
    "missing_barrier_after_first_thread": ("forward", "shuffled"),
    "missing_barrier_in_the_last_survivor": ("reversed", "forward"),
    "blocks_that_communicate": ("forward", "reversed"),
}
LEAKS = {
    "leaked_device_memory": "device allocations",
    "leaked_pinned_memory": "pinned allocations",
    "leaked_stream": "streams",
    "leaked_module": "modules",
    "leaked_context": "contexts",
}
NAMES = [
    *CAUGHT_IN_EVERY_ORDER,
    *CAUGHT_IN_SOME_ORDER,
    *LEAKS,
    "host_reads_device_pointer",
    "misaligned_pack",
    "many_threads",
]


def run(*arguments, **settings):
    return subprocess.run(
        [PLANTED, *arguments],
        env=clean_environment() | double_environment(**settings),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_correct_twin_passes(name):
    for order in ORDERS:
        done = run(name, order=order)
        assert (done.returncode, done.stdout, done.stderr) == (0, "right\n", ""), order


@pytest.mark.parametrize("name", CAUGHT_IN_EVERY_ORDER)
def test_a_fault_shows_in_every_order(name):
    printed, complaint = CAUGHT_IN_EVERY_ORDER[name]
    for order in ORDERS:
        done = run(name, "broken", order=order)
        assert done.stdout == printed and complaint in done.stderr, (order, done)


@pytest.mark.parametrize("name", CAUGHT_IN_SOME_ORDER)
def test_a_race_needs_the_right_order_to_show(name):
    printed = [run(name, "broken", order=order).stdout for order in CAUGHT_IN_SOME_ORDER[name]]
    assert printed == ["right\n", "wrong\n"]


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_fails_the_process(name):
    done = run(name, "broken")
    assert (done.returncode, done.stdout) == (GAVE_UP, "right\n")
    assert f"gpu double: leaked {LEAKS[name]}: 1\n" in done.stderr


def test_the_host_cannot_read_device_memory():
    done = run("host_reads_device_pointer", "broken")
    assert done.stdout == ""
    assert "SEGV" in done.stderr if SANITIZED else done.returncode == -signal.SIGSEGV


@pytest.mark.skipif(not SANITIZED, reason="only UBSan checks the alignment of plain accesses")
def test_a_misaligned_pack_is_stopped():
    done = run("misaligned_pack", "broken")
    assert done.stdout == "" and "misaligned address" in done.stderr


def test_the_log_counts_what_happened(tmp_path):
    run("reverse", log=tmp_path / "log")
    log = json.loads((tmp_path / "log").read_text())
    calls = log.pop("calls")
    assert log == {
        "device": 0,
        "launches": 1,
        "uploaded": 1920,
        "downloaded": 1920,
        "peak_memory": 3 * 1920,
        "failed": "",
        "kernels": " reverse",
    }
    assert (calls["cuMemAlloc_v2"], calls["cuLaunchKernel"], calls["cuDeviceGetName"]) == (3, 1, 0)


@pytest.mark.parametrize(
    ("settings", "printed"),
    [
        ({"memory": 3 * 1920}, "right"),
        ({"memory": 3 * 1920 - 1}, "cuMemAlloc_v2 2"),
        ({"memory": "6K"}, "right"),
        ({"memory": "5K"}, "cuMemAlloc_v2 2"),
        ({"devices": 0}, "cuInit 100"),
        ({"fail": 3}, "cuCtxSetCurrent 999"),
        ({"fail": "cuMemAlloc_v2:3"}, "cuMemAlloc_v2 2"),
        ({"fail": "cuMemAlloc_v2:4"}, "right"),
    ],
    ids=str,
)
def test_a_setting_takes_effect(settings, printed):
    assert run("reverse", **settings).stdout == printed + "\n"


@pytest.mark.parametrize(
    "settings",
    [{"order": "random"}, {"memory": "1MB"}, {"devices": -1}, {"fail": "cuMemAlloc:1"}],
    ids=str,
)
def test_a_mistyped_setting_is_refused(settings):
    done = run("reverse", **settings)
    assert (done.returncode, done.stdout) == (GAVE_UP, "")
    assert done.stderr.startswith("gpu double: GPU_DOUBLE_")
