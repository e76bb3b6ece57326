"""The package under test is a wheel of the library in $FRUSTA_BUILD, which pip builds and installs afresh."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::UserWarning")
    scratch = Path(tempfile.mkdtemp(prefix="frusta-wheel-"))
    config.add_cleanup(lambda: shutil.rmtree(scratch))
    # From a copy, since setuptools writes beside the source.
    source, site = scratch / "source", scratch / "site"
    shutil.copytree(ROOT / "python", source / "python", ignore=shutil.ignore_patterns("*.so", "*.egg-info"))
    (source / "docs").mkdir()
    for name in ("pyproject.toml", "setup.py", "LICENSE", "docs/python.md"):
        shutil.copy(ROOT / name, source / name)
    flags = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir", "--target", site]
    pip = subprocess.run(
        [sys.executable, "-m", "pip", "install", *flags, source], capture_output=True, text=True, check=False
    )
    if pip.returncode:
        raise pytest.UsageError(pip.stdout + pip.stderr)
    sys.path.insert(0, str(site))
    os.environ["PYTHONPATH"] = str(site)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
