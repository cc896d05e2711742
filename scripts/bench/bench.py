"""Times tensq as a whole process, interleaved with its warm peers, and prints a Markdown table.

docs/performance.md describes the method. Nothing here passes or fails on a time.
"""

import argparse
import json
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
import zlib
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from bench_cliffs import cliff_jobs
from bench_commands import floor_command, our_command, peer_command
from bench_formats import FORMAT_WRITERS, format_jobs
from bench_jobs import FINDINGS, FOUND, INPUTS, REPORT, REPORTED, Job, main_jobs
from bench_models import DOWNLOADS, model_jobs, random_weights
from bench_numerics import NUMERIC_INPUTS, numeric_jobs
from bench_plain import plain_jobs
from bench_programs import program_jobs
from bench_tables import TABLE_WRITERS, table_jobs
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import save_file

ROWS, COLUMNS = 8003, 7999
LISTS = 10_000_000
WRITERS = FORMAT_WRITERS | TABLE_WRITERS
LARGE_INPUT = 100e6
FLOOR_GOAL = 1.25
HEADER = ["Job", "tensq", "Peer", "Ratio", "Goal", "Cold", "Floor", "Over floor", "MB"]


class JobError(Exception):
    """Why a job has no figures. The others still run."""


@dataclass
class Contender:
    name: str
    command: list[str]
    report: str = ""  # the file that its standard output stands for, if it has any
    seconds: list[float] = field(default_factory=list)


class Peer:
    """A Python process that does the job whenever it is asked, and times itself. In between it is
    stopped, so that its idle threads take nothing from the others."""

    def __init__(self, job: Job, name: str, stack: ExitStack) -> None:
        self.name, self.started = name, time.perf_counter()
        self.seconds: list[float] = []
        self.cold = 0.0  # from its start to the end of its first round, which counts for no more
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        self.process = stack.enter_context(
            subprocess.Popen(peer_command(job, name), stdin=pipe, stdout=pipe, stderr=quiet)
        )
        stack.callback(self.process.kill)

    def run(self, folder: Path) -> float | None:
        """None if it cannot do the job."""
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        self.process.stdin.write(f"{empty(folder)}\n".encode())
        self.process.stdin.flush()
        answer = self.process.stdout.readline()
        self.process.send_signal(signal.SIGSTOP)
        self.cold = self.cold or time.perf_counter() - self.started
        return float(answer) if answer else None


def make_input(path: Path, scale: int) -> None:
    if path.exists():
        return
    if path.name in DOWNLOADS:
        path.symlink_to(hf_hub_download(DOWNLOADS[path.name], "model.safetensors"))
        return
    partial = path.with_name("partial" + path.suffix)
    if path.name in WRITERS:
        WRITERS[path.name](partial, scale)
    else:
        write_formula(path.name, partial, scale)
    partial.rename(path)
    subprocess.run(["sync", str(path)], check=True)


