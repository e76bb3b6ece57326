"""What `make wheel` and `make dist` wrote, used as a user would. $FRUSTA_BUILD is an ordinary build to compare with."""

import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).parent.parent / suite) for suite in ("packages", "ports", "converters")]
pytest.register_assert_rewrite("comparing", "renders", "user")

import bare  # noqa: E402
from renders import PROGRAM  # noqa: E402
from user import ROOT, run  # noqa: E402

DIST = ROOT / "build/dist"


@pytest.fixture(scope="session")
def version():
    return run(PROGRAM, "--version").split()[1]


@pytest.fixture(scope="session")
def wheel(version):
    return DIST / f"frusta-{version}-py3-none-manylinux_2_28_x86_64.whl"


@pytest.fixture(scope="session")
def archives(version):
    """The main one, and the converters'."""
    return [DIST / f"{name}-{version}-linux-x86_64.tar.gz" for name in ("frusta", "frusta-converters")]


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """It holds every test's own folder."""
    return tmp_path_factory.getbasetemp()


@pytest.fixture(scope="session", params=bare.SUITES)
def root(request):
    return bare.debian(request.param)


@pytest.fixture(scope="session")
def unpack(tmp_path_factory):
    def unpack(*archives):
        folder = tmp_path_factory.mktemp("unpacked") / "any where"
        folder.mkdir()
        for archive in archives:
            run("tar", "-xf", archive, "-C", folder)
        (prefix,) = folder.iterdir()
        return prefix

    return unpack


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
