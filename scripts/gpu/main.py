"""Checks and times tensq on a real GPU, within ten minutes and without a network.

parts:
  probe      the driver behaves as the driver double assumes
  sweep      every operation, dtype and kind of shape gives the CPU's bytes and warnings
  sanitizer  compute-sanitizer's four tools find nothing
  kernels    bandwidth on resident data, beside a device-to-device copy; a product beside cuBLAS
  processes  whole processes, beside the CPU executor, PyTorch and CuPy

The exit status is 1 if a check failed, and 2 if none could start. No time fails a check.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from child import run_process
from jobs import FULL_EXTENTS, JOBS, MODULES, SMALL_EXTENTS
from processes import GOAL, Race, is_installed
from sanitizer import find_sanitizer, sanitize_all
from sweep import Sweep, Verdict, all_cases
from sweep_case import FULL, SIZES, SMALL

ROOT = Path(__file__).resolve().parents[2]
PASSED, FAILED, SKIPPED = "passed", "FAILED", "skipped"
REHEARSAL = "This is a rehearsal, not a GPU run: it says nothing about any GPU."
DEVICES_SECONDS = 20
CUBLAS_SECONDS = 20
NAMES_SHOWN = 8


@dataclass(frozen=True)
class Outcome:
    word: str
    detail: str


@dataclass(frozen=True)
class Setting:
    options: argparse.Namespace
    binary: Path
    folder: Path
    seconds: float  # after which the part's processes are stopped

    def sweep(self, size: str) -> Sweep:
        return Sweep(self.binary, self.options.device, SIZES[size], self.folder, self.seconds)


def refuse(reason: str) -> NoReturn:
    print(f"gpu-check: {reason}", file=sys.stderr)
    sys.exit(2)


def built(build: Path, name: str) -> Path:
    """Builds only what is missing, so prebuilt programs need no compiler."""
    if not (build / name).exists():
        folder = os.path.relpath(build, ROOT) if build.is_relative_to(ROOT) else build
        make = ["make", "-s", f"-j{os.cpu_count()}", f"BUILD={folder}", f"{folder}/{name}"]
        subprocess.run(make, cwd=ROOT, check=True)
    return build / name


def run_program(setting: Setting, name: str, *arguments: str) -> Outcome:
    """The detail of a program that passes is its last line."""
    if setting.options.device == "cpu":
        return Outcome(SKIPPED, "it needs a driver")
    ending = run_process([str(built(setting.options.build, name)), *arguments], setting.seconds)
    text = ending.stdout.decode(errors="replace")
    print(text + ending.stderr, end="")
    if ending.status != 0:
        return Outcome(FAILED, f"{name}: {ending}")
    return Outcome(PASSED, text.strip().rpartition("\n")[2])


def report(verdicts: Iterable[Verdict]) -> Outcome:
    """Prints each failure as it comes."""
    done = []
    for verdict in verdicts:
        done.append(verdict)
        if verdict.problems:
            print(f"{FAILED}: {verdict.case.name}", *verdict.problems, sep="\n    ")
    if not done:
        return Outcome(FAILED, "no case has such a name")
    slowest = sorted(done, key=lambda verdict: -verdict.seconds)[:NAMES_SHOWN]
    print("Slowest:", ", ".join(f"{each.case.name} {each.seconds:.1f} s" for each in slowest))
    if failed := [verdict.case.name for verdict in done if verdict.problems]:
        names = "; ".join(failed[:NAMES_SHOWN]) + "; ..." * (len(failed) > NAMES_SHOWN)
        return Outcome(FAILED, f"{len(failed)} of {len(done)} programs: {names}")
    results = sum(len(verdict.case.fields) for verdict in done)
    return Outcome(PASSED, f"{results} results of {len(done)} programs equal the CPU's")


def sweep_part(setting: Setting) -> Outcome:
    options, sweep = setting.options, setting.sweep(setting.options.size)
    cases = [case for case in all_cases(sweep.size) if is_chosen(case.name, options.case)]
    return report(sweep.check_all(cases, options.at_once))


def sanitizer_part(setting: Setting) -> Outcome:
    if not (sanitizer := find_sanitizer()):
        return Outcome(SKIPPED, "compute-sanitizer is not installed")
    return report(sanitize_all(setting.sweep(SMALL.name), sanitizer, setting.options.at_once))


def kernels_part(setting: Setting) -> Outcome:
    mebibytes = [] if setting.options.size == FULL.name else ["1"]
    outcome = run_program(setting, "gpu-bandwidth", *mebibytes)
    product = re.search(r"order (\d+): (\S+) GFLOP/s", outcome.detail)
    if not product or "PyTorch" not in chosen_peers(setting.options):
        return outcome
    script, device = Path(__file__).with_name("cublas.py"), torch_device(setting.options)
    ending = run_process([sys.executable, str(script), device, product[1]], CUBLAS_SECONDS)
    if ending.status != 0:
        return Outcome(FAILED, f"{script.name}: {ending}")
    share = float(product[2]) / float(ending.stdout)
    return Outcome(PASSED, f"{outcome.detail}, {share:.0%} of PyTorch's on {device}")


def chosen_peers(options: argparse.Namespace) -> list[str]:
    return [x for x in MODULES if MODULES[x] not in options.without and is_installed(x)]


def torch_device(options: argparse.Namespace) -> str:
    on_cpu = options.rehearse or options.device == "cpu"
    return "cpu" if on_cpu else options.device.replace("gpu", "cuda")


def processes_part(setting: Setting) -> Outcome:
    options = setting.options
    peers = chosen_peers(options)
    if not (jobs := [job for job in JOBS if is_chosen(job.name, options.job)]):
        return Outcome(FAILED, "no job has such a name")
    race = Race(
        setting.binary,
        (options.device, torch_device(options)),
        peers,
        setting.folder,
        setting.seconds,
    )
    race.write_inputs(jobs, FULL_EXTENTS if options.size == FULL.name else SMALL_EXTENTS)
    race.print_table(jobs, options.rounds, options.patience)
    for problem in race.problems:
        print(f"{FAILED}: {problem}")
    notes = [f"{len(race.problems)} failed or gave other results" if race.problems else "all agree"]
    if race.ratios:
        met = sum(ratio >= GOAL for ratio in race.ratios)
        notes.append(f"{met} of {len(jobs)} jobs are {GOAL} times as fast as {' and '.join(peers)}")
    notes += [f"{peer} {SKIPPED}" for peer in MODULES if peer not in peers]
    return Outcome(FAILED if race.problems else PASSED, "; ".join(notes))


# With the most seconds that each may take. With CUBLAS_SECONDS they come to less than ten minutes.
PARTS: dict[str, tuple[Callable[[Setting], Outcome], float]] = {
    "probe": (lambda setting: run_program(setting, "gpu-probe"), 15),
    "sweep": (sweep_part, 150),
    "sanitizer": (sanitizer_part, 100),
    "kernels": (kernels_part, 50),
    "processes": (processes_part, 255),
}


def is_chosen(name: str, patterns: list[str]) -> bool:
    return not patterns or any(pattern in name for pattern in patterns)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "gpu-check", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add, cpus = parser.add_argument, len(os.sched_getaffinity(0))
    add("parts", nargs="*", metavar="PART", help="the default is all of them")
    add("--build", type=Path, default=ROOT / "build", help="the folder that holds the programs")
    add("--device", default="gpu", help="gpu:N, or cpu in a rehearsal")
    add("--rehearse", action="store_true", help="allow the driver double or the CPU")
    add("--size", choices=SIZES, help="the default is full, and small in a rehearsal")
    add("--at-once", type=int, default=min(cpus, 8), help="processes in the sweep and sanitizer")
    add("--case", action="append", default=[], help="only sweep cases whose name holds this")
    add("--job", action="append", default=[], help="only timed jobs whose name holds this")
    add("--without", action="append", default=[], choices=MODULES.values(), help="skip a peer")
    add("--rounds", type=int, default=3, help="timed runs of each process")
    add(
        "--patience", type=float, default=2.5, help="seconds after which a process has no more runs"
    )
    add("--limit", type=float, help="seconds for each part, in place of its own limit")
    add("--data", type=Path, help="keep the inputs in this folder")
    options = parser.parse_intermixed_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}")
    if min(options.rounds, options.at_once) < 1:
        parser.error("--rounds and --at-once must be at least 1")
    if options.patience < 0:
        parser.error("--patience cannot be negative")
    options.build = options.build.resolve()
    options.size = options.size or (SMALL if options.rehearse else FULL).name
    return options


def describe_device(binary: Path, device: str) -> tuple[str, bool]:
    """Also tells whether it is a real GPU."""
    if device == "cpu":
        return "the CPU", False
    listing = run_process([str(binary), "devices", "--json"], DEVICES_SECONDS)
    wanted = "gpu:0" if device == "gpu" else device
    for card in map(json.loads, listing.stdout.splitlines()):
        if card["device"] == wanted:
            text = (
                f"{card['name']}, capability {card['capability']}, {card['multiprocessors']} "
                f"multiprocessors, {card['memory_bytes'] / 2**30:.0f} GiB, driver {card['driver']}"
            )
            return text, "double" not in card["name"].lower()
    reason = run_process([str(binary), "--device", device, "[1] + [1]"], DEVICES_SECONDS).stderr
    refuse(f"`tensq devices` lists no {wanted}\n{reason}".strip())


def run_part(name: str, options: argparse.Namespace, binary: Path, folder: Path) -> Outcome:
    part, seconds = PARTS[name]
    print(f"\n== {name}")
    start = time.monotonic()
    try:
        outcome = part(Setting(options, binary, folder, options.limit or seconds))
    except Exception as error:  # whatever stops one part, the later ones still run
        traceback.print_exc(file=sys.stdout)
        outcome = Outcome(FAILED, repr(error))
    return Outcome(outcome.word, f"{time.monotonic() - start:4.0f} s  {outcome.detail}")


def main() -> int:
    options = read_options()
    try:
        binary = built(options.build, "tensq")
    except (OSError, subprocess.CalledProcessError) as error:
        refuse(f"cannot build tensq: {error}")
    device, is_real = describe_device(binary, options.device)
    if not is_real and not options.rehearse:
        refuse(f"{device} is not a GPU; to try the checks on it all the same, add --rehearse")
    heading = f"On {device}; {len(os.sched_getaffinity(0))} CPUs"
    heading += "" if is_real else f"\n{REHEARSAL}"
    print(heading)
    with tempfile.TemporaryDirectory(prefix="gpu-check-") as scratch:
        folder = (options.data or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        outcomes = {x: run_part(x, options, binary, folder) for x in options.parts or PARTS}
    print(f"\n== summary\n{heading}")
    for name, outcome in outcomes.items():
        print(f"{name:10} {outcome.word:8} {outcome.detail}")
    return int(any(outcome.word == FAILED for outcome in outcomes.values()))


if __name__ == "__main__":
    sys.exit(main())
