"""scripts/gpu-check must fail, and say why, when a stand-in for tensq on a GPU misbehaves."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from .builds import BINARY

ROOT = Path(__file__).parents[2]
CARD = {"device": "gpu:0", "name": "a double", "memory_bytes": 1 << 30, "capability": "7.5"}
CARD |= {"multiprocessors": 2, "driver": "13.0"}

# Runs the CPU executor when it is asked for the GPU, and then commits a fault.
STAND_IN = """\
#!/bin/sh
[ "$1" = devices ] && exec echo '{card}'
case " $* " in *" gpu "*) ;; *) exec '{binary}' "$@" ;; esac
for word; do shift; [ "$word" = gpu ] && word=cpu; set -- "$@" "$word"; done
run() {{ '{binary}' "$@"; }}
spoil() {{ printf U | dd of="$1" bs=1 seek=$((128 + $2)) conv=notrunc status=none; }}
case " $* " in *" --explain "*) run "$@"; exit ;; esac
{fault}
"""

SANITIZER = """\
#!/bin/sh
while [ "$1" != --log-file ]; do shift; done
echo '{log}' > "$2"
until [ -x "$1" ]; do shift; done
exec "$@"
"""


@pytest.fixture
def gpu_check(tmp_path):
    def write_program(name, text):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)

    def run(*arguments, fault='run "$@"', log="", probe_status=0):
        write_program("tensq", STAND_IN.format(card=json.dumps(CARD), binary=BINARY, fault=fault))
        write_program("compute-sanitizer", SANITIZER.format(log=log))
        write_program("gpu-probe", f"#!/bin/sh\nexit {probe_status}\n")
        command = [ROOT / "scripts" / "gpu-check", "--build", tmp_path, *arguments]
        variables = {"PYTHON": sys.executable, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    return run


def test_a_double_is_refused(gpu_check):
    done = gpu_check("probe")
    assert (done.returncode, done.stdout) == (2, "")
    assert "a double" in done.stderr and "--rehearse" in done.stderr


def test_a_failed_part_does_not_stop_the_next(gpu_check):
    done = gpu_check("--rehearse", "probe", "sweep", "--case", "f32 operations", probe_status=1)
    summary = done.stdout.split("== summary")[1]
    assert done.returncode == 1
    assert "not a GPU run" in summary
    assert "probe      FAILED" in summary and "sweep      passed" in summary


@pytest.mark.parametrize(
    ("case", "fault", "words"),
    [
        (
            "f32 operations",
            'run "$@"; spoil out/r1.npy 4',
            ["abs(f32_values)", "1 of ", "[1]: got 0x00000055", "f32_values 0x00000001", "= abs"],
        ),
        ("f32 operations", 'run "$@"; rm out/r0.npy', ["negative(f32_values)", "unreadable"]),
        ("warnings 7", 'run "$@" 2>&1 | grep -v zero >&2', ["wanted exit status 0", "by zero"]),
        (
            "f32 operations",
            'run "$@"; ! grep -q cbrt program || echo "tensq: warning: spurious" >&2',
            ["spurious", "from cbrt(f32_values)"],
        ),
        ("negative power of i8", 'run "$@"; true', ["got exit status 0", "wanted exit status 2"]),
        ("JSON", 'run "$@" | tr 7 8', ["the same up to byte"]),
        ("no such case", 'run "$@"', ["no case has such a name"]),
    ],
    ids=["byte", "file", "lost warning", "spurious warning", "status", "text", "nothing run"],
)
def test_the_sweep_finds_and_describes_a_fault(gpu_check, case, fault, words):
    done = gpu_check("--rehearse", "sweep", "--case", case, fault=fault)
    assert done.returncode == 1
    assert [word for word in words if word not in done.stdout] == [], done.stdout


def test_a_process_that_hangs_is_stopped(gpu_check):
    done = gpu_check("--rehearse", "sweep", "--case", "JSON", "--limit", "1", fault="sleep 1000")
    assert done.returncode == 1
    assert "time" in done.stdout.split("FAILED: JSON")[1].split("Slowest")[0]


@pytest.mark.parametrize(
    ("log", "status"),
    [("ERROR SUMMARY: 0 errors", 0), ("ERROR SUMMARY: 10 errors", 1), ("Device not supported", 1)],
)
def test_only_a_clean_log_passes_the_sanitizer(gpu_check, log, status):
    done = gpu_check("--rehearse", "sanitizer", log=log)
    assert (done.returncode, log in done.stdout) == (status, bool(status))


@pytest.mark.parametrize(("fault", "status"), [("true", 0), ("spoil out.npy 0", 1), ("exit 2", 1)])
def test_a_timed_process_must_be_right(gpu_check, fault, status):
    arguments = ("processes", "--job", "softmax", "--without", "torch", "--without", "cupy")
    done = gpu_check("--rehearse", *arguments, fault=f'run "$@"; {fault}')
    assert (done.returncode, "FAILED: softmax: tensq gpu" in done.stdout) == (status, bool(status))
    assert "PyTorch skipped" in done.stdout
