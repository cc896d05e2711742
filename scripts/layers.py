#!/usr/bin/env python3
"""Checks that each folder includes only what its row in docs/architecture.md allows."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/architecture.md"
ROW = re.compile(r"^\| `(src/\w+|cuda)` \|.*\|(.*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def read_table(root: Path) -> dict[Path, list[Path]]:
    """What each folder may include besides itself. Rows name only earlier ones, so none cycles."""
    table: dict[Path, list[Path]] = {}
    for folder, cell in ROW.findall((root / PAGE).read_text(encoding="utf-8")):
        allowed = [Path("src", name) for name in re.findall(r"[\w/.]+", cell)]
        for path in allowed:
            if not any(path.is_relative_to(earlier) for earlier in table):
                sys.exit(f"{PAGE}: the row of {folder} names {path}, which has no row above it")
        table[Path(folder)] = allowed
    return table


def includes(root: Path, file: Path) -> Iterator[tuple[int, Path]]:
    """The line and path of each header of ours, looked for as the compiler would."""
    for number, line in enumerate((root / file).read_text(encoding="utf-8").splitlines(), 1):
        if match := INCLUDE.match(line):
            places = [
                Path(os.path.normpath(base / match[1])) for base in (file.parent, Path("src"))
            ]
            if header := next((place for place in places if (root / place).is_file()), None):
                yield number, header


def violations(root: Path) -> Iterator[str]:
    table = read_table(root)
    files = [path for top in ("src", "cuda") for path in (root / top).rglob("*.[ch]*")]
    for file in sorted(path.relative_to(root) for path in files):
        folder = next((folder for folder in table if file.is_relative_to(folder)), None)
        if not folder:
            yield f"{file}: its folder has no row in {PAGE}"
            continue
        for number, header in includes(root, file):
            if not any(header.is_relative_to(path) for path in [folder, *table[folder]]):
                yield f"{file}:{number}: {PAGE} does not let {folder} include {header}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[1])
    sys.exit("\n".join(violations(parser.parse_args().root)) or None)


if __name__ == "__main__":
    main()
