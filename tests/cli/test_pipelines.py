"""Streams as they arrive, memory over long inputs, and git's view of a tensor."""

import select
import subprocess

import pytest

from .shell import PATIENCE, SANITIZED

unsanitized = pytest.mark.skipif(SANITIZED, reason="the sanitizers keep freed memory")


def peak_kilobytes(shell, before: str, arguments: str) -> int:
    shell.output(f"{before} command time -f %M -o peak tensq {arguments} > out")
    return int(shell.output("cat peak"))


@pytest.mark.parametrize(
    ("program", "exchanges"),
    [
        ("x.a", [('{"a": 1}\n', "1"), ('{"a":\n2}\n', "2")]),
        ("x.a", [("a,b\n1,2\n", "1"), ('3,"x\ny"\r\n', "3"), ("5,6\n", "5")]),
        ("x.k", [("k,city\nann,Oslo\n", '"ann"'), ("bob,Rome\n", '"bob"')]),
        ("x * 2", [("1\n", "2"), ("2\n", "4")]),
        ("sum(x)", [("1 2\n", "3"), ("3 4\n", "7")]),
    ],
)
def test_a_line_is_answered_before_the_next_is_sent(shell, program, exchanges):
    with shell.start(f"tensq --stream '{program}'", stdin=subprocess.PIPE, bufsize=0) as process:
        for line, answer in exchanges:
            process.stdin.write(line.encode())
            assert select.select([process.stdout], [], [], PATIENCE)[0], line
            assert process.stdout.readline().decode() == answer + "\n"
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


@unsanitized
@pytest.mark.parametrize("rows", ["""sed 's/.*/{"k": "a&", "v": [&]}/'""", "sed '1i k,v\ns/^/a,/'"])
def test_a_stream_does_not_grow(shell, rows):
    def peak(lines):
        return peak_kilobytes(shell, f"seq {lines} | {rows} |", "--stream '[x.k, sum(x.v)]'")

    assert peak(300_000) < peak(10_000) + 2000


@unsanitized
def test_many_files_take_no_more_than_their_names(shell):
    shell.output("tensq 'unstack(ones([5000, 3]))' -o 'p{}.npy'")
    few = peak_kilobytes(shell, "ulimit -n 20;", "--each 'softmax(x)' p00*.npy")
    assert peak_kilobytes(shell, "ulimit -n 20;", "--each 'softmax(x)' p*.npy") < few + 4000
    assert shell.output("wc -l < out") == "5000\n"


@unsanitized
@pytest.mark.parametrize("rows", ["""sed 's/.*/{"k": "a", "v": &}/'""", "sed '1i k,v\ns/^/a,/'"])
def test_text_past_the_budget_is_not_resident(shell, rows):
    shell.output(f"seq 12000000 | {rows} > long.txt")
    program = """'groupby(x, "k").sum().v' long.txt --threads 2"""
    # Pages stay for as long as a busy machine keeps the thread that sweeps them waiting.
    assert any(peak_kilobytes(shell, "TENSQ_MEMORY=24M", program) < 100_000 for _ in range(9))
    assert shell.output("cat out") == "[72000006000000]\n"


def test_git_shows_a_change_to_one_element(shell):
    shown = shell.output("""
        export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
        git -c init.defaultBranch=main init -q .
        echo '*.np[yz] diff=tensq' > .gitattributes
        git config diff.tensq.textconv 'tensq info --digest'
        tensq '{a: zeros(9999), b: ones(3)}' -o m.npz; tensq 'zeros(9999)' -o v.npy
        git add .
        tensq 'x.a[5000] = 1e-300' m.npz -o m.npz; tensq 'x[7] = -0.0' v.npy -o v.npy
        git diff -U0 | grep '^[-+][^-+]' | cut -d' ' -f1
    """)
    assert shown.split() == ["-a", "+a", "-float64", "+float64"]
