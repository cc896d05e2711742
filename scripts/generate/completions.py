#!/usr/bin/env python3
"""Rewrites the generated part of each file in completions/, from the help of a tensq binary."""

import argparse
import re
import subprocess
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

from help_text import Option, ask, function_names, read_options

FOLDER = Path(__file__).resolve().parents[2] / "completions"
GENERATED = re.compile(
    r"(?<=^# Made by `make man`:\n).*?(?=^# End of what is made\.$)", re.S | re.M
)
FILE_VALUES = ("PATH", "FILE", "GOLDEN")
DEVICES = ("cpu", "gpu", "auto")
WIDTH = 96


class Vocabulary:
    """Everything that can be completed."""

    def __init__(self, binary: Path):
        overview = ask(binary, "help")
        usage = re.findall(r"^ {7}tensq ([a-z|]+) ", overview, re.MULTILINE)
        self.commands = "|".join(usage).split("|")
        self.topics = re.findall(r"\| (\w+)", paragraph(overview, "tensq help \\["))
        self.functions = sorted({*function_names(binary), *paragraph(overview, "Dtypes:").split()})
        self.options = read_options(binary)
        named = {"FORMAT": paragraph(overview, "Formats:").split(), "DEVICE": DEVICES}
        self.choices = {
            option: [
                word
                for word in named.get(option.value, re.findall(r"[a-z]+", option.value))
                if is_accepted(binary, option, word)
            ]
            for option in self.options
        }

    def lists(self) -> dict[str, list[str]]:
        return {"commands": self.commands, "topics": self.topics, "functions": self.functions}


def paragraph(overview: str, opening: str) -> str:
    """What follows the opening on its line, with any lines that are indented beneath it."""
    return str(re.findall(rf"{opening}(.*(?:\n    .*)*)", overview)[0])


def is_accepted(binary: Path, option: Option, word: str) -> bool:
    command = [str(binary), option.long, word, "--version"]
    return subprocess.run(command, capture_output=True).returncode == 0


def gist(option: Option) -> str:
    """The first sentence of the summary."""
    return option.summary.split(". ")[0].removesuffix(".")


def wrapped(words: list[str], ending: str = "") -> str:
    lines = textwrap.wrap(" ".join(words), WIDTH - len(ending), break_on_hyphens=False)
    return f"{ending}\n".join(f"    {line}" for line in lines)


def arrays(lists: dict[str, list[str]], declare: str) -> list[str]:
    return [f"{declare}{name}=(\n{wrapped(words)}\n)" for name, words in lists.items()]


def bash(vocabulary: Vocabulary) -> list[str]:
    names = [name for option in vocabulary.options for name in option.names]
    lines = arrays(vocabulary.lists() | {"options": names}, "declare -ga _tensq_")
    lines.append("declare -gA _tensq_values=(")
    for option, choices in vocabulary.choices.items():
        values = "FILE" if option.value in FILE_VALUES else " ".join(choices)
        lines += [f"    [{name}]='{values}'" for name in option.names if option.value]
    return [*lines, ")"]


def zsh(vocabulary: Vocabulary) -> list[str]:
    lines = [*arrays(vocabulary.lists(), "local -a tensq_"), "local -a tensq_options=("]
    for option, choices in vocabulary.choices.items():
        words = f"({' '.join(choices)})" if choices else " "
        action = "_files" if option.value in FILE_VALUES else words
        value = ":{}:{}".format(option.value.replace(":", r"\:"), action) if option.value else ""
        summary = re.sub(r"[][]", r"\\\g<0>", gist(option)).replace("'", r"'\''")
        for name in option.names:
            joined = "=" if option.value and name == option.long else ""
            lines.append(f"    '*{name}{joined}[{summary}]{value}'")
    return [*lines, ")"]


def fish(vocabulary: Vocabulary) -> list[str]:
    valued = [name for option in vocabulary.options if option.value for name in option.names]
    short = [option.short for option in vocabulary.options if option.short]
    lines = [
        f"set -g __tensq_{name} \\\n" + wrapped(words, " \\")
        for name, words in (vocabulary.lists() | {"valued": valued, "short": short}).items()
    ]
    for option, choices in vocabulary.choices.items():
        line = f"complete -c tensq -l {option.long.removeprefix('--')}"
        # To fish, an option that is never bundled is an "old" one.
        line += f" -o {option.short.removeprefix('-')}" if option.short else ""
        line += " -r -F" if option.value in FILE_VALUES else " -x" if option.value else ""
        line += f" -a '{' '.join(choices)}'" if choices else ""
        lines.append("{} -d '{}'".format(line, gist(option).replace("'", r"\'")))
    return lines


WRITERS: dict[str, Callable[[Vocabulary], list[str]]] = {
    "tensq.bash": bash,
    "tensq.zsh": zsh,
    "tensq.fish": fish,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--check", action="store_true", help="fail if one is stale; write nothing")
    arguments = parser.parse_args()
    vocabulary = Vocabulary(arguments.binary.resolve())
    for name, writer in WRITERS.items():
        path = arguments.folder / name
        old = path.read_text(encoding="utf-8")
        before, after = GENERATED.split(old)
        new = before + "\n".join(writer(vocabulary)) + "\n" + after
        if new != old and arguments.check:
            sys.exit(f"{path} is stale: run `make man`")
        if new != old:
            path.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
