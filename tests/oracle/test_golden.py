"""`tensq diff` and `tensq stats` against exact arithmetic and NumPy."""

import json
import math
import os
import re
import shlex
import subprocess
import zlib
from fractions import Fraction

import numpy as np
import pytest

from .command import BINARY, encode_npy
from .dtypes import (
    ALL,
    BF16,
    BOOL,
    C64,
    COMPLEXES,
    EXACT,
    F16,
    F32,
    F64,
    FLOATS,
    I8,
    I64,
    REALS,
    U64,
    carrier,
    extended,
    part_of,
)
from .samples import moderate, pairs, spiked

CLOSE = {F16: (1e-3, 1e-5), BF16: (1.6e-2, 1e-5), F32: (1.3e-6, 1e-5), F64: (1e-7, 1e-7)}
TOLERANCES = [
    {},
    {"atol": 0.5},
    {"rtol": 2.0**-7},
    {"rtol": 0.25, "atol": 2.0**-20},
    {"ulp": 3},
    {"ulp": 1, "atol": 1.0},
    {"close": None},
]


def seeded(*parts):
    return np.random.default_rng(zlib.crc32(repr(parts).encode()))


def flags_of(tolerance):
    return [f"--{name}" if v is None else f"--{name}={v!r}" for name, v in tolerance.items()]


def save(tensq, name, tensors):
    arrays = {key: x.view("V2") if x.dtype == BF16 else x for key, x in tensors.items()}
    np.savez(tensq.folder / name, **arrays)


def run(tensq, *words, **how):
    done = tensq.run(*words, **how)
    assert done.returncode < 2, f"{tensq.command}\n{done.stderr}"
    return done


def report(tensq, *flags, **how):
    done = run(tensq, "diff", "a.npz", "e.npz", "--json", *flags, **how)
    found = json.loads(done.stdout)
    assert found["equal"] == (done.returncode == 0)
    return {tensor["name"]: tensor for tensor in found["tensors"]}


def failing_names(tensq, *flags):
    """Without --json, tensors that pass are only screened."""
    text = run(tensq, "diff", "a.npz", "e.npz", *flags).stdout.decode()
    return set(re.findall(r"^(\w+): ", text, re.MULTILINE))


def exact(x):
    values = carrier(x).tolist()
    return [Fraction(v) if math.isfinite(v) else v for v in values]


def ordinals(x):
    sign = 1 << (8 * x.itemsize - 1)
    return [sign - bits if bits >= sign else bits for bits in x.view(f"u{x.itemsize}").tolist()]


def verdicts(actual, expected, tolerance):
    """For each element True, False, or None where float64 cannot tell."""
    dtype = actual.dtype
    rtol, atol = CLOSE.get(dtype, (0, 0)) if "close" in tolerance else (0, 0)
    rtol, atol = Fraction(tolerance.get("rtol", rtol)), Fraction(tolerance.get("atol", atol))
    steps = [math.inf] * len(actual)
    if dtype in FLOATS and "ulp" in tolerance:
        steps = [abs(i - j) for i, j in zip(ordinals(actual), ordinals(expected), strict=True)]
    for a, e, step in zip(exact(actual), exact(expected), steps, strict=True):
        if isinstance(a, float) or isinstance(e, float):
            yield a == e or (a != a and e != e)
        elif a == e or step <= tolerance.get("ulp", -1):
            yield True
        else:
            margin = abs(a - e) - atol - rtol * abs(e)
            is_near = 0 < abs(margin) < max(abs(a - e) / 2**50, Fraction(1, 2**1074))
            yield None if is_near else margin <= 0


def neighbours(rng, dtype, count):
    """Edges with edges, and values a few steps apart."""
    a, e = pairs(rng, dtype, dtype, count)
    if dtype == BOOL:
        return a, e
    word = f"u{dtype.itemsize}"
    nearby = (e.view(word) + rng.integers(0, 6, len(e)).astype(word)).view(dtype)
    chosen = rng.choice(2 * len(a), 3 * count)
    return np.concatenate([a, nearby])[chosen], np.concatenate([e, e])[chosen]


