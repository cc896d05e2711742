"""make install, uninstall and dist. scripts/release-check also builds what they give."""

import stat
import tarfile

from cli.shell import BINARY, ROOT

INSTALLED = {
    "bin/tensq": (BINARY, 0o755),
    "share/man/man1/tensq.1": (ROOT / "man/tensq.1", 0o644),
    "share/bash-completion/completions/tensq": (ROOT / "completions/tensq.bash", 0o644),
    "share/zsh/site-functions/_tensq": (ROOT / "completions/tensq.zsh", 0o644),
    "share/fish/vendor_completions.d/tensq.fish": (ROOT / "completions/tensq.fish", 0o644),
}
PLUGINS = BINARY.parent / "lib/tensq"
INSTALLED |= {
    f"lib/tensq/{path.relative_to(PLUGINS)}": (path, 0o644) for path in PLUGINS.rglob("*.so*")
}

# Takes built/tensq as it is, and leaves the real build folder alone.
MAKE = 'make -s -C "$ROOT" NVCC= BUILD="$PWD/built" -o "$PWD/built/tensq"'
COMMIT = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a"


def files_under(folder):
    return {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}


def test_install_and_uninstall(shell):
    places = 'DESTDIR="$PWD/a stage" PREFIX="/opt/a prefix"'
    prefix = shell.folder / "a stage/opt/a prefix"
    shell.output(
        f'mkdir built; cp -r "{PLUGINS.parent}" built; cp "{BINARY}" built/tensq\n'
        f"umask 077; {MAKE} install {places}"
    )
    assert {
        name: (path.read_bytes(), stat.S_IMODE(path.stat().st_mode))
        for name, path in files_under(prefix).items()
    } == {name: (source.read_bytes(), mode) for name, (source, mode) in INSTALLED.items()}
    assert shell.output(f"rm -r built; '{prefix}/bin/tensq' 'sum(arange(5))'") == "10\n"
    assert shell.output(f"'{prefix}/bin/tensq' --version") == shell.output("tensq --version")

    (prefix / "bin/other").touch()
    shell.output(f"{MAKE} uninstall {places}")
    assert list(files_under(prefix)) == ["bin/other"]


def test_building_and_installing_run_neither_python_nor_tensq(shell):
    script = 'make -n -s -C "$ROOT" NVCC= DUCKDB= CC=cc CXX=c++ AR=ar BUILD="$PWD/built" install'
    commands = shell.output(script).replace("\\\n", "").splitlines()
    assert {line.split()[0] for line in commands} == {
        "mkdir",
        "awk",
        "cc",
        "c++",
        "rm",
        "ar",
        "install",
        *("for", "{", "nm"),
    }


def test_the_archive_depends_only_on_the_commit(shell):
    shell.output(
        f"""mkdir one; one=$PWD/one
        (cd "$ROOT"; cp --parents Makefile README.md scripts/run src/cli/main.c \\
            */*.mk */*/*.mk "$one")
        (cd one; {COMMIT}; make -s dist NVCC= BUILD=build)
        umask 077; git clone -q one two; cd two; git config tar.umask user
        touch untracked; echo changed >> README.md; touch -d 2001-01-01 Makefile
        TZ=Asia/Tokyo make -s dist NVCC= BUILD=build"""
    )
    name = shell.output("tensq --version").splitlines()[0].replace(" ", "-")
    one, two = (shell.folder / tree / "build" / f"{name}.tar.gz" for tree in ("one", "two"))
    assert one.read_bytes() == two.read_bytes()
    assert one.read_bytes()[4:8] == bytes(4), "gzip's time stamp"
    with tarfile.open(one) as archive:
        modes = {member.name: member.mode for member in archive if member.isfile()}
    tracked = shell.output("git -C one ls-files").splitlines()
    assert sorted(modes) == sorted(f"{name}/{path}" for path in tracked)
    assert (modes[f"{name}/Makefile"], modes[f"{name}/scripts/run"]) == (0o644, 0o755)

    inside_another = shell.run(f"cd two; tar -xf {one}; make -s -C {name} dist NVCC=")
    assert inside_another.status == 2 and "not a git repository" in inside_another.stderr


def test_a_missing_plug_in_names_its_package(shell):
    shell.output(
        'tensq "arange(3)" -o a.h5; mkdir -p alone/bin; cp "$(type -P tensq)" alone/bin/tensq'
    )
    assert "HDF5          missing: it needs libhdf5-dev" in shell.output(
        "alone/bin/tensq --version"
    )
    for arguments, package in (("x a.h5", "libhdf5-dev"), ("1 -o a.npy.zst", "libzstd-dev")):
        done = shell.run(f"alone/bin/tensq {arguments}")
        assert done.status == 2 and package in done.stderr
