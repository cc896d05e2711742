"""Running one command on the CPU and through the driver double, and seeing all that it did."""

import json
import subprocess
from dataclasses import dataclass

import numpy as np
from cli.shell import BINARY, PATIENCE

from .builds import clean_environment, double_environment

OLD = b"old"


@dataclass
class Run:
    status: int
    stdout: bytes
    stderr: str
    files: dict[str, bytes]  # in the folder `out`, temporaries included
    log: dict | None  # None if the double was never loaded

    def seen_by_the_user(self):
        return self.status, self.stdout, self.stderr, self.files


class Rig:
    """Each run starts with one file in the folder `out`, a.npy, which holds OLD."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.out.mkdir()

    def save(self, **arrays):
        """Returns the arguments that bind the arrays."""
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        return [f"{name}={name}.npy" for name in arrays]

    def run(self, *arguments, binary=BINARY, variables=None, stdin=b"", **settings):
        """With the double at hand, which tensq uses only if the arguments ask for a GPU."""
        log = self.folder / "log"
        for path in [log, *self.out.iterdir()]:
            path.unlink(missing_ok=True)
        (self.out / "a.npy").write_bytes(OLD)
        done = subprocess.run(
            [binary, *arguments],
            cwd=self.folder,
            env=clean_environment() | double_environment(log=log, **settings) | (variables or {}),
            input=stdin,
            capture_output=True,
            timeout=PATIENCE,
        )
        files = {path.name: path.read_bytes() for path in self.out.iterdir()}
        totals = json.loads(log.read_text()) if log.exists() else None
        return Run(done.returncode, done.stdout, done.stderr.decode(), files, totals)

    def gpu(self, *arguments, **how):
        return self.run(*arguments, "--device", "gpu", **how)

    def compare(self, *arguments, status=0, stdin=b"", **how):
        """A run through the double, which must do exactly what a run on the CPU does."""
        cpu = self.run(*arguments, stdin=stdin)
        assert cpu.status == status and cpu.log is None, cpu.stderr
        gpu = self.gpu(*arguments, stdin=stdin, **how)
        assert_alike(gpu, cpu)
        assert gpu.log["launches"] > 0
        return gpu


def assert_alike(run, model):
    assert (run.status, run.stderr) == (model.status, model.stderr)
    # Not left to pytest, which takes minutes to describe a difference between long strings.
    alike = run.seen_by_the_user() == model.seen_by_the_user()
    assert alike, "the output differs"


def assert_refused(run, *words):
    """One error, perhaps a hint, and no trace in the outputs. The double has not complained."""
    assert run.status == 2, run.stderr
    error, *rest = run.stderr.splitlines()
    assert error.startswith("tensq: error: "), run.stderr
    assert all(line.startswith(("hint: ", "  ")) for line in rest), run.stderr
    assert [word for word in words if word not in run.stderr] == [], run.stderr
    assert run.stdout == b"" and run.files == {"a.npy": OLD}


def floats(*shape):
    return np.random.default_rng(shape).standard_normal(shape, np.float32)
