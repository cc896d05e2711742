"""The tables of docs/from-numpy.md hold, in tensq and in NumPy."""

import json
import re
import shlex
import warnings

import numpy as np
import pytest
from cli.shell import ROOT

PAGE = (ROOT / "docs" / "from-numpy.md").read_text(encoding="utf-8")
NUMPY_VERSION = re.search(r"in NumPy (\d+\.\d+)", PAGE)[1]
MATRIX = "array([[1, 2], [3, 4]])"
ERROR = "An error"
SHORT_NAMES = {"i8": "int8", "i64": "int64", "u8": "uint8", "f32": "float32", "f64": "float64"}


def rows_under(*headings):
    heading = re.escape(f"| {' | '.join(headings)} |")
    tables = re.findall(rf"^{heading}\n.*\n((?:\|.*\n)+)", PAGE, re.MULTILINE)
    assert tables
    return [line[2:-2].split(" | ") for table in tables for line in table.splitlines()]


NUMPY_ROWS = rows_under("Departure", "Example", "tensq", "NumPy")
TORCH_ROWS = rows_under("Departure", "Example", "tensq", "PyTorch")


def in_tensq(shell, example):
    """The result, as a cell of the page."""
    outcome = shell.run("tensq " + shlex.quote(f"m = {MATRIX}; {example}"))
    return ERROR if outcome.status == 2 else f"`{outcome.stdout.strip()}`"


def plain(value):
    return value.name if isinstance(value, np.dtype) else value.tolist()


def in_numpy(example):
    names = vars(np) | {short: getattr(np, name) for short, name in SHORT_NAMES.items()}
    names |= {"np": np, "norm": np.linalg.norm, "m": eval(MATRIX, dict(vars(np)))}
    with warnings.catch_warnings(action="ignore"):
        try:
            value = eval(example, names)
        except (ValueError, OverflowError, ZeroDivisionError):
            return ERROR
    return f"`{json.dumps(value, separators=(',', ':'), default=plain)}`"


def test_what_tensq_gives(shell):
    claims = {example.strip("`"): ours for _, example, ours, _ in NUMPY_ROWS + TORCH_ROWS}
    assert {example: in_tensq(shell, example) for example in claims} == claims


@pytest.mark.skipif(not np.__version__.startswith(NUMPY_VERSION), reason="the page has another")
def test_what_numpy_gives():
    """A cell in words stands for a result that NumPy leaves open."""
    claims = {
        example.strip("`"): theirs
        for _, example, _, theirs in NUMPY_ROWS
        if theirs == ERROR or theirs.startswith("`")
    }
    assert {example: in_numpy(example) for example in claims} == claims


@pytest.mark.parametrize("column", ["PyTorch", "tensq"])
def test_only_the_second_spelling_is_accepted(shell, column):
    cells = [row[column == "tensq"] for row in rows_under("PyTorch", "tensq")]
    calls = re.findall("`(.*?)`", "".join(cells))
    refused = [call for call in calls if in_tensq(shell, call) == ERROR]
    assert refused == (calls if column == "PyTorch" else [])
