"""Listing and choosing devices, and what tensq says when there is none."""

import json
import re
import subprocess

import pytest
from cli.shell import SANITIZED

from .builds import CPU_ONLY, TOOLKIT
from .rig import Rig, assert_alike, assert_refused, floats

JOB = ("sum(arange(1000) % 7)", "-o", "out/a.npy")
STUB = TOOLKIT / "lib64" / "stubs" / "libcuda.so"

# Worth a GPU to one thread, by a wide margin. It is far too long to run through the double.
HEAVY = ("sum(sin(exp(cos(f64(arange(10**10))))))", "--threads", "1")
# Just worth one, and short: the estimate takes every complex power to be dear.
POWERS = "z = c128(arange(10**5) % 1); " + "z = z ** z; " * 400 + "sum(z)"


def name_of(ordinal):
    return f"gpu:{ordinal} (Driver double {ordinal} (not a GPU))"


def test_devices_lists_the_cpu_and_each_gpu(rig):
    run = rig.run("devices", "--threads", "3", devices=2, memory="3G")
    cpu, *gpus = run.stdout.decode().splitlines()
    assert (run.status, run.stderr) == (0, "")
    assert re.fullmatch(r"cpu \(\w+\), 3 threads", cpu)
    facts = "3.0 GiB, compute capability 7.5, 2 multiprocessors, CUDA 13.0"
    assert gpus == [f"{name_of(ordinal)}, {facts}" for ordinal in range(2)]
    assert run.log["calls"]["cuDevicePrimaryCtxRetain"] == 0


def test_devices_as_json(rig):
    run = rig.run("devices", "--json", "--threads", "3", memory="80G")
    cpu, gpu = map(json.loads, run.stdout.splitlines())
    assert (run.status, run.stderr, cpu["device"], cpu["threads"]) == (0, "", "cpu", 3)
    assert gpu == {
        "device": "gpu:0",
        "name": "Driver double 0 (not a GPU)",
        "memory_bytes": 80 << 30,
        "capability": "7.5",
        "multiprocessors": 2,
        "driver": "13.0",
    }


@pytest.mark.parametrize(
    ("device", "ordinal"), [("gpu", 0), ("cuda", 0), ("gpu:0", 0), ("gpu:2", 2), ("cuda:1", 1)]
)
def test_the_option_and_the_variable_choose_a_device(rig, device, ordinal):
    cpu = rig.run(*JOB)
    for run in (
        rig.run(*JOB, "--device", device, variables={"TENSQ_DEVICE": "cpu"}, devices=3),
        rig.run(*JOB, variables={"TENSQ_DEVICE": device}, devices=3),
    ):
        assert_alike(run, cpu)
        assert run.log["device"] == ordinal and run.log["launches"] > 0


def test_a_device_beyond_the_last_is_refused(rig):
    run = rig.run(*JOB, "--device", "gpu:2", devices=2)
    assert_refused(run, "gpu:2", "2 devices", "tensq devices")


@pytest.mark.parametrize(
    "device", ["gpu:", "gpu:-1", "gpu:x", "gpu:0:0", "gpu0", "gpus", "cpu:0", "gpu:4294967296"]
)
def test_a_malformed_device_is_refused(rig, device):
    assert_refused(rig.run(*JOB, "--device", device), f"'{device}'")


@pytest.mark.parametrize(
    "arguments",
    [JOB, (*JOB, "--device", "cpu"), (*JOB, "--device", "auto"), ("--help", "--device", "gpu")],
    ids=" ".join,
)
def test_a_run_that_needs_no_gpu_never_loads_the_driver(rig, arguments):
    run = rig.run(*arguments)
    assert (run.status, run.stderr, run.log) == (0, "", None)


def stages_of(run):
    assert run.status == 0, run.stderr
    return re.findall(r"^stage \d+ on (.*?): ", run.stdout.decode(), re.MULTILINE)


def test_explain_names_the_device_and_runs_nothing(rig):
    inputs = rig.save(x=floats(40, 50))
    run = rig.run("sum(x, 0) + sum(x, 1)[0]", *inputs, "--explain", "--device", "gpu:1", devices=2)
    assert len(stages_of(run)) > 1 and set(stages_of(run)) == {name_of(1)}
    assert (run.log["launches"], run.log["peak_memory"]) == (0, 0)


def test_time_names_the_device(rig):
    run = rig.gpu(*JOB, "--time")
    assert run.status == 0 and "opening the GPU" in run.stderr
    assert re.search(rf"^tensq: stage 1: .* on {re.escape(name_of(0))}", run.stderr, re.MULTILINE)


def test_auto_picks_the_gpu_for_heavy_work(rig):
    assert stages_of(rig.run(*HEAVY, "--device", "auto", "--explain")) == [name_of(0)]


def test_auto_may_move_a_scan_down_columns(rig):
    program = "cumsum(sin(exp(cos(f64(arange(10**10))))).reshape(-1, 100), 0)[-1]"
    run = rig.run(program, "--threads", "1", "--device", "auto", "--explain")
    assert "down 100000000 rows of 100" in run.stdout.decode()
    assert name_of(0) in stages_of(run)


@pytest.mark.skipif(SANITIZED, reason="work that is worth a GPU is long on the sanitized double")
def test_auto_gives_the_same_bytes_when_it_picks_the_gpu(rig):
    run = rig.run(POWERS, "--threads", "1", "--device", "auto")
    assert_alike(run, rig.run(POWERS))
    assert run.log["launches"] > 0


def library_folder(rig):
    folder = rig.folder / "libraries"
    folder.mkdir()
    return folder / "libcuda.so.1", {"variables": {"LD_LIBRARY_PATH": str(folder)}}


def no_driver(rig):
    """The loader gives up at a file that is no library, even if a real driver comes later."""
    library, how = library_folder(rig)
    library.touch()
    return how, "driver is missing"


def old_driver(rig):
    library, how = library_folder(rig)
    command = ["cc", "-shared", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=b"int cuInit(unsigned flags) { return 0; }", check=True)
    return how, "driver is too old"


def stub_driver(rig):
    if not STUB.exists():
        pytest.skip("the toolkit's stub library is not installed")
    library, how = library_folder(rig)
    library.symlink_to(STUB)
    return how, "stub"


def no_device(rig):
    return {"devices": 0}, "no device"


def check_without_a_gpu(rig, how, reason):
    assert_refused(rig.gpu(*JOB, **how), "no GPU", reason, "hint: ")
    assert_alike(rig.run(*JOB, **how), rig.run(*JOB))

    listing = rig.run("devices", **how)
    assert listing.status == 0 and re.fullmatch(rb"cpu .*\n", listing.stdout)
    assert reason in listing.stderr

    plan = rig.run(*HEAVY, "--device", "auto", "--explain", **how)
    assert [stage.split()[0] for stage in stages_of(plan)] == ["cpu"] and plan.stderr == ""


@pytest.mark.parametrize("machine", [no_driver, old_driver, stub_driver, no_device])
def test_a_machine_without_a_gpu(rig, machine):
    check_without_a_gpu(rig, *machine(rig))


def test_a_build_without_nvcc(tmp_path):
    check_without_a_gpu(Rig(tmp_path), {"binary": CPU_ONLY}, "built without nvcc")
