"""Each stated limit is met, and passed, under caps on memory and processor time."""

import json
import struct

import pytest
from cli.shell import SANITIZED

MEBIBYTE = 1 << 20
OPERATIONS = 4_000_000
SAFETENSORS_HEADER = 100_000_000

# Far more than any case needs, and far less than one would that missed its limit.
SECONDS = 120 if SANITIZED else 30


def capped(shell, command, megabytes):
    """ASan needs terabytes of addresses, so there the budget stands in for the cap."""
    memory = f"export TENSQ_MEMORY={megabytes}M" if SANITIZED else f"ulimit -v {megabytes * 1024}"
    return shell.run(f"ulimit -t {SECONDS}; {memory}; export TENSQ_THREADS=2; {command}")


def assert_refused(outcome, *words):
    assert outcome.status == 2 and outcome.stdout == "", outcome
    assert all(word in outcome.stderr for word in ("tensq: error: ", *words)), outcome.stderr


def npy(shape, length=246, data=b"\x07"):
    text = f"{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}}}".ljust(length - 1) + "\n"
    return b"\x93NUMPY\x02\x00" + struct.pack("<I", len(text)) + text.encode() + data


def safetensors(shape, length=0, size=1):
    text = json.dumps({"a": {"dtype": "U8", "shape": shape, "data_offsets": [0, size]}})
    return struct.pack("<Q", max(length, len(text))) + text.encode().ljust(length) + b"\x07"


def nested(opening, core, closing):
    return lambda depth: (opening * depth + core + closing * depth).encode()


