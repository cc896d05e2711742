"""Every threaded path under ThreadSanitizer, with and without faults. `make test-races` runs it."""

import functools
import json
import os
import pty
import select
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from cli.shell import BINARY, PATIENCE

from .inputs import lines, saved
from .rig import PLANTED, Rig
from .rules import FAULTS, sweep
from .runs import FEW_FILES, RUNS, TINY, Run

FAULTS_PER_RUN = 2


@pytest.fixture(autouse=True)
def options(monkeypatch):
    """By default a write and a later read of any file count as a lock, which would hide races."""
    monkeypatch.setenv("TSAN_OPTIONS", "io_sync=0 atexit_sleep_ms=0")


@functools.cache
def large_inputs() -> dict[str, bytes]:
    random = np.random.default_rng(2)
    values = random.integers(0, 10**6, (50_000, 4)).tolist()
    tall = random.standard_normal((1500, 400), dtype=np.float32)
    members = {"a": tall, "b": tall.T}
    return {
        "tall.npy": saved(np.save, tall),
        "tall.npz": saved(np.savez, **members),
        "packed.npz": saved(np.savez_compressed, a=np.arange(300_000), b=np.ones((500, 500))),
        "rows.json": json.dumps(values).encode(),
        "lists.json": json.dumps([row[: row[0] % 5] for row in values]).encode(),
        "rows.jsonl": lines(values),
        "objects.jsonl": lines(json.dumps({"k": f"k{a % 999}", "v": b}) for a, b, _, _ in values),
        "strings.csv": lines(["k,v", *(f"k{a % 999},{b}" for a, b, _, _ in values * 3)]),
        "rows.csv": lines(["a,b,c,d", *(f"{a},{b}.5,{c},{d}" for a, b, c, d in values)]),
    }


THREADED = {
    "objects": Run("'[unique(x.k), sum(x.v)]' in/objects.jsonl"),
    "strings": Run("'unique(x.k)' in/strings.csv", setup="export TENSQ_MEMORY=3M"),
    "json": Run("x in/rows.json -o new.npy"),
    "ragged json": Run("x in/lists.json"),
    "jsonl": Run("x in/rows.jsonl --to jsonl"),
    "csv": Run("x in/rows.csv --to csv"),
    "text in order": Run("'i16(x * 9)' in/tall.npy"),
    "pipe to pipe": Run("'x * 2' --to npy", stdin="tall.npy"),
    "reduced pipe": Run("'sum(x, 0)'", stdin="tall.npy"),
    "stored npz": Run("x in/tall.npz -o new.npz"),
    "npz to a pipe": Run("x in/tall.npz --to npz"),
    "deflated npz": Run("'{a: x.a + 1, b: x.b.T}' in/packed.npz -o new.safetensors"),
    "unpacked npz": Run("'sum(x.a - x.a[::-1])' in/packed.npz", setup="export TENSQ_MEMORY=16M"),
    "borrowed descriptors": Run(
        "'chunk(x + y, 3)' in/tall.npy in/tall.npy -o {}.npy", setup=FEW_FILES
    ),
    "mapped": Run("'x.T + 1' in/tall.npy -o new.npy"),
    "one long sort": Run("'sort(ravel(x))' in/tall.npy -o new.npy"),
    "one long argsort": Run("'argsort(ravel(x))' in/tall.npy -o new.npy"),
    "many sorts": Run("'[sort(x), topk(x, 3)[0], median(x, 1)]' in/tall.npy -o new.npz"),
    "shared steps": Run(
        "'{q: qr(x[:300])[0], e: eigh(x[:200, :200])[1], i: inv(x[:400])}' in/tall.npy -o new.npz"
    ),
    "many transforms": Run("'rfft(x)' in/tall.npy -o new.npy"),
    "many matrices": Run("'det(reshape(x, [-1, 5, 5]))' in/tall.npy -o new.npy"),
    "handover": Run("'cumsum(x)' in/tall.npy --to npy"),
    "handover of a pipe": Run("'cumsum(x)' -o new.npy", stdin="tall.npy"),
    "handover of columns": Run("'cumsum(x, 0)' in/tall.npy -o new.npy"),
    "handover of bands": Run("'cumsum(reshape(x, [6, -1]), 0)' in/tall.npy -o new.npy"),
    "histogram": Run("'histogram(x, 20)' in/tall.npy"),
    "scatter": Run("'bincount(u8(abs(ravel(x)) * 9), ravel(x))' in/tall.npy"),
    "partition": Run("'sum(bincount(u8(abs(ravel(x)) * 9), ravel(x), 99999))' in/tall.npy"),
    "spilled sort": Run("'sort(ravel(x))' in/tall.npy -o new.npy", setup="export TENSQ_MEMORY=12M"),
    "around a scan": Run("'cumsum(x * x, 1) / 2'", stdin="tall.npy"),
    "fold of a mask": Run("'sum(x[x > 0] * 2)' in/tall.npy"),
    "around a product": Run("'sum(relu(abs(x) @ x[:48].T), 1)' in/tall.npy -o new.npy"),
    "mixed stores": Run("'y = exp(x); {a: y, b: sum(y)}' in/tall.npy -o new.npz"),
    "searches": Run("'searchsorted([-1, 0, 1], x)' in/tall.npy -o new.npy"),
    "mask": Run("'x[x > 1]' in/tall.npy -o new.npy"),
    "gather": Run("'x[:, ::-1][permutation(1500, seed=1)]' in/tall.npy -o new.npy"),
    "concatenation": Run("'sum(concat([x, x + 1, x[::2]]), 1)' in/tall.npy"),
    "lists": Run("'[sum(x, 1), sum(x, 0), cumsum(x), sort(x)][::-1]' in/lists.json"),
    "shared panel": Run("'x[:, :260] @ x[:260, :48]' in/tall.npy -o new.npy"),
    "thin product": Run("'x @ x[0]' in/tall.npy"),
    "dot product": Run("'dot(ravel(x), ravel(x))' in/tall.npy"),
    "picture": Run("x in/tall.npy -o new.png"),
    "diff": Run("diff in/tall.npz in/tall.npz --rtol 1e-3 --json", reports=True),
    "stats": Run("stats in/tall.npy", reports=True),
    "warnings": Run("'sum(i8(x * 99) // i8(x))' in/tall.npy --warnings warn"),
}