@pytest.mark.parametrize("dtype", REALS, ids=str)
def test_each_tolerance_passes_what_exact_arithmetic_does(tensq, dtype):
    a, e = neighbours(seeded("tolerance", dtype.name), dtype, 150)
    for tolerance in TOLERANCES:
        found = list(verdicts(a, e, tolerance))
        passing, failing = (np.array([v is wanted for v in found]) for wanted in (True, False))
        sure = passing | failing
        lone = np.flatnonzero(failing)[:12]
        groups = {"all": sure, "passing": passing} | {f"one{i}": [i] for i in lone}
        for name, side in (("a.npz", a), ("e.npz", e)):
            save(tensq, name, {key: side[chosen] for key, chosen in groups.items()})
        flags = flags_of(tolerance)
        assert failing_names(tensq, *flags) == {k for k in groups if failing[groups[k]].any()}
        tensors = report(tensq, *flags, "--only=all", "--only=passing")
        assert tensors["all"]["mismatches"] == failing.sum(), tensq.command
        assert tensors["passing"]["equal"], tensq.command


@pytest.mark.parametrize("dtype", [F16, F32, F64], ids=str)
def test_the_screen_passes_nothing_just_outside_a_bound(tensq, dtype):
    e = moderate(seeded("screen", dtype.name), dtype, 40)
    a = (e.astype(F64) + 0.001 + 0.3 * abs(e.astype(F64))).astype(dtype)
    tolerance = {"rtol": 0.3, "atol": 0.001}
    for name, side in (("a.npz", a), ("e.npz", e)):
        save(tensq, name, {f"k{i}": side[i : i + 1] for i in range(len(e))})
    failing = failing_names(tensq, *flags_of(tolerance))
    found = list(verdicts(a, e, tolerance))
    assert all(v is None or v == (f"k{i}" not in failing) for i, v in enumerate(found))
    tensors = report(tensq, *flags_of(tolerance))
    assert failing == {key for key in tensors if not tensors[key]["equal"]} != set()


@pytest.mark.parametrize("dtypes", [(I64, U64), (I64, F64), (F32, U64), (I8, BF16), (F16, F64)])
def test_other_dtypes_are_compared_by_exact_value(tensq, dtypes):
    a, e = pairs(seeded("mixed", dtypes), *dtypes, 50)
    differing = sum(v is False for v in verdicts(a, e, {}))
    save(tensq, "a.npz", {"x": a})
    save(tensq, "e.npz", {"x": e})
    assert report(tensq, "--ignore-dtype")["x"]["mismatches"] == differing < len(a)


@pytest.mark.parametrize("dtype", [dtype for dtype in ALL if dtype != BOOL], ids=str)
def test_the_figures_are_numpys_and_the_suggested_flags_pass(tensq, dtype):
    rng = seeded("figures", dtype.name)
    e = moderate(rng, dtype, (7, 11, 13))
    e[e == 0] = 1
    a = np.where(rng.random(e.shape) < 0.1, moderate(rng, dtype, e.shape), e)
    save(tensq, "a.npz", {"x": a})
    save(tensq, "e.npz", {"x": np.asfortranarray(e)})
    found = report(tensq)["x"]
    gaps = abs(extended(a) - extended(e))
    assert (found["size"], found["mismatches"]) == (e.size, np.count_nonzero(gaps))
    assert gaps[tuple(found["worst_index"])] == gaps.max()
    assert found["max_abs_error"] == pytest.approx(float(gaps.max()), 1e-15)
    assert found["max_rel_error"] == pytest.approx(float((gaps / abs(extended(e))).max()), 1e-15)
    l2 = np.linalg.norm(gaps.ravel()) / np.linalg.norm(extended(e).ravel())
    assert found["rel_l2"] == pytest.approx(float(l2), 1e-14)
    if dtype not in EXACT:
        sides = (ordinals(x.ravel().view(part_of(dtype))) for x in (a, e))
        assert found["max_ulp_error"] == max(abs(i - j) for i, j in zip(*sides, strict=True))

    text = run(tensq, "diff", "a.npz", "e.npz").stdout.decode()
    suggestions = re.search(r"would pass with any of (.*)", text)[1].split(", ")
    assert len(suggestions) >= 4
    for flags in suggestions:
        assert failing_names(tensq, *shlex.split(flags)) == set(), flags