def filled(start, step):
    return lambda size: (start + step * ((size - len(start)) // len(step))).ljust(size).encode()


PROGRAM, SUM = "tensq -f file", "tensq 'sum(x)' file"

# What makes a file of a given measure, the limit, the command, its output, the limit's name, and
# the megabytes that suffice.
LIMITS = {
    "rank of a result": (lambda n: f"sum(ones({[1] * n}, u8))".encode(), 32, PROGRAM, 1, "32", 64),
    "rank of a literal": (
        lambda n: b"sum(%s)" % nested("[", "7", "]")(n),
        32,
        PROGRAM,
        7,
        "32",
        64,
    ),
    "rank of npy": (lambda n: npy((1,) * n), 32, SUM, 7, "32", 64),
    "rank of json": (nested("[", "7", "]"), 32, SUM, 7, "32", 64),
    "rank of safetensors": (
        lambda n: safetensors([1] * n),
        32,
        "tensq 'sum(x.a)' file",
        7,
        "32",
        64,
    ),
    "rank of raw": (
        lambda n: "x".join("1" * n).encode(),
        32,
        """printf '\\7' > a; tensq 'sum(x)' "a:u8:$(cat file)" """,
        7,
        "32",
        64,
    ),
    "a chain": (filled("7", "*1"), MEBIBYTE, PROGRAM, 7, "1 MiB", 512),
    "a chain on a tensor": (filled("u8(7)", "|0"), MEBIBYTE, PROGRAM, 7, "1 MiB", 768),
    "statements": (
        lambda size: filled("a=7", ";a=a")(size - 2) + b";a",
        MEBIBYTE,
        PROGRAM,
        7,
        "1 MiB",
        384,
    ),
    "brackets": (nested("(", "7", ")"), 256, PROGRAM, 7, "256", 64),
    "calls": (nested("abs(", "7", ")"), 256, PROGRAM, 7, "256", 64),
    "subscripts": (lambda n: b"a=[0];" + nested("a[", "0", "]")(n), 256, PROGRAM, 0, "256", 64),
    "records": (nested("{a:", "7", "}.a"), 256, PROGRAM, 7, "256", 64),
    "nested json": (nested('{"a":', "7", "}"), 64, f"tensq x{'.a' * 64} file", 7, "64", 64),
    "npy header": (lambda n: npy((), n), MEBIBYTE, SUM, 7, "1 MiB", 64),
    "piped npy header": (lambda n: npy((), n), MEBIBYTE, "tensq x <(cat file)", 7, "1 MiB", 64),
    "safetensors header": (
        lambda n: safetensors([], n),
        SAFETENSORS_HEADER,
        "tensq x.a file --from safetensors",
        7,
        "100 MB",
        256,
    ),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_is_met_and_then_passed(shell, name):
    make, limit, command, result, word, megabytes = LIMITS[name]
    (shell.folder / "file").write_bytes(make(limit))
    outcome = capped(shell, command, megabytes)
    assert (outcome.status, outcome.stdout, outcome.stderr) == (0, f"{result}\n", "")
    (shell.folder / "file").write_bytes(make(limit + 1))
    assert_refused(capped(shell, command, megabytes), word)


@pytest.mark.parametrize(
    ("command", "opening", "word"),
    [(PROGRAM, "(", "256"), (PROGRAM, "[", "256"), (SUM, "[", "64"), (SUM, '{"":', "64")],
)
def test_endless_nesting_needs_no_stack(shell, command, opening, word):
    (shell.folder / "file").write_text(opening * (MEBIBYTE // len(opening)))
    assert_refused(capped(shell, f"ulimit -s 1024; {command}", 64), word)


@pytest.mark.skipif(SANITIZED, reason="it is slow")
def test_the_count_of_operations_is_met_and_then_passed(shell):
    """Each row is 1000 items and no operation. What is alive is estimated generously."""
    program = "tensq 'r = [0 for i in arange(999)]; len([[0 for i in r] for j in arange({})])'"
    rows = OPERATIONS // 1000
    assert capped(shell, program.format(rows - 10), 512).stdout == f"{rows - 10}\n"
    assert_refused(capped(shell, program.format(3 * rows), 1024), "4,000,000")


@pytest.mark.parametrize(
    "program",
    [
        f"[i for i in arange({OPERATIONS + 1})]",
        f"unstack(arange({OPERATIONS + 1}))' -o '{{}}.npy",
        f"diff(arange(10**7), n={OPERATIONS + 1})",
    ],
)
def test_too_many_operations_are_refused_before_they_are_built(shell, program):
    assert_refused(capped(shell, f"tensq '{program}'", 64), "4,000,000")
    assert shell.files() == []


@pytest.mark.parametrize(
    ("content", "options", "word"),
    [
        (npy((2**40,)), "", "truncated"),
        (npy((2**32, 2**32)), "", "large"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", "", "1 MiB"),
        (safetensors([2**40], size=2**40), "", "truncated"),
        (struct.pack("<Q", 2**63) + b"{}", "--from safetensors", "100 MB"),
        (struct.pack("<Q", SAFETENSORS_HEADER) + b"{}", "--from safetensors", "truncated"),
        (b'{"dtype": "uint8", "shape": [1099511627776], "data": [7]}', "", "1099511627776"),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("source", ["file", "<(cat file)"])
def test_a_claimed_size_is_checked_first(shell, content, options, word, source):
    (shell.folder / "file").write_bytes(content)
    assert_refused(capped(shell, f"tensq 'x + 1' {source} {options} -o out.npz", 64), word)


CAPS = ["export TENSQ_MEMORY=128M", *([] if SANITIZED else ["ulimit -d 131072"])]


@pytest.mark.parametrize("cap", CAPS)
def test_a_text_file_may_pass_the_budget(shell, cap):
    (shell.folder / "a.json").write_bytes(b"7".ljust(128 * MEBIBYTE + 1))
    assert shell.output(f"ulimit -t {SECONDS}; {cap}; tensq x a.json --threads 2") == "7\n"


@pytest.mark.skipif(SANITIZED, reason="ASan needs terabytes of addresses")
def test_a_text_file_needs_addresses(shell):
    (shell.folder / "a.json").write_bytes(b"7".ljust(96 * MEBIBYTE))
    assert capped(shell, "tensq x a.json", 128).stdout == "7\n"
    assert_refused(capped(shell, "tensq x a.json", 96), "a.json", "cannot be mapped")


def test_an_endless_pipe_is_refused(shell):
    outcome = shell.run(f"ulimit -t {SECONDS}; TENSQ_MEMORY=1M tensq 'sum(x)' <(yes 1)")
    assert_refused(outcome, "256 times", "--stream")


@pytest.mark.parametrize(
    "command",
    [
        "tensq 'sort(rand([10**10], seed=1))[0]'",
        "tensq 'len([[[i, k] for i in arange(999)] for k in arange(999)])'",
    ],
)
def test_work_that_outgrows_the_budget_is_refused(shell, command):
    assert_refused(capped(shell, command, 64), "out of memory")
