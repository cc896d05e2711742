"""The system around a run: access to files, pipes, stacks and scratch space."""

import errno
import fcntl
import os
import struct
import time
from pathlib import Path

import pytest

from .shell import PATIENCE, SANITIZED

ACCESS, DEFAULT = "system.posix_acl_access", "system.posix_acl_default"
NOBODY = 0xFFFFFFFF

# In the kernel's form: the owner and user 4321 may write, and the group and others nothing.
ACL = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHI", *entry)
    for entry in [(1, 6, NOBODY), (2, 6, 4321), (4, 0, NOBODY), (16, 6, NOBODY), (32, 0, NOBODY)]
)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError as error:
        if error.errno not in (errno.ENOTSUP, errno.EINVAL):
            raise
        pytest.skip(f"the file system has no {name}")


@pytest.mark.parametrize(("name", "value"), [(ACCESS, ACL), ("user.origin", b"run 4")])
def test_a_replaced_file_keeps_its_attributes(shell, name, value):
    path = shell.folder / "a.json"
    path.write_text("1")
    set_attribute(path, name, value)
    mode = path.stat().st_mode
    assert shell.output("tensq 'x + 1' a.json -o a.json; cat a.json") == "2\n"
    assert (os.getxattr(path, name), path.stat().st_mode) == (value, mode)


def test_a_replaced_file_gains_no_acl_from_its_folder(shell):
    path = shell.folder / "a.json"
    path.write_text("1")
    set_attribute(shell.folder, DEFAULT, ACL)
    shell.output("tensq 2 -o a.json; tensq 2 -o new.json")
    assert ACCESS not in os.listxattr(path)
    assert ACCESS in os.listxattr(shell.folder / "new.json")


@pytest.mark.parametrize(
    "command", ["'arange(10**5)'", "'arange(10**5)' --to npy", "help functions"]
)
def test_a_non_blocking_output_is_waited_for(shell, command):
    shell.output(f"tensq {command} > expected")
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    os.set_blocking(writer, False)
    with shell.start(f"tensq {command}", stdout=writer) as process, open(reader, "rb") as pipe:
        os.close(writer)
        pipe.peek(1)
        time.sleep(0.1)
        assert pipe.read() == (shell.folder / "expected").read_bytes()
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize("options", ["", "--stream"])
def test_a_non_blocking_input_is_waited_for(shell, options):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with shell.start(f"tensq 'sum(x)' {options}", stdin=reader) as process:
        os.close(reader)
        for part in (b"[1, 2", b", 3]"):
            time.sleep(0.1)
            os.write(writer, part)
        os.close(writer)
        assert process.communicate(timeout=PATIENCE) == (b"6\n", b"")


@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("abs(", ")"), ("-(", ")")])
def test_deep_programs_run_on_a_small_stack(shell, opening, closing):
    assert shell.output(f"ulimit -s 512; tensq '{opening * 250}7{closing * 250}'") == "7\n"


@pytest.mark.cpu_only("the double's own memory is not what is counted")
@pytest.mark.skipif(SANITIZED, reason="the plain build shows the same")
def test_scratch_files_in_memory_count_against_the_budget(shell):
    if " /dev/shm tmpfs " not in Path("/proc/mounts").read_text():
        pytest.skip("/dev/shm is no tmpfs")
    job = "tensq 'ones(5 * 10**6)' --to npy | "
    job += "TMPDIR=/dev/shm TENSQ_MEMORY={} tensq 'max(x - mean(x))'"
    assert shell.output(job.format("256M")) == "0.0\n"
    refused = shell.run(job.format("32M"))
    assert refused.status == 2 and "TMPDIR" in refused.stderr, refused
