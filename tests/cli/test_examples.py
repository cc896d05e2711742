"""Runs every example in the help, the manual page, README.md and docs/.

In Markdown an example is a fenced `console` block. Its `$ ` lines are commands, and its other lines
are their exact output, standard error included. The examples of a file run in order, in one shell
and one folder.
"""

import re
import subprocess
import sys

import pytest

from .shell import BINARY, ROOT

MANUAL = ROOT / "man" / "tensq.1"
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
ROFF_ESCAPES = {"e": "\\", "-": "-", "&": "", "(aq": "'", "(ga": "`", "(ha": "^", "(ti": "~"}

# Ends a command's output with a NUL, and keeps its status for the next.
SEPARATOR = "\n{ kept=$?; printf '\\0'; (exit $kept); }\n"


def blocks(text, opening, closing):
    return re.findall(rf"^{opening}\n(.*?)^{closing}$", text, re.DOTALL | re.MULTILINE)


def markdown_examples(path):
    return blocks(path.read_text(encoding="utf-8"), "```console", "```")


def check_examples(shell, examples):
    steps = []
    for example in examples:
        before, *rest = re.split(r"^\$ (.*)\n", example, flags=re.MULTILINE)
        assert rest and not before, f"an example begins with a command: {example!r}"
        steps += zip(rest[::2], rest[1::2], strict=True)
    assert steps
    script = "set +e +o pipefail\n" + "".join(command + SEPARATOR for command, _ in steps)
    outputs = shell.run(script, stderr=subprocess.STDOUT).stdout.split("\0")
    for (command, expected), output in zip(steps, outputs[:-1], strict=True):
        assert output == expected, command


def test_every_function_has_an_example_that_holds(shell):
    text = shell.output("tensq help functions")
    examples = re.findall(r"^    (\$ .*\n)    (.*\n)", text, re.MULTILINE)
    assert len(examples) == len(re.findall(r"^\w+\(", text, re.MULTILINE))
    check_examples(shell, ["".join(example) for example in examples])


def page_case(page):
    shows_a_plan = any("--explain" in example for example in markdown_examples(page))
    marks = [pytest.mark.cpu_only("a plan names its device")] if shows_a_plan else []
    return pytest.param(page, id=page.name, marks=marks)


@pytest.mark.parametrize("page", [page_case(page) for page in PAGES if markdown_examples(page)])
def test_the_examples_of_a_page_hold(shell, page):
    check_examples(shell, markdown_examples(page))


def test_the_examples_of_the_manual_hold(shell):
    check_examples(
        shell,
        [
            re.sub(r"\\(\(..|.)", lambda match: ROFF_ESCAPES[match[1]], block)
            for block in blocks(MANUAL.read_text(encoding="utf-8"), r"\.EX", r"\.EE")
        ],
    )


def test_the_manual_is_current():
    command = [sys.executable, ROOT / "scripts" / "manual.py", BINARY]
    made = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert MANUAL.read_text(encoding="utf-8") == made, "run `make man`"


def test_the_docs_list_every_option(shell):
    pages = [ROOT / "docs" / name for name in ("command-line.md", "golden.md")]
    page = "".join(path.read_text(encoding="utf-8") for path in pages)
    options = re.findall(r"^  (?:-\w, )?(--\S+)", shell.output("tensq help options"), re.MULTILINE)
    assert options
    assert [option for option in options if not re.search(rf"\| .*`{option}[ `]", page)] == []
