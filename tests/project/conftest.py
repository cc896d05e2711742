import pytest
from cli.shell import ROOT, Shell


@pytest.fixture
def shell(tmp_path):
    """On the CPU alone, with a home of its own, and outside the make that runs the tests."""
    (tmp_path / "home").mkdir()
    made = Shell(tmp_path, {"ROOT": str(ROOT), "HOME": str(tmp_path / "home")})
    for name in list(made.environment):
        if name.startswith(("MAKE", "MFLAGS", "XDG_", "GIT_")):
            del made.environment[name]
    return made
