"""A signal ends a run and leaves the old files, with no temporary beside them."""

import signal
import subprocess
import time

import pytest

from .shell import PATIENCE

ENDLESS = "sum(sin(arange(10**15)))"


def restore_signals():
    """A test run in the background, or under nohup, inherits these as ignored."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_for_temporaries(shell, process, count):
    deadline = time.monotonic() + PATIENCE
    while len(list(shell.folder.glob(".tensq-*"))) < count:
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize(
    "name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGXCPU", "SIGPWR", "SIGRTMIN"]
)
def test_old_files_survive(shell, name):
    number = getattr(signal, name)
    (shell.folder / "a.npy").write_text("old")
    script = f"ulimit -c 0; exec tensq '{{a: 1, b: {ENDLESS}}}' -o '{{}}.npy' --threads 2"
    with shell.start(script, preexec_fn=restore_signals) as process:
        wait_for_temporaries(shell, process, 2)
        process.send_signal(number)
        assert process.communicate(timeout=PATIENCE) == (b"", b"")
        assert process.returncode == -number
    assert shell.files() == ["a.npy"]
    assert (shell.folder / "a.npy").read_text() == "old"


def test_an_ignored_signal_stays_ignored(shell):
    with shell.start(f"trap '' HUP; exec tensq '{ENDLESS}' -o a.npy --threads 1") as process:
        wait_for_temporaries(shell, process, 1)
        # Of two pending signals the lower, SIGHUP, would be taken first.
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_an_interrupt_ends_the_wait_for_a_pipe(shell):
    shell.output("tensq 'arange(1000000)' -o a.npy")
    start = (shell.folder / "a.npy").read_bytes()[:1000]
    with shell.start(
        "exec tensq 'x + 1' -o b.npy", stdin=subprocess.PIPE, preexec_fn=restore_signals
    ) as process:
        process.stdin.write(start)
        process.stdin.flush()
        wait_for_temporaries(shell, process, 1)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
    assert shell.files() == ["a.npy"]


def test_an_interrupt_ends_the_wait_for_a_reader(shell):
    with shell.start("exec tensq 'arange(10**12)'", preexec_fn=restore_signals) as process:
        assert process.stdout.read(4) == b"[0,1"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT


def test_an_interrupt_ends_a_loop(shell):
    script = "exec tensq $'print(1)\\nwhile true: pass'"
    with shell.start(script, preexec_fn=restore_signals) as process:
        assert process.stdout.readline() == b"1\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
