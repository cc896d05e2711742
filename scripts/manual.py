#!/usr/bin/env python3
"""Prints the manual page: man/tensq.1.in, filled in from the help of a tensq binary."""

import argparse
import re
import subprocess
from pathlib import Path

TEMPLATE = Path(__file__).resolve().parents[1] / "man" / "tensq.1.in"

# What a formatter would otherwise turn into typographic characters that a shell does not know.
ESCAPES = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}


def ask(binary: Path, *arguments: str) -> str:
    return subprocess.run(
        [binary, *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def literal(text: str) -> str:
    """One line of roff that shows the text as it is."""
    escaped = text.translate(str.maketrans(ESCAPES))
    return r"\&" + escaped if escaped.startswith(".") else escaped


def prose(text: str) -> str:
    """The same for wrapped text, with what is between backquotes in italics."""
    parts = " ".join(text.split()).split("`")
    return "".join(
        rf"\fI{literal(part)}\fP" if index % 2 else literal(part)
        for index, part in enumerate(parts)
    )


def example(lines: list[str]) -> list[str]:
    return [".EX", *map(literal, lines), ".EE"]


def options(help_text: str) -> list[str]:
    lines = []
    for entry in re.split(r"\n(?=  -)", help_text):
        match = re.fullmatch(r"  (?:(-\w), )?(--\S+)(?: (\S+))?  +(.+)", entry, re.DOTALL)
        if not match:
            raise ValueError(f"not an option: {entry!r}")
        short, long, value, summary = match.groups()
        names = ", ".join(rf"\fB{literal(name)}\fP" for name in (short, long) if name)
        lines += [".TP", names + (rf" \fI{literal(value)}\fP" if value else ""), prose(summary)]
    return lines


def functions(help_text: str) -> list[str]:
    lines = []
    for entry in help_text.split("\n\n"):
        if entry.startswith("# "):
            lines.append(f".SS {entry.removeprefix('# ')}")
            continue
        match = re.fullmatch(r"(\w+)(\(.*?\))\n(.+?)\n    (\$ .+)", entry, re.DOTALL)
        if not match:
            raise ValueError(f"not a function: {entry!r}")
        name, parameters, summary, session = match.groups()
        lines += [".TP", rf"\fB{name}\fP{literal(parameters)}", prose(summary)]
        lines += example([line.strip() for line in session.splitlines()])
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
        "VERSION": ask(binary, "--version").strip(),
        "OPTIONS": "\n".join(options(ask(binary, "help", "options"))),
        "FUNCTIONS": "\n".join(functions(ask(binary, "help", "functions"))),
    }
    notice = '.\\" Made by `make man` from tensq.1.in and the tables of options and functions.\n'
    return notice + re.sub(r"@([A-Z]+)@", lambda match: generated[match[1]], page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    print(manual(parser.parse_args().binary.resolve()), end="")


if __name__ == "__main__":
    main()
