"""The commands that do a job of the benchmark: ours, a peer's, and its floor."""

import shlex
import sys
from pathlib import Path

from bench_jobs import FINDINGS, FOUND, REPORT, REPORTED, Job

BLOCK = 256 << 10

# A peer imports once, and then does the job for each line that it is sent.
PEER = """\
import glob, io, json, os, subprocess, sys, time, warnings, numpy as np{imports}
warnings.simplefilter("ignore")
job = compile({job!r}, "job", "exec")
for folder in sys.stdin:
    os.chdir(folder.strip())
    names = dict(globals())
    start = time.perf_counter()
    exec(job, names)
    print(time.perf_counter() - start, flush=True)
    names.clear()
"""


def files_of(name: str, data: Path) -> list[str]:
    """An input's file, or those in its folder, as seen from a folder beside it."""
    if (data / name).is_dir():
        paths = (path for path in (data / name).rglob("*") if path.is_file())
        return sorted(f"../{path.relative_to(data)}" for path in paths)
    return [f"../{name}"]


def fed(job: Job, command: list[str]) -> list[str]:
    if not job.piped:
        return command
    return ["sh", "-c", f"cat ../{job.inputs['x']} | {shlex.join(command)}"]


def peer_load(job: Job, file: str, work: str) -> str:
    if job.piped:
        return f"np.load(io.BytesIO(subprocess.check_output(['cat', '../{file}'])))"
    if ".collect()" in work:
        return f"pl.scan_{'csv' if file.endswith('.csv') else 'ndjson'}('../{file}')"
    from_json = "ak.from_json(open({}, 'rb'))" if "ak." in work else "np.array(json.load(open({})))"
    readers = {
        ".json": from_json,
        ".npy": "np.load({}, mmap_mode='r', max_header_size=1 << 20)",
        ".safetensors": "safetensors.torch.load_file({})",
        ".pt": "torch.load({}, mmap=True)",
        ".gguf": "gguf.GGUFReader({})",
        ".h5": "h5py.File({})",
        ".zarr": "zarr.open({}, mode='r')",
        ".csv": "np.loadtxt({}, delimiter=',')",
        "": "[np.load(path) for path in sorted(glob.glob({} + '/*'))]",
    }
    return readers[Path(file).suffix].format(f"'../{file}'")


def peer_save(output: str) -> str:
    if output == FINDINGS:
        tensors = f"[dict(zip({FOUND}, map(float, row))) for row in result]"
        return f"open('{output}', 'w').write(json.dumps(dict(tensors={tensors})))"
    if output.endswith(".json"):
        return f"open('{output}', 'w').write(json.dumps(result.tolist()))"
    if output.endswith(".npz"):
        return f"np.savez('{output}', **result)"
    if output.endswith(".csv"):
        return f"np.savetxt('{output}', result, delimiter=',')"
    if output == REPORT:
        line = f"json.dumps(dict(zip({REPORTED}, map(float, result)))) * bool(result)"
        return f"open('{REPORT}', 'w').write({line})"
    if "{}" in output:
        name = f"'{output}'.format(str(i).zfill(len(str(len(result) - 1))))"
        return f"[np.save({name}, part) for i, part in enumerate(result)]"
    return f"np.save('{output}', result)"


def peer_command(job: Job, peer: str) -> list[str]:
    work = job.peers[peer]
    steps = [f"{name} = {peer_load(job, file, work)}" for name, file in job.inputs.items()]
    if peer == "PyTorch":
        arrays = [name for name, file in job.inputs.items() if file.endswith(".npy")]
        steps += [f"{name} = torch.from_numpy({name})" for name in arrays]
        work += "\nresult = result.numpy()"
    text = "\n".join([*steps, work, peer_save(job.output)])
    modules = {"ne.": "numexpr as ne", "ak.": "awkward as ak", "torch.": "torch"}
    modules["safetensors.torch."] = "safetensors.torch"
    modules |= {"gguf.": "gguf", "h5py.": "h5py", "zarr.": "zarr", "pl.": "polars as pl"}
    modules["scipy."] = "scipy.fft, scipy.signal"
    imports = "".join(f", {module}" for word, module in modules.items() if word in text)
    return [sys.executable, "-c", PEER.format(imports=imports, job=text)]


def our_command(job: Job, binary: Path, data: Path) -> list[str]:
    if job.reports:
        inputs = [f"../{file}" for file in job.inputs.values()]
        return [str(binary), job.program, *inputs, *job.flags]
    inputs = [
        path if name == "inputs" else f"{name}={'-' if job.piped else path}"
        for name, file in job.inputs.items()
        for path in (files_of(file, data) if name == "inputs" else [f"../{file}"])
    ]
    return fed(job, [str(binary), job.program, *inputs, "-o", job.output])


def floor_command(job: Job, data: Path, written: int) -> list[str]:
    """Reads the inputs, and writes as many blocks as the job does, from those while they last."""
    steps: list[str] = []
    blocks = round(written / BLOCK)
    for file in job.inputs.values():
        if (data / file).is_dir():
            return ["cat", *(path for each in job.inputs.values() for path in files_of(each, data))]
        size = (data / file).stat().st_size // BLOCK + 1 if job.reads_all else 1
        if job.piped:
            return fed(
                job, ["dd", f"of={'out' if blocks else '/dev/null'}", f"bs={BLOCK}", "status=none"]
            )
        copied = size if blocks >= size - 1 and blocks else min(blocks, size)
        if copied:
            steps.append(f"if=../{file} of=out{len(steps)} count={copied}")
        if copied < size and (size > 1 or not steps):
            steps.append(f"if=../{file} of=/dev/null skip={copied} count={size - copied}")
        blocks = max(0, blocks - copied)
    if blocks:
        steps.append(f"if=/dev/zero of=rest count={blocks}")
    commands = [f"dd {step} bs={BLOCK} status=none" for step in steps]
    return commands[0].split() if len(commands) == 1 else ["sh", "-c", " && ".join(commands)]
