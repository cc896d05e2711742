"""The tables of options and functions, read back from the help of a tensq binary."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Option:
    """`short` and `value` are empty where it has none."""

    short: str
    long: str
    value: str
    summary: str

    @property
    def names(self) -> list[str]:
        return [name for name in (self.short, self.long) if name]


@dataclass(frozen=True)
class Function:
    name: str
    parameters: str
    summary: str
    session: list[str]


def ask(binary: Path, *arguments: str) -> str:
    return subprocess.run(
        [binary, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def read_options(binary: Path) -> list[Option]:
    options = []
    for entry in re.split(r"\n(?=  -)", ask(binary, "help", "options")):
        match = re.fullmatch(r"  (?:(-\w), )?(--\S+)(?: (\S+))?\s\s+(.+)", entry, re.DOTALL)
        if not match:
            raise ValueError(f"not an option: {entry!r}")
        short, long, value, summary = match.groups("")
        options.append(Option(short, long, value, " ".join(summary.split())))
    return options


def read_functions(binary: Path) -> dict[str, list[Function]]:
    """By the titles of their groups."""
    groups: dict[str, list[Function]] = {}
    for entry in ask(binary, "help", "functions").split("\n\n"):
        if entry.startswith("# "):
            group = groups[entry.removeprefix("# ")] = []
            continue
        match = re.fullmatch(r"([\w.]+)(\(.*?\))\n(.+?)\n    (\$ .+)", entry, re.DOTALL)
        if not match:
            raise ValueError(f"not a function: {entry!r}")
        name, parameters, summary, session = match.groups()
        lines = [line.strip() for line in session.splitlines()]
        group.append(Function(name, parameters, " ".join(summary.split()), lines))
    return groups


def function_names(binary: Path) -> list[str]:
    """With their other names, but for those of methods and prefixes."""
    return [
        name
        for group in read_functions(binary).values()
        for function in group
        for name in [function.name, *function.summary.partition(" Also: ")[2].split()]
        if "." not in name
    ]
