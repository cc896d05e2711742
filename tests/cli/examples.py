"""Finding the examples of a page, and running them.

An example's `$ ` lines are commands, and its other lines are their exact output, standard error
included. The examples of a page run in order, in one shell and one folder.
"""

import re
import subprocess

# Ends a command's output with a NUL, and keeps its status for the next.
SEPARATOR = "\n{ kept=$?; printf '\\0'; (exit $kept); }\n"


def blocks(text, opening, closing):
    return re.findall(rf"^{opening}\n(.*?)^{closing}$", text, re.DOTALL | re.MULTILINE)


def fenced(path, language):
    return blocks(path.read_text(encoding="utf-8"), f"```{language}", "```")


def check_examples(shell, examples):
    steps = []
    for example in examples:
        before, *rest = re.split(r"^\$ (.*)\n", example, flags=re.MULTILINE)
        assert rest and not before, f"an example begins with a command: {example!r}"
        steps += zip(rest[::2], rest[1::2], strict=True)
    assert steps
    script = "set +e +o pipefail\n" + "".join(command + SEPARATOR for command, _ in steps)
    outputs = shell.run(script, stderr=subprocess.STDOUT).stdout.split("\0")
    for (command, expected), output in zip(steps, outputs[:-1], strict=True):
        assert output == expected, command
