"""The second run of tests/cli and tests/oracle reaches the double, and the first does not."""

from cli.shell import Shell
from oracle.command import Tensq

PROGRAM = "sum(arange(100))"


def test_the_shell_uses_the_chosen_device(tmp_path, device_variables):
    outcome = Shell(tmp_path, device_variables).run(f"tensq --time '{PROGRAM}'")
    assert outcome.stdout == "4950\n"
    assert ("Driver double" in outcome.stderr) == bool(device_variables)


def test_the_oracle_uses_the_chosen_device(tmp_path, device_variables):
    done = Tensq(tmp_path, device_variables).run(PROGRAM, "--time", threads=2)
    assert done.stdout == b"4950\n"
    assert (b"Driver double" in done.stderr) == bool(device_variables)
