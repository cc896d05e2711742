"""What changes when a standard stream is a terminal."""

import os
import re
import signal
import termios

import pytest

from .shell import PATIENCE


def test_the_result_is_a_table(terminal):
    assert terminal.run("tensq 'f32([[1.5, -20], [300, 4]])'") == (
        0,
        "float32 (2, 2)\n[0]    1.5  -20.0\n[1]  300.0    4.0\n",
    )


def test_lists_and_nulls_are_shown_row_by_row(terminal):
    assert terminal.run("echo '[[1, null, 30], [], null, [400]]' | tensq x") == (
        0,
        "?int64 4 x ?var\n[0]  [  1  null  30]\n[1]  []\n[2]  null\n[3]  [400]\n",
    )


@pytest.mark.parametrize("columns", [60, 120])
def test_long_lists_are_elided_to_the_width(terminal, columns):
    termios.tcsetwinsize(terminal.device, (24, columns))
    (terminal.shell.folder / "a.json").write_text(str([list(range(n)) for n in range(300)]))
    status, shown = terminal.run("tensq x a.json")
    lines = shown.splitlines()
    assert (status, lines[0]) == (0, "int64 300 x var")
    assert "..." in lines and len(lines) <= 24
    assert lines[-1].endswith(" 298]  299 values")
    assert columns - 10 < max(map(len, lines)) <= columns


@pytest.mark.parametrize("ending", ["--to json", "| cat", "-o a.json; cat a.json"])
def test_json_is_still_to_be_had(terminal, ending):
    assert terminal.run(f"tensq 'arange(3)' {ending}") == (0, "[0,1,2]\n")


@pytest.mark.parametrize("columns", [60, 120])
def test_long_axes_are_elided_to_the_width(terminal, columns):
    termios.tcsetwinsize(terminal.device, (24, columns))
    status, shown = terminal.run("tensq 'arange(10**12).reshape(10**6, -1)'")
    lines = shown.splitlines()
    assert (status, lines[0]) == (0, "int64 (1000000, 1000000)")
    assert "..." in lines and len(lines) <= 24
    assert lines[-1].endswith(" 999999999999")
    assert columns - 30 < max(map(len, lines)) <= columns


@pytest.mark.parametrize("ending", ["", "-o -", "-o /dev/stdout"])
def test_a_binary_format_is_refused(terminal, ending):
    status, shown = terminal.run(f"tensq 1 --to npy {ending}")
    assert status == 2
    assert "refused on a terminal" in shown and "NUMPY" not in shown


def test_x_is_not_read_from_the_keyboard(terminal):
    status, shown = terminal.run("tensq 'x + 1'")
    assert status == 2
    assert "standard input is a terminal" in shown


def test_a_dash_is_read_from_the_keyboard(terminal):
    os.write(terminal.screen, b"[1, 2]\n\x04")
    status, shown = terminal.run("tensq 'x * 10' - --to json")
    assert status == 0
    assert shown.endswith("[10,20]\n")


@pytest.mark.parametrize("arguments", ["x", "-e 'x < 0'", "x.other"])
def test_names_from_files_cannot_control_the_terminal(terminal, arguments):
    (terminal.shell.folder / "a.json").write_text('{"other\\u001b": 1}')
    _, shown = terminal.run(f"tensq {arguments} a.json")
    assert "other\\" in shown and "\x1b" not in shown


def test_waiting_for_an_input_shows_progress(terminal):
    with terminal.start("mkfifo in; exec tensq x in") as process:
        assert terminal.read_until(" s").startswith("\rtensq: reading, ")
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_long_work_shows_progress(terminal):
    with terminal.start("exec tensq 'sum(sin(arange(10**15)))' --threads 1") as process:
        assert terminal.read_until("%").startswith("\rtensq: stage 1, 0%")
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == -signal.SIGTERM


def test_stats_draws_a_histogram_in_which_an_outlier_shows(terminal):
    program = "concat([zeros([999]), [8, 16, nan]])"
    status, shown = terminal.run(f"tensq '{program}' -o a.npy; tensq stats a.npy")
    assert status == 0
    assert shown.splitlines()[1].endswith("█       ▁      ▁")


def test_the_histogram_spans_the_finite_values_however_far_apart(terminal):
    program = "{wide: [-1.7e308, 0, 1.7e308], half: f16([1, -inf, 2, inf, 3]), z: [1, 2j, 3]}"
    status, shown = terminal.run(f"tensq '{program}' -o a.npz; tensq stats a.npz")
    assert status == 0
    assert [line[-16:] for line in shown.splitlines()[1:4]] == ["█       █      █"] * 3


def test_a_plot_has_colour_and_the_width_of_the_terminal(terminal):
    termios.tcsetwinsize(terminal.device, (24, 50))
    plot = "tensq '[arange(999), full([999], nan)]' --to plot"
    _, full = terminal.run(f"TERM=xterm NO_COLOR= COLORTERM=truecolor {plot}")
    _, few = terminal.run(f"TERM=xterm NO_COLOR= COLORTERM= {plot}")
    assert "\033[48;2;255;0;255m▀" in full and "\033[48;5;201m▀" in few
    for shown in (full, few):
        assert 45 <= max(map(len, re.sub("\033.*?m", "", shown).splitlines())) <= 50
        assert all(line.rpartition("\033")[2].startswith("[0m") for line in coloured_lines(shown))


def coloured_lines(shown):
    return [line for line in shown.splitlines() if "\033" in line]


@pytest.mark.parametrize("script", ["NO_COLOR=1 {}", "TERM=dumb {}", "{} | cat"])
def test_a_plot_may_have_no_colour(terminal, script):
    plot = script.format("tensq '[[1, nan]]' --to plot")
    status, shown = terminal.run(f"export TERM=xterm NO_COLOR=; {plot}")
    assert (status, coloured_lines(shown)) == (0, [])
    assert "NNNN" in shown


def test_a_png_is_refused(terminal):
    status, shown = terminal.run("tensq 'eye(2)' --to png")
    assert status == 2
    assert "png is refused on a terminal" in shown


def test_text_cannot_drive_the_terminal(terminal):
    table = r"printf 'k\033[1m,v\n\033[2Ja,1\nb,2\n' > t.csv; export NO_COLOR=1"
    commands = ["x t.csv", "'values(x)[0]' t.csv", "x t.csv --to plot --x $'k\\e[1m'"]
    for command in commands:
        status, shown = terminal.run(f"{table}; tensq {command}")
        assert status == 0 and "\033" not in shown and r"\x1b[2Ja" in shown, command


def test_a_listing_ends_with_totals(terminal):
    make = "tensq '{a: f32([1, nan]), b: zeros([500, 2])}' -o m.npz"
    total = "total: 2 tensors, 1002 elements, 8008 bytes (8.0 kB)"
    assert terminal.run(f"{make}; tensq info m.npz")[1].endswith(f"\n{total}\n")
    assert terminal.run("tensq stats m.npz")[1].endswith(f"\n{total}, 1 NaN, 0 infinite\n")
    assert "total" not in terminal.run("tensq info m.npz | cat")[1]
