"""Runs compute-sanitizer on small programs that reach each way to load, store, fold and merge."""

import os
import re
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product

from sweep import Sweep, Verdict
from sweep_case import SMALL, ZERO_DIVISOR, Case
from sweep_direct import sanitized_direct_case
from sweep_lists import sanitized_list_case
from sweep_products import sanitized_product_case
from sweep_shapes import Cutter, large_programs, sampler, shared_stages, some, tiny_tasks

TOOLS = ("racecheck", "initcheck", "synccheck", "memcheck")
FOUND_ERRORS = 99  # an exit status that tensq never has
LOG_LINES_SHOWN = 24
CLEAN = re.compile(r"ERROR SUMMARY: 0 errors|RACECHECK SUMMARY: 0 hazards")


def find_sanitizer() -> str | None:
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    return shutil.which("compute-sanitizer") or shutil.which(f"{toolkit}/bin/compute-sanitizer")


def sanitizer_cases() -> list[Case]:
    cut, fields = Cutter(SMALL), sampler(SMALL, share=8)
    shared = shared_stages(cut, [((20001,), None), ((131, 33), 1), ((4097, 3), 0)])
    large = large_programs(cut)
    # What a sample may miss: rarer folds, a warning, and packs stored to part of each row.
    names, dtypes = ("min", "max", "argmin", "argmax"), ("bool", "i32", "i64", "u64", "f32")
    rare = [f"{name}({t}_plain[:2051])" for name, t in product(names, dtypes)]
    rare += ["prod(u64_unit[:2051])", "100 // (u8_plain[:2051] & 3)"]
    rare += [f"softmax({cut('f32_plain', 40, 256)}, axis=0)"]
    return [
        *(Case(f"shapes {i}", fields[i::2]) for i in range(2)),
        replace(large, fields=large.fields[:3] + large.fields[-2:-1]),
        Case("shared stages", shared + rare, (ZERO_DIVISOR,)),
        Case("tiny tasks", some(tiny_tasks(cut), 6), plan="tiny"),
        sanitized_list_case(),
        sanitized_product_case(cut),
        sanitized_direct_case(cut),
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
