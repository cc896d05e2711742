"""Streaming jobs use memory independent of the size of their data."""

import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from .shell import BINARY, PATIENCE, SANITIZED

pytestmark = [
    pytest.mark.skipif(SANITIZED, reason="ASan's own memory hides the program's"),
    pytest.mark.cpu_only("the double keeps the device's memory in the process"),
]

RESIDENT_KB_MAX = 32_000
ROWS, COLUMNS = 8191, 3001  # 98 MB of float32


@pytest.fixture(scope="module")
def matrix():
    with tempfile.TemporaryDirectory(prefix="tensq-cli-") as folder:
        path = Path(folder) / "matrix.npy"
        program = f"f32(arange({ROWS * COLUMNS}) % 7 + 1).reshape({ROWS}, {COLUMNS})"
        subprocess.run([BINARY, program, "-o", path], check=True)
        yield shlex.quote(str(path))


def peak_resident_kb(shell, arguments):
    """Watches the kernel's high-water mark. That of wait4 would count Python's from before exec."""
    peak = 0
    with shell.start(f"exec tensq --threads 2 {arguments}", stdout=subprocess.DEVNULL) as process:
        deadline = time.monotonic() + PATIENCE
        while process.poll() is None:
            assert time.monotonic() < deadline
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = max(peak, int(line.split()[1]))
            time.sleep(0.001)
        assert (process.returncode, process.stderr.read()) == (0, b"")
    return peak


@pytest.mark.parametrize(
    "arguments",
    [
        "'x * y + z' {0} {0} {0} -o out.npy",
        "'exp(x)' {0} --to npy",
        "'remainder(x, x[0])' {0} -o out.npy",
        "'sum(x)' {0}",
        "'sum(x, axis=0)' {0}",
        "'prod(x, axis=1)' {0}",
        "'softmax(x)' {0} -o out.npy",
        "'x - mean(x)' {0} -o out.npy",
        "'cumsum(x)' {0} -o out.npy",
        "'cumsum(x, 0)' {0} -o out.npy",
        "'sort(x)' {0} -o out.npy",
        "'histogram(x, 50)' {0}",
        "'median(x, axis=1)' {0}",
        "'chunk(x, 8)' {0} -o 'part{{}}.npy'",
        "'x[x > 3]' {0} -o out.npy",
        "'argwhere(x > 3)[:5]' {0}",
        "'x[::-1][arange(8000)]' {0} -o out.npy",
        "'x[:, arange(1000) * 3]' {0} -o out.npy",
        "-e 'x == y' {0} {0}",
        "diff {0} {0} --rtol 1e-6",
        "diff <(cat {0}) {0} --json",
        "'x + 0' {0} --expect {0} --json",
        "stats {0}",
        "'x * 2' <(cat {0}) -o out.npy",
        "'x - mean(x)' <(cat {0}) --to npy",
        "'x' {0} -o out.png",
        "'ravel(x)' <(cat {0}) --to plot",
        "'arange(10**7)' --to jsonl",
        "'sum(arange(10**8) + ones(10**8))'",
    ],
)
def test_a_streaming_job_stays_small(shell, matrix, arguments):
    assert 0 < peak_resident_kb(shell, arguments.format(matrix)) < RESIDENT_KB_MAX


@pytest.fixture(scope="module")
def checkpoint():
    with tempfile.TemporaryDirectory(prefix="tensq-cli-") as folder:
        path = Path(folder) / "model.safetensors"
        program = '{f"h.{i}.w": f32(arange(10**6) + i).reshape(1000, -1) for i in range(50)}'
        subprocess.run([BINARY, program, "-o", path], check=True)
        yield shlex.quote(str(path))


@pytest.mark.parametrize(
    "program",
    [
        '{re.sub("^h", "layers", k): bf16(v) for k, v in x.items()}',
        "{k: v / max(abs(v)) for k, v in x.items() if sum(v) > 0}",
        '{**x, "h.0.w": x.h[0].w * 2}',
        "mean([x, x * 2, x], axis=0)",
        "for k in x: x[k][:3] = 0; x[k][1:] *= 2\nx",
        "out = {}\nfor k, v in x.items(): v[1:] *= 2; out[k] = v\nout",
        "for k in x: x[k][[7, 2]] = x[k][:2]\nx",
        "for k in x: x[k] += x[k][0, :, None] @ x[k][:1]\nx",
    ],
)
def test_editing_a_checkpoint_stays_small(shell, checkpoint, program):
    arguments = f"{shlex.quote(program)} {checkpoint} -o out.safetensors"
    assert peak_resident_kb(shell, arguments) < 2 * RESIDENT_KB_MAX


@pytest.mark.parametrize(
    "program",
    [
        "s = 0\nfor i in range(3_000_000): s += i % 7\ns",
        "s = f32(0)\nfor i in range(500_000): s = sin(s) + 1\ns",
        "a = ones([999, 64])\nfor i in range(200_000): a[i % 999] = a[i % 7] / 2 + 1\nsum(a)",
        "u = ones([999, 999])\nfor i in range(200): u[1:-1] = (u[2:] + u[:-2]) / 3\nsum(u)",
        "u, h = ones(300_000), []\nfor i in range(999): u = u * 0.9 + 1; h.append(mean(u))\nh",
        "u = ones(500_000)\nfor i in range(500): u = u / max(u) + 1\nsum(u)",
    ],
)
def test_a_long_loop_stays_small(shell, program):
    assert peak_resident_kb(shell, shlex.quote(program)) < RESIDENT_KB_MAX


def test_the_measure_sees_memory_that_is_held(shell):
    shell.output("tensq 'zeros(10**7, dtype=i8)' -o a.json")
    assert peak_resident_kb(shell, "'sum(x)' a.json") > RESIDENT_KB_MAX


def test_a_file_may_be_larger_than_the_address_space(shell, matrix):
    total = shell.output(f"ulimit -v 80000; tensq 'i64(sum(f64(x)))' {matrix} --threads 2")
    cycles, rest = divmod(ROWS * COLUMNS, 7)
    assert int(total) == cycles * 28 + sum(range(1, rest + 1))


def test_the_address_space_limit_is_a_budget(shell):
    shell.output("tensq 'zeros(2 * 10**7, dtype=i8)' -o a.json")
    outcome = shell.run("ulimit -v 80000; tensq 'sum(x)' a.json --threads 2")
    assert outcome.status == 2
    assert "tensq: error:" in outcome.stderr and "memory" in outcome.stderr


def test_counts_pass_32_bits_within_a_small_budget(shell):
    program = "count_nonzero(arange(2**32 + 5) & 2**31 - 1 == 3)"
    assert shell.output(f"TENSQ_MEMORY=64M tensq '{program}' --threads 2") == "3\n"
