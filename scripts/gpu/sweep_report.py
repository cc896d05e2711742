"""Describes how two results differ, fully enough to debug without running them again."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from sweep_data import INPUT_NAME, Array

ELEMENTS_SHOWN = 4
PLAN_LINES_SHOWN = 14
LINE_WIDTH = 300


def shortened(text: str) -> str:
    return text if len(text) <= LINE_WIDTH else f"{text[:LINE_WIDTH]}... ({len(text)} characters)"


def spelt(element: Any) -> str:
    """The bits in hex, then the value. A bfloat16 has only bits."""
    if element.dtype.kind == "c":
        return f"({spelt(element.real)}, {spelt(element.imag)})"
    bits = f"0x{element.tobytes()[::-1].hex()}"
    return bits if element.dtype.kind == "V" else f"{bits} = {element}"


def operands_at(index: tuple[int, ...], result: Array, inputs: dict[str, Array]) -> list[str]:
    """Of the inputs that line up with the result, alone or as two rows."""
    lines = []
    for name, array in inputs.items():
        if array.shape == result.shape:
            lines.append(f"{name} {spelt(array[index])}")
        elif array.shape == (2, *result.shape):
            lines += [f"{name}[{row}] {spelt(array[row][index])}" for row in range(2)]
    return lines


def describe_arrays(field: str, got_path: Path, wanted_path: Path, data: Path) -> list[str]:
    try:
        got, wanted = np.load(got_path), np.load(wanted_path)
    except (OSError, ValueError, EOFError) as error:
        return [f"unreadable: {error}"]
    if (got.dtype, got.shape) != (wanted.dtype, wanted.shape):
        return [f"got {got.dtype} {got.shape}, wanted {wanted.dtype} {wanted.shape}"]
    rows = [np.frombuffer(x.tobytes(), np.uint8).reshape(-1, x.itemsize) for x in (got, wanted)]
    places = np.flatnonzero((rows[0] != rows[1]).any(axis=1))
    if not len(places):
        return describe_bytes(got_path.read_bytes(), wanted_path.read_bytes())
    lines = [
        f"{len(places)} of {got.size} elements differ in {got.dtype} {got.shape}, "
        f"at {places[:12].tolist()} up to {places[-1]} in C order"
    ]
    names = dict.fromkeys(INPUT_NAME.findall(field))
    inputs = {name: np.load(data / f"{name}.npy", mmap_mode="r") for name in names}
    for place in places[:ELEMENTS_SHOWN]:
        index = tuple(int(i) for i in np.unravel_index(place, got.shape))
        results = [f"got {spelt(got[index])}", f"wanted {spelt(wanted[index])}"]
        lines.append(f"{list(index)}: " + "; ".join(results + operands_at(index, got, inputs)))
    return lines


def describe_bytes(got: bytes, wanted: bytes) -> list[str]:
    place = len(os.path.commonprefix([got, wanted]))
    near = slice(max(place - 16, 0), place + 32)
    return [
        f"{len(got)} bytes against {len(wanted)} wanted, the same up to byte {place}",
        f"from byte {near.start}: got {got[near]!r}, wanted {wanted[near]!r}",
    ]


def stage_that_stores(file_name: str, plan: str) -> list[str]:
    """From the output of --explain."""
    for stage in re.split(r"^(?=stage )", plan, flags=re.MULTILINE):
        if f"/{file_name}\n" in stage:
            lines = stage.splitlines()
            more = len(lines) - PLAN_LINES_SHOWN
            return lines[:PLAN_LINES_SHOWN] + [f"  and {more} more lines"] * (more > 0)
    return []
