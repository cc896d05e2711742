"""The sweep of scripts/gpu-check at its small size, through the driver double."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from cli.shell import SANITIZED

from .builds import BINARY, double_environment

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT / "scripts" / "gpu"))

from sweep import Sweep, all_cases  # noqa: E402
from sweep_case import SMALL, STORAGE, bits_of  # noqa: E402
from sweep_lists import every_core, sanitized_list_case  # noqa: E402
from sweep_order import every_order  # noqa: E402
from sweep_values import value_cases  # noqa: E402

HANG_SECONDS = 1800
CASES = [*all_cases(SMALL), sanitized_list_case()]
SANITIZED_SHARE = 7  # the sanitizers slow the double, so one in this many fields is run

TABLES = """
#include "scalar/cast.h"
#include "scalar/ops.h"
#include "scalar/reducers.h"
#define KERNEL(FORM, OP, name, T) ROW name T;
#define CAST(TO, FROM) ROW cast TO FROM;
#define REDUCTION(REDUCER, name, T, ...) ROW reduce name T;
EACH_KERNEL(KERNEL) EACH_CAST(CAST) EACH_REDUCTION(REDUCTION)
"""

LIST_TABLES = """
#include "scalar/scan.h"
#define REDUCTION(REDUCER, name, T, ...) ROW reduce name T;
#define SCAN(REDUCER, name, T, ...) ROW scan name T;
EACH_REDUCTION(REDUCTION) EACH_SCAN(SCAN)
"""
ORDER_TABLES = """
#include "scalar/order.h"
#define SORTED(_, T) ROW sort T; ROW argsort T; ROW top T; ROW select T; ROW search T;
EACH_SORTED(SORTED, _)
"""
STORAGE_NAMES = {re.sub(r"float._|fnu$|(?<=m1)fn", "", name): name for name in STORAGE}
MOVES = ("gather", "filter", "repeat")  # these know only the size of an element


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_double_gives_the_bytes_and_warnings_of_the_cpu(case, tmp_path, monkeypatch):
    for name, value in double_environment(order="shuffled").items():
        monkeypatch.setenv(name, value)
    if SANITIZED and not case.messages:
        case = replace(case, fields=case.fields[::SANITIZED_SHARE])
    (verdict,) = Sweep(BINARY, "gpu", SMALL, tmp_path, HANG_SECONDS).check_all([case], 1)
    assert not verdict.problems, "\n".join(verdict.problems)


@pytest.mark.parametrize(
    ("name", "kernels"),
    [
        ("direct folds", {"tensq_fold", "tensq_fold_large"}),
        ("direct softmax", {"tensq_softmax"}),
        ("direct chains", {"tensq_chain"}),
        ("broad products", {"tensq_multiply_broadly"}),
    ],
)
def test_the_direct_cases_reach_their_kernels(name, kernels, tmp_path, monkeypatch):
    for variable, value in double_environment(log=tmp_path / "log").items():
        monkeypatch.setenv(variable, value)
    sweep = Sweep(BINARY, "gpu", SMALL, tmp_path, HANG_SECONDS)
    (case,) = (replace(case, fields=case.fields[:9]) for case in CASES if case.name == name)
    sweep.write_inputs([case])
    assert sweep.ending(case, sweep.command("gpu")).status == 0
    assert kernels <= set(json.loads((tmp_path / "log").read_text())["kernels"].split())


def rows_of_tables(tables):
    command = [*os.environ.get("CC", "cc").split(), "-E", "-P", f"-I{ROOT / 'src'}", "-xc", "-"]
    text = subprocess.run(command, input=tables, capture_output=True, text=True, check=True).stdout
    text = re.sub(r"\be\dm\d\w*", lambda found: STORAGE_NAMES[found[0]], text.replace("b8", "bool"))
    rows = {tuple(row.split()) for row in re.findall(r"\bROW (.*?);", text)}
    return {row for row in rows if row[0] != "cast" or row[1] != row[2]}


def rows_of_plan(plan):
    """The instructions in the output of --explain whose first operand is not a constant."""
    dtypes, rows = {}, set()
    for cell, dtype, rest in re.findall(r"^  (v\d+) +(\w+) += (.*)$", plan, re.MULTILINE):
        dtypes[cell] = dtype
        if found := re.match(r"((?:reduce )?\w+) (v\d+)", rest):
            name = ("cast", dtype) if found[1] == "cast" else found[1].split()
            rows.add((*name, dtypes[found[2]]))
    return rows


def test_every_operation_cast_and_reduction_meets_the_edge_values(tmp_path):
    sweep, cases = Sweep(BINARY, "cpu", SMALL, tmp_path, HANG_SECONDS), value_cases()
    sweep.write_inputs(cases)
    reached = set().union(*(rows_of_plan(sweep.explain(case)) for case in cases))
    wanted = rows_of_tables(TABLES)
    assert {("tanh", "c64"), ("cast", "bf16", "u64"), ("reduce", "argmin", "f32")} <= wanted
    assert sorted(wanted - reached) == []


def cores_of_plan(plan):
    """Those in the output of --explain that have values to work on."""
    found = re.findall(r"^  ([a-z_ ]+) [1-9]\d* (\w+) of ", plan, re.MULTILINE)
    return {(*name.split(), bits_of(dtype) if name in MOVES else dtype) for name, dtype in found}


@pytest.mark.parametrize("structure", ["short", "borders"])
def test_every_core_meets_short_and_long_lists(structure, tmp_path):
    sweep = Sweep(BINARY, "cpu", SMALL, tmp_path, HANG_SECONDS)
    (case,) = (case for case in CASES if case.fields == every_core(structure))
    sweep.write_inputs([case])
    wanted = rows_of_tables(LIST_TABLES)
    assert {("reduce", "max", "bool"), ("scan", "prod", "c128")} <= wanted
    wanted.remove(("reduce", "nan_deviation", "f64"))  # nanvar refuses ragged tensors
    wanted |= {(name, bits) for name in MOVES for bits in (8, 16, 32, 64, 128)}
    assert sorted(wanted - cores_of_plan(sweep.explain(case))) == []


def test_every_dtype_meets_each_use_of_its_keys(tmp_path):
    sweep = Sweep(BINARY, "cpu", SMALL, tmp_path, HANG_SECONDS)
    (case,) = (case for case in CASES if case.fields == every_order(SMALL))
    sweep.write_inputs([case])
    wanted = rows_of_tables(ORDER_TABLES)
    assert {("top", "bf16"), ("search", "bool")} <= wanted
    assert sorted(wanted - cores_of_plan(sweep.explain(case))) == []