@pytest.mark.parametrize("scale", [1e-320, 1e-200, 1e200, 1e307])
def test_the_relative_l2_error_survives_any_scale(tensq, scale):
    save(tensq, "a.npz", {"x": np.array([3, 9]) * scale})
    save(tensq, "e.npz", {"x": np.array([3, 4]) * scale})
    assert report(tensq)["x"]["rel_l2"] == pytest.approx(1)
    assert failing_names(tensq, "--rel-l2=0.9") == {"x"}


def test_a_pipe_streams_and_gives_the_report_of_a_file(tensq):
    rng = seeded("pipe")
    e = rng.standard_normal(700_001)
    a = e + (rng.random(len(e)) < 0.3) * rng.standard_normal(len(e))
    a[[300_000, 600_000]] = np.nan, np.inf
    (tensq.folder / "a.npy").write_bytes(encode_npy(a))
    np.save(tensq.folder / "e.npy", e)
    from_file = run(tensq, "diff", "a.npy", "e.npy", "--json").stdout
    assert json.loads(from_file)["tensors"][0]["worst_index"] == [300_000]
    env = os.environ | tensq.variables | {"TMPDIR": str(tensq.folder / "absent")}
    words = [BINARY, "diff", "-", "e.npy", "--json"]
    piped = subprocess.run(
        words, input=encode_npy(a), cwd=tensq.folder, env=env, capture_output=True
    )
    assert (piped.stdout, piped.stderr) == (from_file, b"")


@pytest.mark.parametrize("dtype", ALL, ids=str)
def test_a_tensor_equals_its_own_text(tensq, dtype):
    x = pairs(seeded("text", dtype.name), dtype, BOOL, 200)[0]
    tensq.bind(x=x)
    for path in ("own.json", "own.csv"):
        tensq.output("x", "-o", path)
        assert tensq.output("x", "--expect", path) == b""


@pytest.mark.parametrize("dtype", [BOOL, I8, I64, U64, *FLOATS, C64], ids=str)
def test_stats_are_numpys(tensq, dtype):
    rng = seeded("stats", dtype.name)
    tensors = {"plain": moderate(rng, dtype, (9, 301)), "spiked": spiked(rng, dtype, (2000,), 200)}
    save(tensq, "a.npz", tensors)
    lines = run(tensq, "stats", "a.npz", "--json").stdout.splitlines()
    for line, (name, x) in zip(lines, tensors.items(), strict=True):
        found = json.loads(line)
        facts = [name, dtype.name, list(x.shape), x.nbytes]
        assert [found[key] for key in ("name", "dtype", "shape", "bytes")] == facts
        values = extended(x)
        counts = [np.isnan(values), np.isinf(values) & ~np.isnan(values), values == 0]
        assert [found[key] for key in ("nan", "inf", "zeros")] == [each.sum() for each in counts]
        values = values[np.isfinite(values)]
        values = abs(values) if dtype in COMPLEXES else values
        ends = [found["min"], found["max"]]
        if dtype in COMPLEXES:
            assert ends == pytest.approx([float(values.min()), float(values.max())], 1e-6)
        else:
            assert list(extended(np.array(ends, dtype))) == [values.min(), values.max()]
        spread, digits = float(values.std()), 1e-6 if dtype in COMPLEXES else 1e-13
        assert found["std"] == pytest.approx(spread, digits)
        assert found["mean"] == pytest.approx(float(values.mean()), abs=spread * digits)