def write_formula(name: str, path: Path, scale: int) -> None:
    rows = ROWS * scale
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    names = {"np": np, "rng": rng, "rows": rows, "columns": COLUMNS, "short": rows * COLUMNS // 3}
    # Values and their offsets are separate inputs, so the lengths have a seed of their own.
    names |= {"ak": ak, "lengths": lambda: np.random.default_rng(0).integers(0, 10, LISTS * scale)}
    names |= {"scale": scale, "random_weights": random_weights}
    array = eval((INPUTS | NUMERIC_INPUTS)[name], names)
    if path.suffix == ".json":
        path.write_text(json.dumps(array.tolist()))
    elif path.suffix == ".csv":
        np.savetxt(path, array, delimiter=",")
    elif path.suffix == ".safetensors":
        save_file(array, path)
    elif path.suffix == ".npy":
        np.save(path, array)
    else:
        empty(path)
        for i, row in enumerate(array):
            np.save(path / f"{i:05}.npy", row)


def empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def run(contender: Contender, folder: Path) -> None:
    empty(folder)
    start = time.perf_counter()
    output = subprocess.DEVNULL if contender.name == "floor" else subprocess.PIPE
    done = subprocess.run(contender.command, cwd=folder, stdout=output, check=False)
    contender.seconds.append(time.perf_counter() - start)
    if done.returncode != int(contender.report == FINDINGS):
        raise JobError(f"{contender.name} ended with status {done.returncode}")
    if contender.report:
        (folder / contender.report).write_bytes(done.stdout)


def read_result(path: Path) -> NDArray[Any]:
    if path.name == REPORT:
        rows = map(json.loads, path.read_text().splitlines())
        return np.array([[row[key] for key in REPORTED] for row in rows], float)
    if path.name == FINDINGS:
        rows = json.loads(path.read_text())["tensors"]
        return np.sort([[row[key] for key in FOUND] for row in rows], axis=0)
    if path.suffix == ".csv":
        return np.loadtxt(path, delimiter=",")
    if path.suffix == ".npz":
        return np.stack(list(np.load(path).values()))
    if path.suffix == ".json":
        return np.array(json.loads(path.read_text()))
    return np.asarray(np.load(path, mmap_mode="r"))


def same_results(ours: Path, theirs: Path, job: Job) -> bool:
    names = sorted(path.name for path in ours.iterdir())
    if not names or names != sorted(path.name for path in theirs.iterdir()):
        return False
    for name in names:
        a, b = read_result(ours / name), read_result(theirs / name)
        if a.shape != b.shape or a.dtype != b.dtype:
            return False
        # In pieces that stay in the cache.
        pieces = np.nditer([a, b], ["external_loop", "buffered", "zerosize_ok"], buffersize=1 << 16)
        for x, y in pieces:
            if not (np.array_equal(x, y) or np.allclose(x, y, job.tolerance, job.absolute)):
                return False
    return True


def equal_peers(job: Job, data: Path, stack: ExitStack) -> list[Peer]:
    """The peers' first round. Drops those whose result differs from ours, or that lag far."""
    firsts = {}
    for name in job.peers:
        peer = Peer(job, name, stack)
        seconds = peer.run(data / "theirs")
        if seconds is not None and same_results(data / "ours", data / "theirs", job):
            firsts[peer] = seconds
        else:
            print(f"{job.name}: {name} gives another result, or none", file=sys.stderr)
    empty(data / "theirs")
    if not firsts:
        raise JobError("no peer gives the same result")
    return [peer for peer, seconds in firsts.items() if seconds < 3 * min(firsts.values()) + 0.1]


def resident_megabytes(command: list[str], folder: Path) -> float:
    """By GNU time: a child of this process would inherit its peak."""
    timed = ["time", "-f", "%M", *command]
    done = subprocess.run(timed, cwd=empty(folder), capture_output=True, check=False)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def milliseconds(seconds: list[float]) -> str:
    median = 1000 * statistics.median(seconds)
    return f"{median:.1f}" if median < 10 else f"{median:.0f}"


@dataclass
class Row:
    cells: list[str]
    ratio: float
    over_floor: float  # or 0 if the job does not stream a large input


def measure(job: Job, binary: Path, data: Path, rounds: int) -> Row:
    ours = Contender("tensq", our_command(job, binary, data), job.output if job.reports else "")
    # This run also fills the page cache.
    megabytes = resident_megabytes(ours.command, data / "ours")
    written = sum(path.stat().st_size for path in (data / "ours").iterdir())
    floor = Contender("floor", floor_command(job, data, written))
    if job.reports:
        run(replace(ours, seconds=[]), data / "ours")
    with ExitStack() as stack:
        peers = equal_peers(job, data, stack)
        for _ in range(rounds):
            for peer in peers:
                peer_seconds = peer.run(data / "ours")
                if peer_seconds is None:
                    raise JobError(f"{peer.name} has ended")
                peer.seconds.append(peer_seconds)
            for contender in (floor, ours):
                run(contender, data / "ours")
    peer = min(peers, key=lambda each: statistics.median(each.seconds))
    seconds = statistics.median(ours.seconds)
    ratio = statistics.median(peer.seconds) / seconds
    over_floor = seconds / statistics.median(floor.seconds) if is_held_to_floor(job, data) else 0
    cells = [
        job.name,
        milliseconds(ours.seconds),
        f"{peer.name} {milliseconds(peer.seconds)}",
        f"{ratio:.2f}",
        f"{job.goal:g}" if job.goal else "",
        milliseconds([peer.cold]),
        milliseconds(floor.seconds),
        f"{over_floor:.2f}" if over_floor else "",
        f"{megabytes:.0f}",
    ]
    return Row(cells, ratio, over_floor)


def is_held_to_floor(job: Job, data: Path) -> bool:
    size = sum((data / file).stat().st_size for file in job.inputs.values())
    return job.streams and job.reads_all and size > LARGE_INPUT


def grows(job: Job) -> bool:
    """Whether --scale changes it."""
    formulas = (INPUTS.get(file, "scale" * (file in WRITERS)) for file in job.inputs.values())
    return any(re.search(r"rows|short|scale|lengths\(\)\.", formula) for formula in formulas)


def print_summary(rows: list[Row]) -> None:
    mean = statistics.geometric_mean(row.ratio for row in rows)
    held = [row for row in rows if row.over_floor]
    near = sum(row.over_floor <= FLOOR_GOAL for row in held)
    print(f"\nGeometric mean of {len(rows)} ratios: {mean:.2f}.", end=" ")
    print(f"Streaming jobs within {FLOOR_GOAL} times their floor: {near} of {len(held)}.")


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("build/tensq"))
    parser.add_argument("--data", type=Path, default=Path("build/bench"), help="keeps the inputs")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=int, default=1, help="10 makes the inputs 2.5 GB")
    parser.add_argument("-k", default="", help="only jobs whose name matches this pattern")
    options = parser.parse_args()
    binary = options.binary.resolve()
    data = options.data.resolve() / f"scale{options.scale}"
    data.mkdir(parents=True, exist_ok=True)

    print_row(HEADER)
    print_row(["---", *["---:"] * (len(HEADER) - 1)])
    jobs = [*model_jobs(), *program_jobs(), *main_jobs(), *cliff_jobs(), *format_jobs()]
    jobs += [*plain_jobs(), *numeric_jobs(), *table_jobs()]
    jobs = [job for job in jobs if re.search(options.k, job.name)]
    jobs = [job for job in jobs if options.scale == 1 or grows(job)]
    # The error of a peer's float32 sum or product grows with its length.
    jobs = [replace(job, tolerance=job.tolerance * options.scale) for job in jobs]
    rows = []
    for i, job in enumerate(jobs):
        for file in job.inputs.values():
            make_input(data / file, options.scale)
        try:
            rows.append(measure(job, binary, data, options.rounds))
            print_row(rows[-1].cells)
        except JobError as error:
            print(f"{job.name}: {error}", file=sys.stderr)
        wanted = {file for later in jobs[i + 1 :] for file in later.inputs.values()}
        for file in set(job.inputs.values()) - wanted if options.scale > 1 else ():
            shutil.rmtree(data / file, ignore_errors=True)
            (data / file).unlink(missing_ok=True)
    empty(data / "ours")
    if len(rows) < len(jobs):
        sys.exit(f"{len(jobs) - len(rows)} of {len(jobs)} jobs could not be measured")
    print_summary(rows)


if __name__ == "__main__":
    main()
