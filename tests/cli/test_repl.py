"""`tensq repl` on a pseudo-terminal. programs.t has its cases on a pipe."""

import os
import re
import select
import termios
import time
from pathlib import Path

import pytest

from .shell import PATIENCE, ROOT, SANITIZED

UP, LEFT, HOME, KILL, BACKSPACE = "\x1b[A", "\x1b[D", "\x01", "\x0b", "\x7f"
INTERRUPT, END = "\x03", "\x04"


class Prompt:
    def __init__(self, terminal, process):
        self.terminal, self.process = terminal, process
        self.wait()

    def wait(self, mark=">>> "):
        """All that is shown until the editor waits behind the mark."""
        shown = ""
        while not shown.endswith(mark):
            shown += self.terminal.read_until("")
        deadline = time.monotonic() + PATIENCE
        while termios.tcgetattr(self.terminal.device)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.001)
        return shown

    def press(self, keys):
        os.write(self.terminal.screen, keys.encode())

    def enter(self, keys, mark=">>> "):
        """What is shown between the line and the next prompt."""
        self.press(keys + "\n")
        return self.wait("\n" + mark).partition("\n")[2].removesuffix(mark)

    def peak_kb(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1])


@pytest.fixture
def prompt(terminal):
    terminal.shell.output("""tensq '{"h.0.attn": eye(2), "h.1.attn": 1, head: 7}' -o m.npz""")
    leaks = ROOT / "tests" / "faults" / "foreign-leaks.txt"
    terminal.shell.environment["LSAN_OPTIONS"] = f"suppressions='{leaks}':print_suppressions=0"
    # Opening the terminal makes it the session's own, so that Ctrl-C is a signal.
    script = "exec env --default-signal TERM=xterm tensq repl --to json m.npz <> $(tty)"
    with terminal.start(script) as process:
        yield Prompt(terminal, process)


def test_names_and_the_last_result_stay(prompt):
    assert prompt.enter("a = x.head * 2") == ""
    assert prompt.enter("a + 1") == "15\n"
    assert "unknown name 'b'" in prompt.enter("b")
    assert prompt.enter("[_, a]") == "[15,14]\n"
    prompt.press(END)
    assert prompt.process.wait(PATIENCE) == 0


def test_a_line_can_be_edited(prompt):
    assert prompt.enter(f"1 + 39{BACKSPACE}{LEFT}2{HOME}10") == "124\n"
    assert prompt.enter(f"oops{HOME}{KILL}len('éa'{LEFT}{LEFT}{BACKSPACE}\x05)") == "1\n"


def test_history(prompt):
    assert [prompt.enter(keys) for keys in ("6 * 7", "1", f"{UP}{UP}0")] == ["42\n", "1\n", "420\n"]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("cumpr\t[2, 3])", "[2,6]"),
        ("temperature = 5; 0\n temp\t + 1", "6"),
        ("x.hea\t", "7"),
        ("x.h[1].a\t", "1"),
        ('x["h.0\t', "[[1.0,0.0],[0.0,1.0]]"),
        ("math.isq\t17)", "4"),
    ],
)
def test_tab_completes(prompt, keys, shown):
    *before, last = keys.split("\n ")
    for line in before:
        prompt.enter(line)
    assert prompt.enter(last) == shown + "\n"


def test_tab_lists_several_choices(prompt):
    prompt.press("argm\t")
    assert "argmax(  argmin(" in prompt.terminal.read_until("argmin(")


def test_a_block_ends_at_an_empty_line(prompt):
    for line in ("def f(n):", "\tif n < 2:", "\t\treturn 1", "\treturn n * f(n - 1)"):
        assert prompt.enter(line, "... ") == ""
    assert prompt.enter("") == ""
    assert prompt.enter("f(", "... ") == ""
    assert prompt.enter("5)") == "120\n"


@pytest.mark.parametrize("work", ["while true: n += 0", "n = sum(sin(arange(10**15))) > 0 or n; n"])
def test_an_interrupt_ends_the_line_alone(prompt, work):
    prompt.enter("n = 4")
    prompt.enter("def work(n):", "... ")
    prompt.enter("\tprint('begun')", "... ")
    prompt.enter("\t" + work.replace("; n", "; return n"), "... ")
    prompt.enter("")
    prompt.press("work(n)\n")
    prompt.terminal.read_until("begun")
    prompt.press(INTERRUPT)
    assert "interrupted" in prompt.wait()
    assert prompt.enter("n") == "4\n"


def test_an_interrupt_drops_what_has_been_typed(prompt):
    prompt.enter("if true:", "... ")
    prompt.press("    half a li")
    prompt.terminal.read_until("half a li")
    # A signal that comes between two reads is noticed only with the next one.
    while not select.select([prompt.terminal.screen], [], [], 0.2)[0]:
        prompt.press(INTERRUPT)
    prompt.wait()
    assert prompt.enter("2") == "2\n"


@pytest.mark.skipif(SANITIZED, reason="ASan's own memory hides the program's")
@pytest.mark.cpu_only("the double keeps the device's memory in the process")
def test_memory_does_not_grow(prompt):
    lines = ["a = a * 0.5 + {}", "x.head + {}", "f = lambda v: v + {}", "f'{{f(1)}}'", "oops"]

    def peak_after(count):
        for i in range(count):
            prompt.enter(lines[i % len(lines)].format(i))
        return prompt.peak_kb()

    prompt.enter("a = ones(20000)")
    early = peak_after(8000)
    assert peak_after(16000) < early + 1500
