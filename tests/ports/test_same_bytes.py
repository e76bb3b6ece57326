"""The command in $FRUSTA_OTHER, a program under an emulator, writes what the one in $FRUSTA_BUILD does."""

import os
import shlex

import pytest
from renders import RENDERS, made_by_both


@pytest.mark.parametrize("name", RENDERS)
def test_every_file_has_the_bytes_that_this_machine_gives(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    here, there = made_by_both(shlex.split(os.environ["FRUSTA_OTHER"]), RENDERS[name])
    assert here == there
