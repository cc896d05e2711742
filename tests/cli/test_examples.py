"""Runs every example in the help, the manual page, README.md and docs/.

In Markdown an example is a fenced `console` block.
"""

import re
import subprocess
import sys

import pytest

from .examples import blocks, check_examples, fenced
from .shell import BINARY, ROOT

MANUAL = ROOT / "man" / "tensq.1"
# The examples of this one need a binary of their own, which tests/project builds.
EXTENDING = ROOT / "docs" / "adding-a-function.md"
PAGES = sorted({ROOT / "README.md", *ROOT.glob("docs/*.md")} - {EXTENDING})
ROFF_ESCAPES = {"e": "\\", "-": "-", "&": "", "(aq": "'", "(ga": "`", "(ha": "^", "(ti": "~"}


def test_every_function_has_an_example_that_holds(shell):
    text = shell.output("tensq help functions")
    examples = re.findall(r"^    (\$ .*\n)    (.*\n)", text, re.MULTILINE)
    assert len(examples) == len(re.findall(r"^[\w.]+\(", text, re.MULTILINE))
    check_examples(shell, ["".join(example) for example in examples])


def page_case(page):
    shows_a_plan = any("--explain" in example for example in fenced(page, "console"))
    marks = [pytest.mark.cpu_only("a plan names its device")] if shows_a_plan else []
    return pytest.param(page, id=page.name, marks=marks)


@pytest.mark.parametrize("page", [page_case(page) for page in PAGES if fenced(page, "console")])
def test_the_examples_of_a_page_hold(shell, page):
    check_examples(shell, fenced(page, "console"))


def test_the_examples_of_the_manual_hold(shell):
    check_examples(
        shell,
        [
            re.sub(r"\\(\(..|.)", lambda match: ROFF_ESCAPES[match[1]], block)
            for block in blocks(MANUAL.read_text(encoding="utf-8"), r"\.EX", r"\.EE")
        ],
    )


def test_the_manual_is_current():
    command = [sys.executable, ROOT / "scripts" / "generate" / "manual.py", BINARY]
    made = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert MANUAL.read_text(encoding="utf-8") == made, "run `make man`"


def test_the_docs_list_every_option(shell):
    pages = [ROOT / "docs" / name for name in ("command-line.md", "golden.md")]
    page = "".join(path.read_text(encoding="utf-8") for path in pages)
    options = re.findall(r"^  (?:-\w, )?(--\S+)", shell.output("tensq help options"), re.MULTILINE)
    assert options
    assert [option for option in options if not re.search(rf"\| .*`{option}[ `]", page)] == []
