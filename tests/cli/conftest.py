"""The program under test is the one built in $FRUSTA_BUILD. Each test runs in an empty folder of its own."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("program", "vision")

from shapes import BOX, write_box  # noqa: E402


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FRUSTA_ISA", raising=False)


@pytest.fixture
def box(folder):
    return write_box(Path("box.obj"), BOX)
