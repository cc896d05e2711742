"""The double answers the probe as it is expected to. scripts/gpu-check asks a real driver."""

import subprocess

from cli.shell import PATIENCE

from .builds import PROBE, clean_environment, double_environment


def probe(**settings):
    environment = clean_environment() | double_environment(**settings)
    return subprocess.run(
        [PROBE], env=environment, capture_output=True, text=True, timeout=PATIENCE
    )


def test_the_double_passes():
    done = probe()
    assert done.returncode == 0 and done.stdout.endswith("\n0 checks differ\n"), done
    assert "not a GPU" in done.stdout
    assert "a grid of 0 blocks" in done.stdout


def test_a_difference_is_reported():
    done = probe(fail="cuDeviceGetAttribute:1")
    differing = [line for line in done.stdout.splitlines() if line.startswith("DIFFERS")]
    assert done.returncode == 1 and len(differing) == 1
    assert differing[0].endswith("expected 0, seen 999")


def test_it_cannot_start_without_a_device():
    done = probe(devices=0)
    assert done.returncode == 2 and "gpu-probe: " in done.stderr
