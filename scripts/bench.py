"""Times tensq as a whole process, interleaved with its peers, and prints a Markdown table.

docs/performance.md describes the method. Nothing here passes or fails on a time.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import time
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import awkward as ak
import numpy as np
from bench_jobs import INPUTS, REPORT, REPORTED, Job, all_jobs
from numpy.typing import NDArray

ROWS, COLUMNS = 8003, 7999
LISTS = 10_000_000

PEER = """\
import time, numpy as np{imports}
start = time.perf_counter()
{loads}
loaded = time.perf_counter()
{work}
computed = time.perf_counter()
{save}
print(time.perf_counter() - start, computed - loaded)
"""


@dataclass
class Contender:
    name: str
    command: list[str]
    reports: bool = False  # its standard output is its result, and not its times
    seconds: list[float] = field(default_factory=list)
    without_imports: list[float] = field(default_factory=list)
    computing: list[float] = field(default_factory=list)


def make_input(path: Path, scale: int) -> None:
    if path.exists():
        return
    rows = ROWS * scale
    rng = np.random.default_rng(zlib.crc32(path.name.encode()))
    names = {"np": np, "rng": rng, "rows": rows, "columns": COLUMNS, "short": rows * COLUMNS // 3}
    # Values and their offsets are separate inputs, so the lengths have a seed of their own.
    names |= {"ak": ak, "lengths": lambda: np.random.default_rng(0).integers(0, 10, LISTS * scale)}
    array = eval(INPUTS[path.name], names)
    partial = path.with_name("partial" + path.suffix)
    if path.suffix == ".json":
        partial.write_text(json.dumps(array.tolist()))
    elif path.suffix == ".csv":
        np.savetxt(partial, array, delimiter=",")
    else:
        np.save(partial, array)
    partial.rename(path)
    subprocess.run(["sync", str(path)], check=True)


def peer_command(job: Job, work: str) -> list[str]:
    from_json = "ak.from_json(open({}, 'rb'))" if "ak." in work else "np.array(json.load(open({})))"
    readers = {".json": from_json, ".npy": "np.load({}, mmap_mode='r')"}
    readers[".csv"] = "np.loadtxt({}, delimiter=',')"
    loads = [
        f"{name} = " + readers[Path(file).suffix].format(f"'../{file}'")
        for name, file in job.inputs.items()
    ]
    save = f"np.save('{job.output}', result)"
    if job.output.endswith(".json"):
        save = f"open('{job.output}', 'w').write(json.dumps(result.tolist()))"
    elif job.output.endswith(".csv"):
        save = f"np.savetxt('{job.output}', result, delimiter=',')"
    elif job.output == REPORT:
        line = f"json.dumps(dict(zip({REPORTED}, map(float, result)))) * bool(result)"
        save = f"open('{REPORT}', 'w').write({line})"
    elif "{}" in job.output:
        save = f"[np.save('{job.output}'.format(i), part) for i, part in enumerate(result)]"
    imports = ", numexpr as ne" * ("ne." in work) + ", json" * ("json." in save + "".join(loads))
    imports += ", awkward as ak" * ("ak." in work)
    script = PEER.format(imports=imports, loads="\n".join(loads), work=work, save=save)
    return [sys.executable, "-c", script]


def our_command(job: Job, binary: Path) -> list[str]:
    if job.output == REPORT:
        return [
            str(binary),
            job.program,
            *(f"../{file}" for file in job.inputs.values()),
            *job.flags,
        ]
    inputs = [f"{name}=../{file}" for name, file in job.inputs.items()]
    return [str(binary), job.program, *inputs, "-o", job.output]


def floor_command(job: Job, data: Path) -> list[str]:
    """Reads the large inputs, and copies one of them if the job writes as much."""
    first, *others = job.inputs.values()
    copy = f"dd if=../{first} of={'out' if job.writes_input_size else '/dev/null'} bs=256K"
    copy += "" if job.reads_all else " count=1"
    reads = [f"dd if=../{file} of=/dev/null bs=256K" for file in others]
    if all((data / file).stat().st_size < 1 << 20 for file in others):
        return [*copy.split(), "status=none"]
    return ["sh", "-c", " && ".join(f"{step} status=none" for step in [*reads, copy])]


def empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def run(contender: Contender, folder: Path) -> None:
    empty(folder)
    start = time.perf_counter()
    done = subprocess.run(contender.command, cwd=folder, stdout=subprocess.PIPE, check=True)
    contender.seconds.append(time.perf_counter() - start)
    if contender.reports:
        (folder / REPORT).write_bytes(done.stdout)
    elif done.stdout:
        without_imports, computing = map(float, done.stdout.split())
        contender.without_imports.append(without_imports)
        contender.computing.append(computing)


def read_result(path: Path) -> NDArray[Any]:
    if path.name == REPORT:
        rows = map(json.loads, path.read_text().splitlines())
        return np.array([[row[key] for key in REPORTED] for row in rows], float)
    if path.suffix == ".csv":
        return np.loadtxt(path, delimiter=",")
    return np.array(json.loads(path.read_text()) if path.suffix == ".json" else np.load(path))


def same_results(ours: Path, theirs: Path, tolerance: float) -> bool:
    names = sorted(path.name for path in ours.iterdir())
    if not names or names != sorted(path.name for path in theirs.iterdir()):
        return False
    for name in names:
        a, b = read_result(ours / name), read_result(theirs / name)
        if a.shape != b.shape or a.dtype != b.dtype:
            return False
        if not (np.allclose(a, b, tolerance, 0) if tolerance else np.array_equal(a, b)):
            return False
    return True


def equal_peers(job: Job, ours: Contender, data: Path) -> list[Contender]:
    """Runs everyone once, which also fills the page cache. Drops peers that differ or lag far."""
    run(ours, data / "ours")
    peers = []
    for name, work in job.peers.items():
        peer = Contender(name, peer_command(job, work))
        run(peer, data / "theirs")
        if same_results(data / "ours", data / "theirs", job.tolerance):
            peers.append(peer)
        else:
            print(f"{job.name}: {name} gives another result, and is left out", file=sys.stderr)
    if not peers:
        sys.exit(f"{job.name}: no peer gives the same result")
    best = min(peer.seconds[0] for peer in peers)
    empty(data / "theirs")
    return [Contender(peer.name, peer.command) for peer in peers if peer.seconds[0] < 3 * best]


def resident_megabytes(command: list[str], folder: Path) -> float:
    """By GNU time: a child of this process would inherit its peak."""
    timed = ["time", "-f", "%M", *command]
    done = subprocess.run(timed, cwd=empty(folder), capture_output=True, check=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def milliseconds(seconds: list[float]) -> str:
    median = 1000 * statistics.median(seconds)
    return f"{median:.1f}" if median < 10 else f"{median:.0f}"


def measure(job: Job, binary: Path, data: Path, rounds: int) -> list[str]:
    ours = Contender("tensq", our_command(job, binary), job.output == REPORT)
    floor = Contender("floor", floor_command(job, data))
    peers = equal_peers(job, ours, data)
    ours.seconds.clear()
    for _ in range(rounds):
        for contender in (*peers, floor, ours):
            run(contender, data / "ours")
    peer = min(peers, key=lambda each: statistics.median(each.seconds))
    ratio = statistics.median(peer.seconds) / statistics.median(ours.seconds)
    return [
        job.name,
        milliseconds(ours.seconds),
        f"{peer.name} {milliseconds(peer.seconds)}",
        f"{ratio:.1f}",
        f"{job.goal:g}" if job.goal else "",
        milliseconds(peer.without_imports),
        milliseconds(peer.computing),
        milliseconds(floor.seconds),
        f"{resident_megabytes(ours.command, data / 'ours'):.1f}",
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("build/tensq"))
    parser.add_argument("--data", type=Path, default=Path("build/bench"), help="keeps the inputs")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--scale", type=int, default=1, help="10 makes the inputs 2.5 GB")
    parser.add_argument("--memory", action="store_true", help="only the streaming jobs' memory")
    parser.add_argument("-k", default="", help="only jobs whose name matches this pattern")
    options = parser.parse_args()
    binary = options.binary.resolve()
    data = options.data / f"scale{options.scale}"
    data.mkdir(parents=True, exist_ok=True)

    header = ["Job", "tensq", "Peer", "Ratio", "Goal", "No imports", "Compute", "Floor", "MB"]
    header = ["Job", "MB"] if options.memory else header
    print_row(header)
    print_row(["---", *["---:"] * (len(header) - 1)])
    for job in all_jobs():
        if not re.search(options.k, job.name) or (options.memory and not job.streams):
            continue
        for file in job.inputs.values():
            make_input(data / file, options.scale)
        if options.memory:
            megabytes = resident_megabytes(our_command(job, binary), data / "ours")
            print_row([job.name, f"{megabytes:.1f}"])
        else:
            print_row(measure(job, binary, data, options.rounds))
    empty(data / "ours")


if __name__ == "__main__":
    main()
