"""Archives of great size or with very many members. The large files are sparse."""

import io
import json
import os
import zipfile

import numpy as np
import pytest
import safetensors.numpy

pytestmark = pytest.mark.cpu_only("it is about reading and writing files")

OVER_4_GIB = 2**32 + 1000
ZEROS = bytes(1 << 24)


class SparseFile(io.FileIO):
    """Leaves a hole where ZEROS is written."""

    def write(self, data):
        if data is not ZEROS:
            return super().write(data)
        self.seek(len(data), os.SEEK_CUR)
        return len(data)


def npy_header(count):
    buffer = io.BytesIO()
    header = {"descr": "|u1", "fortran_order": False, "shape": (count,)}
    np.lib.format.write_array_header_1_0(buffer, header)
    return buffer.getvalue()


def test_reads_zip64_members_above_4_gib(shell):
    with SparseFile(shell.folder / "m.npz", "w") as file, zipfile.ZipFile(file, "w") as archive:
        with archive.open("big.npy", "w", force_zip64=True) as member:
            member.write(npy_header(OVER_4_GIB))
            for _ in range(2**32 // len(ZEROS)):
                member.write(ZEROS)
            member.write(bytes([7]) * 1000)
        archive.writestr("after.npy", npy_header(2) + bytes([1, 2]))
    ends = "[len(x.big), x.big[2**32 - 1:2**32 + 1], x.after]"
    assert json.loads(shell.output(f"tensq '{ends}' m.npz")) == [OVER_4_GIB, [0, 7], [1, 2]]


def test_reads_only_what_it_needs_of_100_gb(shell):
    size = 10**11
    header = json.dumps(
        {
            "big": {"dtype": "F32", "shape": [size // 4000, 1000], "data_offsets": [0, size]},
            "after": {"dtype": "U8", "shape": [1], "data_offsets": [size, size + 1]},
        }
    ).encode()
    with open(shell.folder / "m.safetensors", "wb") as file:
        file.write(len(header).to_bytes(8, "little") + header)
        file.seek(size - 4, os.SEEK_CUR)
        file.write(np.float32(2.5).tobytes() + b"\x09")
    script = "tensq '[x.big.shape, x.big[-1, -1], x.after]' m.safetensors; grep rchar /proc/$$/io"
    result, counted = shell.output(script).splitlines()
    assert json.loads(result) == [[size // 4000, 1000], 2.5, [9]]
    assert int(counted.split()[1]) < 10**7


def test_more_members_than_a_plain_zip_can_count(shell):
    count = 70_000
    shell.output(f"tensq 'unstack(arange({count}))' -o m.npz; tensq x m.npz -o m.safetensors")
    with np.load(shell.folder / "m.npz") as back:
        assert len(back) == count and back[f"arr_{count - 1}"] == count - 1
    with safetensors.safe_open(shell.folder / "m.safetensors", "np") as back:
        assert len(back.keys()) == count and back.get_tensor("arr_65536") == 65536
    assert shell.output("tensq x m.safetensors#arr_69998") == "69998\n"


def test_the_open_file_limit_bounds_neither_shards_nor_unpacked_members(shell):
    count, length = 60, 50_000
    places = {f"w{i}": f"{i}.safetensors" for i in range(count)}
    for i, (key, name) in enumerate(places.items()):
        safetensors.numpy.save_file({key: np.full(2000, i)}, shell.folder / name)
        np.savez_compressed(shell.folder / f"{i}.npz", w=np.full(length, i))
    (shell.folder / "m.index.json").write_text(json.dumps({"weight_map": places}))
    totals = shell.output(
        "ulimit -n 24; tensq 'sum([sum(w) for w in values(x)])' m.index.json;"
        "tensq 'sum([sum(flip(m.w)) for m in inputs])' *.npz"
    )
    assert totals.split() == [str(sum(range(count)) * each) for each in (2000, length)]


@pytest.fixture(scope="module")
def deflated():
    """48 MB, whose rows hold their own numbers."""
    buffer = io.BytesIO()
    np.savez_compressed(buffer, w=np.arange(3000).repeat(2000).reshape(3000, 2000))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("program", "needs_scratch", "expected"),
    [
        ("sum(x.w)", False, 2999 * 3000 * 1000),
        ("max(x.w - max(x.w))", False, 0),
        ("x.w[x.w[7, 0] + 1, 0]", False, 8),
        ("sum(x.w[::-1] - x.w)", True, 0),
    ],
)
def test_a_deflated_member_needs_no_memory(shell, deflated, program, needs_scratch, expected):
    (shell.folder / "m.npz").write_bytes(deflated)
    command = f"TENSQ_MEMORY=16M tensq '{program}' m.npz --threads 2"
    assert int(shell.output(command)) == expected
    assert shell.run(f"TMPDIR=/nonexistent {command}").status == (2 if needs_scratch else 0)


def test_going_backward_through_a_deflated_member_unpacks_it(shell, deflated):
    (shell.folder / "m.npz").write_bytes(deflated)
    rows = ", ".join(f"arange(x.w[{row}, 0]).size" for row in range(2999, 0, -20))
    assert json.loads(shell.output(f"tensq '[{rows}]' m.npz")) == list(range(2999, 0, -20))
    assert "scratch file" in shell.run(f"TMPDIR=/nonexistent tensq '[{rows}]' m.npz").stderr
