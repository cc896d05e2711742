"""Runs a child process under a time limit, so that a kernel that hangs stops no later check."""

import os
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

TIMED_OUT = 124
STDERR_SHOWN = 600


@dataclass(frozen=True)
class Ending:
    status: int
    stdout: bytes
    stderr: str

    def __str__(self) -> str:
        late = " (stopped at the time limit)" * (self.status == TIMED_OUT)
        return f"exit status {self.status}{late}, and on stderr {self.stderr[-STDERR_SHOWN:]!r}"

    def agrees_with(self, other: "Ending") -> bool:
        return (self.status, self.stderr) == (other.status, other.stderr)


def run_process(
    command: Sequence[str],
    seconds: float,
    folder: Path | None = None,
    stdin: bytes = b"",
    variables: dict[str, str] | None = None,
) -> Ending:
    """At the time limit, stops the process and its children, which a wrapper would leave behind."""
    if seconds <= 0:
        return Ending(TIMED_OUT, b"", "not started: no time was left")
    pipe, environment = subprocess.PIPE, os.environ | (variables or {})
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment, process_group=0
    ) as process:
        try:
            stdout, stderr = process.communicate(stdin, seconds)
            status = process.returncode
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            stdout, stderr = process.communicate()
            status = TIMED_OUT
    return Ending(status, stdout, stderr.decode(errors="replace"))
