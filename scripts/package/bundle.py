"""Puts the libraries and their notices into what scripts/package/wheel has staged, and packs it.

usage: bundle.py WORK FOLDER SONAME...    The names are of the libraries that tensq loads later.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from backend import pack

# What the manylinux tags promise that every system has: the parts of glibc.
OF_GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d+")
CJSON_NOTICE = Path("/usr/share/doc/libcjson1/copyright")


@dataclass(frozen=True)
class Package:
    name: str
    description: str
    folder: Path  # as it was unpacked, before its files had the path of this machine put in them


def read_elf(option: str, path: Path) -> str:
    return subprocess.run(
        ["readelf", option, path], capture_output=True, text=True, check=True
    ).stdout


def needed_by(path: Path) -> list[str]:
    return re.findall(r"\(NEEDED\).*\[(.*)\]", read_elf("--dynamic", path))


def newest_glibc(paths: list[Path]) -> tuple[int, int]:
    texts = "".join(read_elf("--version-info", path) for path in paths)
    return max((int(a), int(b)) for a, b in re.findall(r"GLIBC_(\d+)\.(\d+)", texts))


def packages_by_file(tools: Path) -> dict[str, Package]:
    owners: dict[str, Package] = {}
    for path in tools.glob("conda-meta/*.json"):
        meta = json.loads(path.read_text())
        description = f"{meta['name']} {meta['version']}: {meta['license']}; conda-forge's build"
        package = Package(meta["name"], description, Path(meta["extracted_package_dir"]))
        owners |= dict.fromkeys(meta["files"], package)
    return owners


def copy_libraries(work: Path, wanted: list[str], folder: Path) -> set[Package]:
    """Those that are wanted, and all that they need. Returns their packages."""
    owners, used = packages_by_file(work / "tools"), set()
    while wanted:
        name = wanted.pop()
        if OF_GLIBC.fullmatch(name) or (folder / name).exists():
            continue
        source = work / "extra" / name
        if not source.exists():
            file = str((work / "tools/lib" / name).resolve().relative_to(work.resolve() / "tools"))
            used.add(owners[file])
            source = owners[file].folder / file
        shutil.copyfile(source, folder / name)
        wanted += needed_by(folder / name)
    return used


def gather_notices(packages: set[Package]) -> dict[str, bytes]:
    notices = {"cjson/copyright": CJSON_NOTICE.read_bytes()}
    for package in packages:
        folder = package.folder / "info/licenses"
        files = [path for path in folder.rglob("*") if path.is_file()]
        files = files or [path for path in package.folder.glob("share/licenses/*/*")]
        if not files:
            sys.exit(f"the package {package.name} has no licence notice")
        notices |= {
            f"{package.name}/{i}-{path.name}": path.read_bytes()
            for i, path in enumerate(sorted(files))
        }
    lines = sorted([*(package.description for package in packages), "cjson: MIT; Debian's build"])
    opening = "The shared libraries in lib/tensq/libraries are unchanged, and may be replaced:"
    return notices | {"LIBRARIES.txt": "\n".join([opening, "", *lines, ""]).encode()}


def main() -> None:
    work, folder, loaded = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]
    stage = work / "stage"
    binary, libraries = stage / "bin/tensq", stage / "lib/tensq/libraries"
    plugins = sorted(libraries.parent.glob("*.so"))
    # Unlike a RUNPATH, the binary's RPATH serves all that is loaded after it.
    for path in (binary, *plugins):
        search = "$ORIGIN/../lib/tensq/libraries" if path == binary else "$ORIGIN/libraries"
        subprocess.run(["strip", "--strip-unneeded", path], check=True)
        patchelf = work / "tools/bin/patchelf"
        subprocess.run([patchelf, "--force-rpath", "--set-rpath", search, path], check=True)
    shutil.rmtree(libraries, ignore_errors=True)
    libraries.mkdir(parents=True)
    wanted = [*loaded, *(name for path in (binary, *plugins) for name in needed_by(path))]
    notices = gather_notices(copy_libraries(work, wanted, libraries))
    major, minor = newest_glibc([binary, *plugins, *libraries.iterdir()])
    print(folder / pack(stage, folder, f"manylinux_{major}_{minor}_{platform.machine()}", notices))


if __name__ == "__main__":
    main()
