"""A NumPy script gives Python's values, or is refused because of an alias. Never anything else."""

import json

import numpy as np
import pytest

from .compare import assert_same
from .programs import seeds_for
from .scripts import Script

SCRIPTS_PER_TEST = 10
PLANS = [None, "tiny"]  # the second also collects often, and overwrites what it frees


def scripts(group, shares):
    first = group * SCRIPTS_PER_TEST
    return [Script(seed, shares) for seed in range(first, first + SCRIPTS_PER_TEST)]


@pytest.mark.parametrize("group", seeds_for(12))
def test_a_script_without_aliases_runs_as_in_python(tensq, group):
    for script in scripts(group, shares=False):
        for plan in PLANS:
            assert json.loads(tensq.output(script.text(), plan=plan)) == script.value(), (
                tensq.command
            )


@pytest.mark.parametrize("group", seeds_for(20))
def test_a_script_with_aliases_never_has_another_meaning(tensq, group):
    accepted = 0
    for script in scripts(group, shares=True):
        for plan in PLANS:
            done = tensq.run(script.text(), plan=plan)
            if done.returncode == 0:
                assert json.loads(done.stdout) == script.value(), tensq.command
                accepted += 1
            else:
                assert (done.returncode, b".copy()" in done.stderr) == (2, True), (
                    f"{tensq.command}\n{done.stderr.decode()}"
                )
    assert accepted > 0


UPDATES = [
    "a[[5, -1, 5]] = b[:3]",
    "a[[5, 9]] = b[0]",
    "a[[5, 9]] = b[:2, :1]",
    "a[np.arange(0, 300, 7)] += 1.5",
    "a[a[:, 0] > 0.5] = b[0]",
    "a[a[:, 0] > 0.5] = 0",
    "a[:, [3, 1]] = b[:, :2]",
    "a[::-2, 1::3] = a[::2, 1::3]",
    "a[1:] -= a[:-1]",
    "a[None, 3:, ...] = b[None, :-3]",
    "np.put_along_axis(a, b.argmax(1)[:, None], -1, 1)",
    "np.fill_diagonal(a, 0)",
]


@pytest.mark.parametrize("rounds", [0, 3])
@pytest.mark.parametrize("update", UPDATES)
def test_an_update_of_a_large_tensor(tensq, update, rounds):
    """Outside a loop it is a formula if it can be, and in one it is written in place."""
    a, b = np.random.default_rng(0).random((2, 300, 1000), np.float32)
    tensq.bind(a=a, b=b)
    script = f"import numpy as np\n{update}\nfor i in range({rounds}): {update}\n"
    exec(script, {"a": a, "b": b})
    assert_same(tensq.tensor(script + "a", threads=3), a, update)
