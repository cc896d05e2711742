"""Packing an installed tree as a wheel, and the hooks by which pip builds one from the sources.

The binary is the wheel's script, so no Python stands before it. The rest is the wheel's data, which
lands beside the folder of scripts, where the binary looks for its plug-ins.
"""

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SUMMARY = "jq for tensors: a command-line tensor calculator"
EARLIEST_TIME = (1980, 1, 1, 0, 0, 0)


def version() -> str:
    return str(re.findall(r"^VERSION := (\S+)", (ROOT / "Makefile").read_text(), re.MULTILINE)[0])


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(stage: Path, folder: Path, platform: str, notices: dict[str, bytes]) -> str:
    """Writes the wheel into `folder`, and returns its name."""
    stem, tag = f"tensq-{version()}", f"py3-none-{platform}"
    data, info = f"{stem}.data", f"{stem}.dist-info"
    script = f"{data}/scripts/tensq"
    files = {
        f"{data}/data/{path.relative_to(stage)}": path.read_bytes()
        for path in sorted(stage.rglob("*"))
        if path.is_file()
    }
    files[script] = files.pop(f"{data}/data/bin/tensq")
    files |= {f"{info}/licenses/{name}": notices[name] for name in sorted(notices)}
    fields = {"Metadata-Version": "2.1", "Name": "tensq", "Version": version(), "Summary": SUMMARY}
    fields["Description-Content-Type"] = "text/markdown"
    heading = "".join(f"{key}: {value}\n" for key, value in fields.items())
    files[f"{info}/METADATA"] = f"{heading}\n".encode() + (ROOT / "README.md").read_bytes()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: tensq\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{stem}-{tag}.whl", "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, EARLIEST_TIME)
            entry.external_attr = (0o100755 if name == script else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return f"{stem}-{tag}.whl"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """With this machine's compiler and libraries, and so for this machine alone."""
    with tempfile.TemporaryDirectory() as stage:
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        if subprocess.run(["make", "-s", jobs, "install", f"PREFIX={stage}"], cwd=ROOT).returncode:
            raise SystemExit("tensq could not be built; docs/installing.md lists what that needs")
        platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        return pack(Path(stage), Path(wheel_directory), platform, {})
