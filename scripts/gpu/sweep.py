"""Runs cases on a device and on the CPU, and demands the same bytes, messages and exit status."""

import contextlib
import filecmp
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from child import Ending, run_process
from sweep_case import Case, Size
from sweep_data import INPUT_NAME, make_input
from sweep_direct import direct_cases
from sweep_lists import list_cases
from sweep_numerics import numeric_cases
from sweep_order import order_cases
from sweep_products import product_cases
from sweep_report import describe_arrays, describe_bytes, shortened, stage_that_stores
from sweep_selection import selection_cases
from sweep_shapes import shape_cases
from sweep_stages import stage_cases
from sweep_values import silent_case, value_cases, warning_cases

FIELDS_DESCRIBED = 3  # in each case; of the other wrong ones, FIELDS_NAMED are only named
FIELDS_NAMED = 25
CASES_NARROWED = 4  # each costs about ten more processes


@dataclass(frozen=True)
class Verdict:
    case: Case
    seconds: float  # on the device under test
    problems: list[str]


def all_cases(size: Size) -> list[Case]:
    """The slowest come first."""
    large = [*shape_cases(size), *list_cases(size), *selection_cases(size), *order_cases(size)]
    large += [*stage_cases(size), *numeric_cases(size), *direct_cases(size)]
    return [*large, *product_cases(size), *value_cases(), silent_case(), *warning_cases(size)]


def program_of(case: Case) -> str:
    record = ",\n".join(f"r{number}: {field}" for number, field in enumerate(case.fields))
    return f"{case.bindings}\n" + (case.fields[0] if case.to_stdout == "npy" else f"{{{record}}}")


def inputs_of(case: Case) -> list[str]:
    return sorted(set(INPUT_NAME.findall(program_of(case))))


class Sweep:
    """Keeps its inputs, and the results of the cases in progress, in `folder`."""

    def __init__(self, binary: Path, device: str, size: Size, folder: Path, seconds: float) -> None:
        self.binary, self.device, self.size = binary.resolve(), device, size
        self.data = folder.resolve() / size.name
        self.data.mkdir(parents=True, exist_ok=True)
        self.deadline = time.monotonic() + seconds
        self.narrowings = iter(range(CASES_NARROWED))

    def write_input(self, name: str) -> None:
        np.save(self.data / f"{name}.npy", make_input(name, self.size))

    def write_inputs(self, cases: Sequence[Case]) -> None:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(self.write_input, {name for case in cases for name in inputs_of(case)}))

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.data))
        try:
            yield folder
        finally:
            shutil.rmtree(folder)

    def run(self, case: Case, folder: Path, command: Sequence[str]) -> Ending:
        """Leaves the results in folder/out."""
        (folder / "out").mkdir()
        (folder / "program").write_text(program_of(case))
        inputs = [f"{x}=-" if x == case.piped else f"{x}=../{x}.npy" for x in inputs_of(case)]
        output = ["--to", case.to_stdout] if case.to_stdout else ["-o", "out/{}.npy"]
        return run_process(
            [*command, "-f", "program", *inputs, *output, "--warnings", "warn"],
            self.deadline - time.monotonic(),
            folder,
            (self.data / f"{case.piped}.npy").read_bytes() if case.piped else b"",
            {"TENSQ_TEST_PLAN": case.plan},
        )

    def command(self, device: str) -> list[str]:
        return [str(self.binary), "--device", device]

    def ending(self, case: Case, command: Sequence[str]) -> Ending:
        with self.scratch() as folder:
            return self.run(case, folder, command)

    def explain(self, case: Case) -> str:
        return self.ending(case, [*self.command(self.device), "--explain"]).stdout.decode()

    def narrowed(self, case: Case) -> Case:
        """Halves the fields for as long as one half still ends differently on the device."""
        while len(case.fields) > 1 and time.monotonic() < self.deadline:
            middle = len(case.fields) // 2
            for fields in (case.fields[:middle], case.fields[middle:]):
                half = replace(case, fields=fields)
                got, wanted = (self.ending(half, self.command(d)) for d in (self.device, "cpu"))
                if not got.agrees_with(wanted):
                    case = half
                    break
            else:
                break
        return case

    def describe_ending(self, case: Case, got: Ending, wanted: Ending) -> list[str]:
        lines = [f"got {got}", f"wanted {wanted}"]
        if len(case.fields) > FIELDS_DESCRIBED and next(self.narrowings, None) is not None:
            case = self.narrowed(case)
        if len(case.fields) <= FIELDS_DESCRIBED:
            lines += [f"from {shortened(field)}" for field in case.fields]
        return lines

    def describe_files(self, case: Case, got: Path, wanted: Path) -> list[str]:
        fields = {f"r{number}.npy": field for number, field in enumerate(case.fields)}
        _, different, missing = filecmp.cmpfiles(got, wanted, fields, shallow=False)
        wrong = different + missing
        if not wrong:
            return []
        lines, plan = [f"{len(wrong)} of {len(fields)} results differ"], self.explain(case)
        for name in wrong[:FIELDS_DESCRIBED]:
            details = describe_arrays(fields[name], got / name, wanted / name, self.data)
            details += stage_that_stores(name, plan)
            lines += [shortened(fields[name]), *(f"    {line}" for line in details)]
        return lines + [shortened(fields[name]) for name in wrong[FIELDS_DESCRIBED:][:FIELDS_NAMED]]

    def check(self, case: Case, wrapper: Sequence[str] = ()) -> Verdict:
        """`wrapper` is a command that runs tensq on the device under test."""
        if time.monotonic() > self.deadline:
            return Verdict(case, 0, ["not run: no time was left"])
        with self.scratch() as here, self.scratch() as there:
            wanted = self.run(case, there, self.command("cpu"))
            said = [line for line in wanted.stderr.splitlines() if not line.startswith("hint:")]
            expected = len(said) == len(case.messages) and all(
                map(str.startswith, said, case.messages)
            )
            if not expected or wanted.status != (2 if "error:" in wanted.stderr else 0):
                return Verdict(case, 0, [f"the CPU should say {case.messages}, but gave {wanted}"])
            start = time.perf_counter()
            got = self.run(case, here, [*wrapper, *self.command(self.device)])
            seconds = time.perf_counter() - start
            problems = [] if got.agrees_with(wanted) else self.describe_ending(case, got, wanted)
            if wanted.status != 0:
                problems += [f"{path.name} was left behind" for path in (here / "out").iterdir()]
            elif got.stdout != wanted.stdout:
                problems += describe_bytes(got.stdout, wanted.stdout)
            elif not case.to_stdout and got.status == 0:
                problems += self.describe_files(case, here / "out", there / "out")
        return Verdict(case, seconds, problems)

    def check_all(self, cases: Sequence[Case], at_once: int) -> Iterator[Verdict]:
        self.write_inputs(cases)
        with ThreadPoolExecutor(at_once) as pool:
            yield from pool.map(self.check, cases)
