"""Running the binary on arrays, and reading back what it wrote."""

import contextlib
import io
import json
import os
import shlex
import subprocess
import threading
from pathlib import Path

import numpy as np

from .dtypes import ALL, BF16, COMPLEXES, FLOATS, join, part_of
from .elementwise import BAD_CAST, OVERFLOW, ZERO_DIVISOR, cast

BINARY = os.path.abspath(os.environ.get("TENSQ", Path(__file__).parents[2] / "build" / "tensq"))
ISAS = ("baseline", "avx2", "avx512")
HANG_SECONDS = 300
WARNING_WORDS = {"integer overflow": OVERFLOW, "division by zero": ZERO_DIVISOR, "a cast": BAD_CAST}


def encode_npy(x, fortran=False, big_endian=False):
    x = np.array(x, order="F" if fortran else "C")
    if x.dtype == BF16:
        x = x.view("V2")
    elif big_endian:
        x = x.byteswap().view(x.dtype.newbyteorder(">"))
    buffer = io.BytesIO()
    np.save(buffer, x)
    return buffer.getvalue()


def decode_npy(data):
    x = np.load(io.BytesIO(data))
    return x.view(BF16) if x.dtype.kind == "V" else x


def decode_typed_json(tensor):
    dtype = next(dtype for dtype in ALL if dtype.name == tensor["dtype"])
    data = tensor["data"]
    if dtype in COMPLEXES:
        parts = [np.array([z[part] for z in data], float) for part in ("re", "im")]
        x = join(*[cast(part, part_of(dtype)) for part in parts])
    else:
        x = cast(np.array(data, float), dtype) if dtype in FLOATS else np.array(data, dtype)
    return x.reshape(tensor["shape"])


def feed(descriptor, data):
    """A program need not read an input that it does not use."""
    with contextlib.suppress(BrokenPipeError), open(descriptor, "wb") as pipe:
        pipe.write(data)


class Tensq:
    """Runs programs in a folder, on the inputs that were last bound, with `variables` set."""

    def __init__(self, folder, variables):
        self.folder = Path(folder)
        self.variables = variables
        self.inputs = {}
        self.warnings = set()
        self.command = ""

    def bind(self, **arrays):
        self.bind_files({name: encode_npy(x) for name, x in arrays.items()})

    def bind_files(self, contents):
        self.inputs = contents
        for name, data in contents.items():
            path = self.folder / f"{name}.npy"
            path.unlink(missing_ok=True)
            path.write_bytes(data)

    def run(self, program, *options, plan=None, isa=None, threads=None, piped=False):
        env = {k: v for k, v in os.environ.items() if not k.startswith("TENSQ_")}
        settings = {"TENSQ_TEST_PLAN": plan, "TENSQ_ISA": isa, "TENSQ_THREADS": threads}
        settings = self.variables | {name: str(value) for name, value in settings.items() if value}
        pipes = {name: os.pipe() for name in self.inputs} if piped else {}
        paths = {n: f"/dev/fd/{pipes[n][0]}" if piped else f"{n}.npy" for n in self.inputs}
        words = [BINARY, program, *[f"{name}={path}" for name, path in paths.items()], *options]
        self.command = shlex.join([f"{k}={v}" for k, v in settings.items()] + words)
        readers = [reader for reader, _ in pipes.values()]
        feeders = [threading.Thread(target=feed, args=(pipes[n][1], self.inputs[n])) for n in pipes]
        for feeder in feeders:
            feeder.start()
        try:
            return subprocess.run(
                words,
                cwd=self.folder,
                env=env | settings,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                pass_fds=readers,
                timeout=HANG_SECONDS,
            )
        finally:
            for reader in readers:
                os.close(reader)
            for feeder in feeders:
                feeder.join()

    def output(self, program, *options, **how):
        """The standard output of a run that must succeed. Its warnings are left in `warnings`.

        An event stops a run, which is then repeated with events as warnings."""
        done = self.run(program, *options, **how)
        refusal = done.stderr.decode().partition("\n")[0]
        events = {kind for words, kind in WARNING_WORDS.items() if words in refusal}
        if events:
            assert done.returncode == 2, f"{self.command}\n{refusal}"
            done = self.run(program, *options, "--warnings", "warn", **how)
        lines = done.stderr.decode().splitlines()
        assert done.returncode == 0, f"{self.command}\nstatus {done.returncode}: {lines}"
        self.warnings = {
            kind
            for line in lines
            for words, kind in WARNING_WORDS.items()
            if line.startswith("tensq: warning:") and words in line
        }
        assert len(self.warnings) == len(lines), f"{self.command}\n{lines}"
        assert events <= self.warnings, f"{self.command}\n{refusal}\n{lines}"
        return done.stdout

    def error(self, program):
        """The message of a run that must be refused."""
        done = self.run(program)
        assert done.returncode == 2, f"{self.command}\nstatus {done.returncode}"
        assert done.stderr.startswith(b"tensq: error: ")
        return done.stderr.decode()

    def tensor(self, program, **how):
        return decode_npy(self.output(program, "--to", "npy", **how))

    def files(self, expressions, prelude="", **how):
        """The bytes of one .npy file for each expression, all from one run."""
        self.output(prelude + record_of(expressions), "-o", "out-{}.npy", **how)
        paths = [self.folder / f"out-r{i}.npy" for i in range(len(expressions))]
        contents = [path.read_bytes() for path in paths]
        for path in paths:
            path.unlink()
        return contents

    def tensors(self, expressions, prelude="", **how):
        return [decode_npy(data) for data in self.files(expressions, prelude, **how)]

    def printed(self, expressions, prelude="", **how):
        """As `tensors`, by way of typed JSON. An expression that is a list gives a list."""
        text = self.output(prelude + record_of(expressions), "--to", "typed-json", **how)
        return [
            [decode_typed_json(x) for x in field]
            if isinstance(field, list)
            else decode_typed_json(field)
            for field in json.loads(text).values()
        ]


def record_of(expressions):
    return "{" + ", ".join(f"r{i}: {text}" for i, text in enumerate(expressions)) + "}"
