"""Times whole processes, interleaved: tensq on the GPU and the CPU, PyTorch and CuPy.

Wrong results fail. Times never do.
"""

import filecmp
import importlib.util
import shutil
import statistics
import sys
import time
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from child import run_process
from jobs import INPUTS, MODULES, SCRIPTS, Job

GOAL = 3  # the faster peer's time over ours
JOBS_WARMED_AT_ONCE = 3
STRAYS = 1e-5  # the share of a peer's elements that may miss the tolerance; see the remainder job
TESTED = "tensq gpu"
OURS = (TESTED, "tensq cpu", "tensq auto")


@dataclass
class Contender:
    name: str
    command: list[str]
    folder: Path
    seconds: list[float] = field(default_factory=list)
    problem: str = ""

    def cell(self, rounds: int) -> str:
        if self.problem:
            return "failed"
        count = f" ({len(self.seconds)})" * (len(self.seconds) < rounds)
        return f"{1e3 * statistics.median(self.seconds):.0f}{count}"


def is_installed(peer: str) -> bool:
    return importlib.util.find_spec(MODULES[peer]) is not None


def peer_difference(ours: Path, theirs: Path, tolerance: float) -> str:
    wanted, got = np.load(ours, mmap_mode="r"), np.load(theirs, mmap_mode="r")
    if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
        return f"gives {got.dtype} {got.shape}, and tensq {wanted.dtype} {wanted.shape}"
    bound = tolerance * np.abs(wanted).max()
    strays = got.size - np.count_nonzero(np.abs(got - wanted) <= bound)
    if strays > STRAYS * got.size:
        return f"is over {bound:.3g} from tensq in {strays} of {got.size} elements"
    return ""


def print_row(cells: Sequence[str]) -> None:
    print("| " + " | ".join(cells) + " |")


class Race:
    def __init__(
        self,
        binary: Path,
        devices: tuple[str, str],
        peers: Sequence[str],
        folder: Path,
        seconds: float,
    ) -> None:
        """The devices are ours and PyTorch's."""
        self.binary, (self.device, self.torch_device), self.peers = binary, devices, peers
        self.data = folder / "processes"
        self.data.mkdir(exist_ok=True)
        self.deadline = time.monotonic() + seconds
        self.problems: list[str] = []
        self.ratios: list[float] = []

    def write_inputs(self, jobs: Sequence[Job], extents: dict[str, int]) -> None:
        def write(name: str) -> None:
            rng = np.random.default_rng(zlib.crc32(name.encode()))
            np.save(self.data / name, eval(INPUTS[name], {"np": np, "rng": rng, **extents}))

        with ThreadPoolExecutor() as pool:
            list(pool.map(write, {name for job in jobs for name in job.inputs.split()}))

    def contenders(self, job: Job) -> list[Contender]:
        names = job.inputs.split()
        ours = [str(self.binary), job.program, *(f"{x}=../{x}.npy" for x in names), "-o", "out.npy"]
        devices = zip(OURS, (self.device, "cpu", "auto"), strict=True)
        commands = {name: [*ours, "--device", device] for name, device in devices}
        number = self.device.partition(":")[2] or "0"
        for peer in (x for x in self.peers if x in job.work):
            script = SCRIPTS[peer].format(
                device=self.torch_device,
                number=number,
                loads="\n".join(f"{x} = load('../{x}.npy')" for x in names),
                work=job.work[peer],
            )
            commands[peer] = [sys.executable, "-c", script]
        return [Contender(x, commands[x], self.data / f"{job.name}, {x}") for x in commands]

    def run(self, contender: Contender) -> float:
        contender.folder.mkdir(exist_ok=True)
        start = time.perf_counter()
        ending = run_process(contender.command, self.deadline - time.monotonic(), contender.folder)
        seconds = time.perf_counter() - start
        if ending.status != 0:
            contender.problem = f"ended with {ending}"
        return seconds

    def warm_and_compare(self, job: Job) -> list[Contender]:
        """One untimed run each, all at once, fills the page cache and the peers' kernel caches."""
        contenders = self.contenders(job)
        with ThreadPoolExecutor(len(contenders)) as pool:
            list(pool.map(self.run, contenders))
        reference = contenders[OURS.index("tensq cpu")]
        for each in contenders:
            if each.problem or reference.problem or each is reference:
                continue
            wanted, got = reference.folder / "out.npy", each.folder / "out.npy"
            if each.name not in OURS:
                each.problem = peer_difference(wanted, got, job.tolerance)
            elif not filecmp.cmp(wanted, got, shallow=False):
                each.problem = "gives other bytes than the CPU"
        for each in contenders:
            shutil.rmtree(each.folder)
        return contenders

    def measure(
        self, job: Job, contenders: list[Contender], rounds: int, patience: float
    ) -> list[str]:
        for _ in range(rounds):
            for each in contenders:
                if not each.problem and sum(each.seconds) <= patience:
                    each.seconds.append(self.run(each))
                    shutil.rmtree(each.folder)
        self.problems += [f"{job.name}: {x.name} {x.problem}" for x in contenders if x.problem]
        medians = {x.name: statistics.median(x.seconds) for x in contenders if not x.problem}
        times = {each.name: each.cell(rounds) for each in contenders}
        cells = [times.get(name, "") for name in (*OURS, *self.peers)]
        ratios = {name: medians[name] / medians[TESTED] for name in medians if TESTED in medians}
        rivals = [peer for peer in self.peers if peer in job.work]
        if rivals and all(peer in ratios for peer in rivals):
            self.ratios.append(min(ratios[peer] for peer in rivals))
        others = ("tensq cpu", *self.peers)
        return [job.name, *cells, *(f"{ratios[x]:.2f}" if x in ratios else "" for x in others)]

    def print_table(self, jobs: Sequence[Job], rounds: int, patience: float) -> None:
        """A process is not run again once its runs have taken `patience` seconds."""
        with ThreadPoolExecutor(JOBS_WARMED_AT_ONCE) as pool:
            warmed = list(pool.map(self.warm_and_compare, jobs))
        print(f"Milliseconds: the median of {rounds} runs, or of the number in brackets.")
        print(f"A ratio is that time over {TESTED}'s. The goal is {GOAL} against each peer.")
        header = ["Job", *OURS, *self.peers, *(f"{x} ratio" for x in ("CPU", *self.peers))]
        print_row(header)
        print_row(["---", *["---:"] * (len(header) - 1)])
        for job, contenders in zip(jobs, warmed, strict=True):
            print_row(self.measure(job, contenders, rounds, patience))
