"""Running shell commands with the binary under test on PATH as `tensq`."""

import contextlib
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("TENSQ", ROOT / "build" / "tensq")).resolve()
SANITIZED = os.environ.get("TENSQ_SANITIZED") == "1"

# Seconds after which something is taken to hang. It is no measure of speed.
PATIENCE = 300


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str


class Shell:
    """Runs commands in `folder`, which starts empty, with `variables` in their environment."""

    def __init__(self, scratch: Path, variables: dict[str, str]):
        self.folder = scratch / "work"
        self.folder.mkdir()
        commands = scratch / "bin"
        commands.mkdir()
        (commands / "tensq").symlink_to(BINARY)
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("TENSQ_")},
            "PATH": f"{commands}:{os.environ['PATH']}",
            "FILES": str(ROOT / "tests" / "files"),
            "LC_ALL": "C",
            **variables,
        }

    @contextlib.contextmanager
    def start(self, script: str, **options):
        """A running script. Whatever is left of it at the end is killed."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=self.environment,
            start_new_session=True,
            **(pipes | options),
        ) as process:
            try:
                yield process
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def run(self, script: str, **options) -> Outcome:
        with self.start(script, **options) as process:
            streams = process.communicate(timeout=PATIENCE)
        stdout, stderr = ((data or b"").decode(errors="replace") for data in streams)
        return Outcome(process.returncode, stdout, stderr)

    def output(self, script: str) -> str:
        """What a script prints, which must succeed and leave standard error empty."""
        outcome = self.run(script)
        assert (outcome.status, outcome.stderr) == (0, ""), script
        return outcome.stdout

    def files(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir())
