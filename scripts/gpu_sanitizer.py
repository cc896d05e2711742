"""Runs compute-sanitizer on small programs that reach each way to load, store, fold and merge."""

import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

from gpu_sweep import Sweep, Verdict
from gpu_sweep_case import SMALL, Case
from gpu_sweep_shapes import Cutter, large_programs, sampler, shared_stages, some, tiny_tasks

TOOLS = ("racecheck", "initcheck", "synccheck", "memcheck")
FOUND_ERRORS = 99  # an exit status that tensq never has
LOG_LINES_SHOWN = 24
CLEAN = re.compile(r"ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards")


def find_sanitizer() -> str | None:
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    return shutil.which("compute-sanitizer") or shutil.which(f"{toolkit}/bin/compute-sanitizer")


def sanitizer_cases() -> list[Case]:
    cut, fields = Cutter(SMALL), sampler(SMALL, share=8, most=50_000)
    shared = shared_stages(cut, [((20001,), None), ((131, 33), 1), ((4097, 3), 0)])
    large = large_programs(cut)
    return [
        *(Case(f"shapes {i}", fields[i::2]) for i in range(2)),
        replace(large, fields=large.fields[:3] + large.fields[-1:] + shared),
        Case("tiny tasks", some(tiny_tasks(cut), 3), plan="tiny"),
    ]


def sanitize(sweep: Sweep, sanitizer: str, tool: str, case: Case) -> Verdict:
    """Passes only if the log says so, which it does not when the tool never saw a CUDA call."""
    with sweep.scratch() as folder:
        log = folder / "log"
        options = ["--error-exitcode", str(FOUND_ERRORS), "--log-file", str(log)]
        options += ["--print-limit", "3", "--show-backtrace", "no"]
        verdict = sweep.check(case, [sanitizer, "--tool", tool, *options])
        text = log.read_text(errors="replace") if log.exists() else "no log was written"
    problems = verdict.problems
    if not CLEAN.search(text):
        lines = [line for line in text.splitlines() if line.strip("= ")] or ["the log is empty"]
        problems = [*lines[:-1][:LOG_LINES_SHOWN], lines[-1], *problems]
    return Verdict(replace(case, name=f"{tool}, {case.name}"), verdict.seconds, problems)


def sanitize_all(sweep: Sweep, sanitizer: str, at_once: int) -> Iterator[Verdict]:
    cases = sanitizer_cases()
    sweep.write_inputs(cases)
    with ThreadPoolExecutor(at_once) as pool:
        yield from pool.map(lambda pair: sanitize(sweep, sanitizer, *pair), product(TOOLS, cases))
