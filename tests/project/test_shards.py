"""What docs/shards.md says beyond its console examples, which run GNU parallel."""

import numpy as np
import pytest
import safetensors.numpy
from cli.examples import fenced
from cli.shell import ROOT

SHARDS = 16

SBATCH = r"""
sbatch() {
    [[ $1 == --wait && $2 =~ ^--array=([0-9]+)-([0-9]+)$ ]]
    local cpus=$(sed -n 's/^#SBATCH --cpus-per-task=//p' "$3")
    for task in $(seq "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"); do
        SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=$cpus bash "${@:3}" || return
    done
}
"""

WRITERS = {
    "a.npy": np.save,
    "a.npz#w": lambda path, x: np.savez(path, w=x),
    "a.safetensors#w": lambda path, x: safetensors.numpy.save_file({"w": x}, path),
    "a.bin:i32:-1x4096": lambda path, x: x.tofile(path),
}


def matrix(rows, columns):
    return np.random.default_rng(1).normal(size=(rows, columns))


def bytes_read(shell, command):
    """A shell is credited with what its children read. Bytes that are borrowed would not be
    counted, so this sets a limit on addresses, far above any need."""
    script = f"ulimit -v {1 << 40}; {command}; grep rchar /proc/$$/io"
    *output, counted = shell.output(script).splitlines()
    return output, int(counted.split()[1])


@pytest.mark.parametrize("name", WRITERS)
def test_a_job_reads_only_its_shard(shell, name):
    x = np.arange(1024 * 4096, dtype=np.int32).reshape(-1, 4096)
    WRITERS[name](shell.folder / name.replace(":", "#").split("#")[0], x)
    shard = np.split(x, SHARDS)[5]
    count, header = bytes_read(shell, f"tensq 'len(chunk(x, {SHARDS}))' {name}")
    total, read = bytes_read(shell, f"tensq 'sum(chunk(x, {SHARDS})[i])' {name} --arg i=5")
    assert (count, total) == ([str(SHARDS)], [str(shard.sum())])
    assert header < shard.nbytes / 2
    # The checksum of an .npz member covers all of it.
    assert read - header == pytest.approx(x.nbytes if "npz" in name else shard.nbytes, rel=0.1)


def test_the_slurm_scripts_with_a_stand_in_for_sbatch(shell):
    job, submission = fenced(ROOT / "docs" / "shards.md", "sh")
    (shell.folder / "shard.sh").write_text(job)
    x = matrix(100, 50)
    np.save(shell.folder / "big.npy", x)
    shell.output(SBATCH + submission + "tensq 'softmax(x)' big.npy --expect out.npy --bits")
    expected = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(np.load(shell.folder / "out.npy"), expected, rtol=1e-13)

    (shell.folder / "out.npy").unlink()
    all_cancelled = shell.run("sbatch() { :; }\n" + submission)
    assert all_cancelled.status != 0 and not (shell.folder / "out.npy").exists()


@pytest.mark.parametrize(
    ("job", "join", "pieces", "is_same"),
    [
        ("exp(x) * x", "concat(inputs)", "chunk(x, 7)", True),
        ("var(x, 1)", "concat(inputs)", "chunk(x, 7)", True),
        ("cumsum(sort(x), 1)", "concat(inputs)", "chunk(x, 7)", True),
        ("f32(x) @ rand([3000, 40], f32, seed=1)", "concat(inputs)", "chunk(x, 7)", True),
        ("max(x, 0)", "max(inputs, axis=0)", "chunk(x, 7)", True),
        ("sum(i32(x * 1e6))", "sum(inputs, axis=0)", "chunk(x, 7)", True),
        ("histogram(x, 9, (-2, 2))[0]", "sum(inputs, axis=0)", "chunk(x, 7)", True),
        ("sum(x, 0)", "sum(inputs, axis=0)", "chunk(x, 7)", False),
        ("sum(x, 0)", "sum(inputs, axis=0)", "split(x, size=32)", True),
        ("sum(x)", "sum(inputs, axis=0)", "split(ravel(x), size=2**16)", True),
    ],
)
def test_which_joins_have_the_bytes_of_one_run(shell, job, join, pieces, is_same):
    np.save(shell.folder / "x.npy", matrix(100, 3000))
    shell.output(
        f"""for i in $(seq 0 $(tensq 'len({pieces}) - 1' x.npy)); do
            tensq 'x = {pieces}[i]; {job}' x.npy --arg i=$i -o part$i.npy
        done
        tensq '{join}' part?.npy -o joined.npy; tensq '{job}' x.npy -o whole.npy"""
    )
    joined, whole = (np.load(shell.folder / f"{name}.npy") for name in ("joined", "whole"))
    np.testing.assert_allclose(joined, whole, rtol=0, atol=1e-12)
    assert (joined.tobytes() == whole.tobytes()) == is_same
