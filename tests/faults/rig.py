"""Running one command again and again with a fault, and seeing what each run leaves."""

import contextlib
import os
import shlex
import stat
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cli.shell import BINARY
from gpu.builds import clean_environment

from .inputs import inputs
from .runs import Run

FAULTY = BINARY.parent / "faults" / "tensq"
PLANTED = BINARY.parent / "faults" / "planted"

# Files there wait for no disk, and their holes are read without filling the page cache.
MEMORY_FOLDER = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None

# Symbols are bound once, in the server, and not in each run.
VARIABLES = {"TMPDIR": ".", "TENSQ_THREADS": "3", "LD_BIND_NOW": "1"}
FOREIGN_LEAKS = Path(__file__).with_name("foreign-leaks.txt")
VARIABLES["LSAN_OPTIONS"] = f"suppressions='{FOREIGN_LEAKS}':print_suppressions=0"
OLD_MODE = 0o640
# A change within a tick of the file system's clock would leave the time as it was.
LONG_AGO = (10**9, 10**9)


@dataclass
class Outcome:
    struck: list[str]
    status: int
    stdout: bytes
    stderr: str
    files: dict[str, tuple[int, bytes]]  # the mode and the bytes, or where a link leads

    def results(self):
        return self.status, self.stdout, self.stderr, self.files


class Rig:
    """Inputs lie in `in/`. The outputs lie beside it, and so do the scratch files."""

    def __init__(self, scratch: Path, run: Run, program: Path = FAULTY, files=None):
        files = inputs() | (files or {})
        self.scratch, self.folder, self.run = scratch, scratch / "rig", run
        self.inputs = {name: files[name] for name in files if run.reads(name)}
        self.old = {name: (stat.S_IFREG | OLD_MODE, files[was]) for name, was in run.old.items()}
        self.old |= {name: (stat.S_IFLNK, to.encode()) for name, to in run.links.items()}
        (self.folder / "in").mkdir(parents=True)
        (scratch / "stdin").write_bytes(files[run.stdin] if run.stdin else b"")
        self.restore_inputs()
        self.restore_outputs({})
        self.server = subprocess.Popen(
            ["bash", "-c", f'{run.setup}\nexec "$@"', "-", program, *shlex.split(run.arguments)],
            cwd=self.folder,
            env=clean_environment() | VARIABLES,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.communicate()

    def restore_inputs(self):
        for name, content in self.inputs.items():
            path = self.folder / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileNotFoundError):
                if path.stat().st_mtime == LONG_AGO[1]:
                    continue
                path.unlink()
            path.write_bytes(content)
            os.utime(path, LONG_AGO)

    def restore_outputs(self, found):
        for name in found.keys() | self.old.keys():
            if found.get(name) == self.old.get(name):
                continue
            path = self.folder / name
            path.unlink(missing_ok=True)
            if name in self.run.links:
                path.symlink_to(self.run.links[name])
            elif name in self.old:
                path.write_bytes(self.old[name][1])
                path.chmod(OLD_MODE)

    def outputs(self):
        found = {}
        for entry in os.scandir(self.folder):
            if entry.is_symlink():
                found[entry.name] = (stat.S_IFLNK, os.readlink(entry).encode())
            elif entry.name != "in":
                found[entry.name] = (entry.stat().st_mode, Path(entry).read_bytes())
        return found

    def strike(self, effect: str, kinds: str, first: int = 0, step: int = 0) -> Outcome:
        """See fault_arm in injector/fault.h."""
        print(effect, first, step, kinds, file=self.server.stdin, flush=True)
        *struck, status = self.server.stdout.readline().split()
        streams = self.scratch / "stdout", self.scratch / "stderr"
        outcome = Outcome(
            struck,
            os.waitstatus_to_exitcode(int(status)),
            streams[0].read_bytes(),
            streams[1].read_text(errors="replace"),
            self.outputs(),
        )
        for stream in streams:
            stream.unlink()
        self.restore_outputs(outcome.files)
        if effect in ("truncate", "scribble"):
            self.restore_inputs()
        return outcome

    def sound(self) -> Outcome:
        outcome = self.strike("none", "none")
        assert outcome.status == self.run.status, outcome.stderr
        return outcome

    def calls(self, kinds: str) -> list[str]:
        return self.strike("none", kinds, step=1).struck