# The tiny plan cuts the small inputs of the typical runs into many tasks.
TINY_RUNS = ["npy", "raw", "stored npz", "deflated npz", "parts", "few descriptors", "piped parts"]
TINY_RUNS += ["scratch", "softmax", "counts", "product", "einsum", "indices", "repeat", "joined"]
TINY_RUNS += ["unflatten", "plot", "image", "verdict", "diff", "update"]
for name in TINY_RUNS:
    THREADED[f"tiny {name}"] = replace(RUNS[name], setup=f"{TINY}; {RUNS[name].setup}")


@pytest.mark.parametrize("name", THREADED)
def test_a_threaded_run_is_clean(scratch, name):
    run = replace(THREADED[name], setup=f"export TENSQ_ISA=baseline; {THREADED[name].setup}")
    with Rig(scratch, run, files=large_inputs()) as rig:
        threaded = rig.strike("none", "spawn", step=1)
        alone = rig.strike("fail", "spawn", step=1)
        assert threaded.struck, "no thread is started"
        assert "Sanitizer" not in threaded.stderr, threaded.stderr
        assert threaded.status == run.status and threaded.results() == alone.results()
        wrong = list(sweep(rig, FAULTS["dead disk"], alone, FAULTS_PER_RUN))
        assert not wrong, "\n".join(wrong)


def read_until(screen: int, mark: bytes) -> bytes:
    shown = b""
    while mark not in shown:
        assert select.select([screen], [], [], PATIENCE)[0], shown
        shown += os.read(screen, 1 << 16)
    return shown


@pytest.mark.parametrize("is_endless", [False, True])
def test_progress_is_clean(is_endless):
    """The run waits for its input until progress has shown."""
    screen, device = pty.openpty()
    with subprocess.Popen(
        [BINARY, "sum(arange(x))", "--threads", "3"],
        env=os.environ | {"TENSQ_ISA": "baseline"},
        stdin=subprocess.PIPE,
        stdout=device,
        stderr=device,
    ) as process:
        try:
            shown = read_until(screen, b"reading")
            process.stdin.write(b"%d" % (10**15 if is_endless else 10**6))
            process.stdin.close()
            shown += read_until(screen, b"%" if is_endless else b"499999500000")
            assert is_endless or process.wait(PATIENCE) == 0
        finally:
            process.kill()
    os.close(screen)
    os.close(device)
    assert b"Sanitizer" not in shown


def test_a_race_is_caught(scratch):
    with Rig(scratch, Run("in/a.npy racing"), PLANTED) as rig:
        assert "ThreadSanitizer: data race" in rig.strike("none", "none").stderr
