"""The program under test is the one in $FRUSTA_BUILD, run by Wine, to which this machine's root is the drive Z."""

import sys
from pathlib import Path

import pytest

sys.path += [str(Path(__file__).parent.parent / suite) for suite in ("cli", "ports")]
pytest.register_assert_rewrite("program")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
