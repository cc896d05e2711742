#!/usr/bin/env python3
"""Checks that each folder includes only what its row in docs/architecture.md allows, and that no
struct, enum or union tag is defined twice.
"""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGE = "docs/architecture.md"
ROW = re.compile(r"^\| `(src/\w+|cuda)` \|.*\|(.*)\|$", re.MULTILINE)
TAG = re.compile(r"^(?:static |const )*(?:struct|enum|union) (?:__\S+ )?(\w+) \{", re.MULTILINE)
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


def source_files(root: Path) -> list[Path]:
    files = (path for top in ("src", "cuda") for path in (root / top).rglob("*.[ch]*"))
    return sorted(path.relative_to(root) for path in files)


def violations(root: Path) -> Iterator[str]:
    table = read_table(root)
    for file in source_files(root):
        folder = next((folder for folder in table if file.is_relative_to(folder)), None)
        if not folder:
            yield f"{file}: its folder has no row in {PAGE}"
            continue
        for number, header in includes(root, file):
            if not any(header.is_relative_to(path) for path in [folder, *table[folder]]):
                yield f"{file}:{number}: {PAGE} does not let {folder} include {header}"


def repeated_tags(root: Path) -> Iterator[str]:
    first: dict[str, Path] = {}
    for file in source_files(root):
        for tag in TAG.findall((root / file).read_text(encoding="utf-8")):
            if first.setdefault(tag, file) != file:
                yield f"{file}: the tag {tag} is defined in {first[tag]} too"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).resolve().parents[1])
    root = parser.parse_args().root
    sys.exit("\n".join([*violations(root), *repeated_tags(root)]) or None)


if __name__ == "__main__":
    main()
