"""Runs the plain-text cases of the *.t files beside this one.

A case is a paragraph, run by `bash -e -o pipefail` in an empty folder, with $FILES naming
tests/files. Its lines are:

    $ COMMAND           run in order
    TEXT                the exact standard output of all the commands
    ~ TEXT              instead: text that standard output must hold
    ? STATUS WORD...    the exit status, and words, quoted as for a shell, that standard error
                        must hold. Without this line the status is 0 and standard error is empty
    # TEXT              a comment
"""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

import pytest

STATUS_ERROR = 2


@dataclass
class Case:
    name: str
    script: str = ""
    stdout: str = ""
    fragments: list[str] = field(default_factory=list)
    status: int = 0
    complaints: list[str] | None = None

    def add(self, line: str):
        mark, rest = line[:2], line[2:]
        if mark == "$ ":
            self.script += rest + "\n"
        elif mark == "~ ":
            self.fragments.append(rest)
        elif mark == "? ":
            status, *self.complaints = shlex.split(rest)
            self.status = int(status)
        else:
            self.stdout += line + "\n"


def read_cases(path: Path) -> list[Case]:
    cases, case = [], None
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line:
            case = None
        elif not line.startswith("# "):
            if case is None:
                assert line.startswith("$ "), f"{path}:{number}: a case begins with a command"
                cases.append(case := Case(f"{path.name}:{number}"))
            case.add(line)
    assert cases, f"{path} has no cases"
    return cases


CASES = [case for path in sorted(Path(__file__).parent.glob("*.t")) for case in read_cases(path)]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(shell, case):
    outcome = shell.run(case.script)
    assert outcome.status == case.status, outcome
    if case.fragments:
        assert not case.stdout, "a case has either exact output or fragments"
        assert [text for text in case.fragments if text not in outcome.stdout] == [], outcome
    else:
        assert outcome.stdout == case.stdout
    if case.complaints is None:
        assert outcome.stderr == ""
    else:
        assert [word for word in case.complaints if word not in outcome.stderr] == [], outcome
    if case.status == STATUS_ERROR and "2>&1" not in case.script:
        assert "tensq: error: " in outcome.stderr
    assert "Sanitizer" not in outcome.stderr and "runtime error" not in outcome.stderr
    assert "gpu double: " not in outcome.stderr
    assert list(shell.folder.rglob(".tensq-*")) == []
