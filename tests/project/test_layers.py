"""scripts/layers.py passes the tree, and catches includes that the table does not allow."""

import subprocess
import sys

import pytest
from cli.shell import ROOT

PAGE = "docs/architecture.md"
HEADERS = ("src/base/error.h", "src/io/input.h", "src/io/number/decimal.h", "cuda/map.cuh")


def check(root):
    command = [sys.executable, ROOT / "scripts" / "layers.py", root]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stderr


def plant(root, files):
    """A small tree with the real table."""
    page = (ROOT / PAGE).read_text(encoding="utf-8")
    for name, text in ({PAGE: page} | dict.fromkeys(HEADERS, "") | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def test_the_tree_follows_the_table():
    assert check(ROOT) == (0, "")


@pytest.mark.parametrize(
    ("file", "line", "header"),
    [
        ("src/base/a.c", '#include "io/input.h"', "src/io/input.h"),
        ("src/base/a.h", "#  include <io/input.h>", "src/io/input.h"),
        ("src/cpu/kernels/a.cc", '#include "../../io/input.h"', "src/io/input.h"),
        ("src/gpu/a.c", '#include "../../cuda/map.cuh"', "cuda/map.cuh"),
        ("src/compare/a.c", '#include "io/input.h"', "src/io/input.h"),
        ("cuda/a.cuh", '#include "base/error.h"', "src/base/error.h"),
    ],
)
def test_a_forbidden_include_is_named(tmp_path, file, line, header):
    status, message = check(plant(tmp_path, {file: f"#include <stdio.h>\n{line}\n"}))
    assert status == 1
    assert message.startswith(f"{file}:2: ") and message.endswith(f" include {header}\n")


def test_a_row_may_allow_part_of_a_folder(tmp_path):
    assert check(plant(tmp_path, {"src/compare/a.c": '#include "io/number/decimal.h"'})) == (0, "")


def test_a_new_folder_needs_a_row(tmp_path):
    message = f"src/util/a.c: its folder has no row in {PAGE}\n"
    assert check(plant(tmp_path, {"src/util/a.c": ""})) == (1, message)


def test_the_table_cannot_allow_a_cycle(tmp_path):
    page = "| `src/base` | One | io |\n| `src/io` | Another | base |\n"
    status, message = check(plant(tmp_path, {PAGE: page}))
    assert status == 1 and "src/base names src/io, which has no row above it" in message


def test_a_tag_is_defined_once(tmp_path):
    files = {"src/base/a.c": "struct walk {\n", "src/io/b.h": "static const struct walk {\n"}
    message = "src/io/b.h: the tag walk is defined in src/base/a.c too\n"
    assert check(plant(tmp_path, files)) == (1, message)
