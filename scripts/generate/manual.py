#!/usr/bin/env python3
"""Prints the manual page: man/tensq.1.in, filled in from the help of a tensq binary."""

import argparse
import re
from pathlib import Path

from help_text import ask, read_functions, read_options

TEMPLATE = Path(__file__).resolve().parents[2] / "man" / "tensq.1.in"

# What a formatter would otherwise turn into typographic characters that a shell does not know.
ESCAPES = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}


def literal(text: str) -> str:
    """One line of roff that shows the text as it is."""
    escaped = text.translate(str.maketrans(ESCAPES))
    return r"\&" + escaped if escaped.startswith(".") else escaped


def prose(text: str) -> str:
    """The same for a summary, with what is between backquotes in italics."""
    return "".join(
        rf"\fI{literal(part)}\fP" if index % 2 else literal(part)
        for index, part in enumerate(text.split("`"))
    )


def example(lines: list[str]) -> list[str]:
    return [".EX", *map(literal, lines), ".EE"]


def options(binary: Path) -> list[str]:
    lines = []
    for option in read_options(binary):
        names = ", ".join(rf"\fB{literal(name)}\fP" for name in option.names)
        value = rf" \fI{literal(option.value)}\fP" if option.value else ""
        lines += [".TP", names + value, prose(option.summary)]
    return lines


def functions(binary: Path) -> list[str]:
    lines = []
    for title, group in read_functions(binary).items():
        lines.append(f".SS {title}")
        for function in group:
            heading = rf"\fB{function.name}\fP{literal(function.parameters)}"
            lines += [".TP", heading, prose(function.summary), *example(function.session)]
    return lines


def manual(binary: Path) -> str:
    """In the template, examples are written as typed, and @NAME@ stands for what is generated."""
    page = re.sub(
        r"^\.EX\n(.*?)\n\.EE$",
        lambda match: "\n".join(example(match[1].splitlines())),
        TEMPLATE.read_text(encoding="utf-8"),
        flags=re.DOTALL | re.MULTILINE,
    )
    generated = {
        "VERSION": ask(binary, "--version").splitlines()[0],
        "OPTIONS": "\n".join(options(binary)),
        "FUNCTIONS": "\n".join(functions(binary)),
    }
    notice = '.\\" Made by `make man` from tensq.1.in and the tables of options and functions.\n'
    return notice + re.sub(r"@([A-Z]+)@", lambda match: generated[match[1]], page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    print(manual(parser.parse_args().binary.resolve()), end="")


if __name__ == "__main__":
    main()
