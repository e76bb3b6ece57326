"""Running the program, and reading what it wrote."""

import io
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PROGRAM = str(Path(os.environ["FRUSTA_BUILD"], "bin/frusta").resolve())
DATA = Path(os.environ.get("FRUSTA_TEST_DATA", Path(__file__).parents[3] / "shared/data")).resolve()
BACKGROUND = (0x52, 0x58, 0x62, 255)
ON_WINDOWS = Path(PROGRAM + ".exe").exists()  # and PROGRAM then starts it under Wine
NULL = "NUL" if ON_WINDOWS else os.devnull


def needs_unix(what):
    """For what Windows lacks, or Wine hides from a program. tests/windows has the counterparts."""
    return pytest.mark.skipif(ON_WINDOWS, reason=f"needs Unix's {what}")


def only_on_unix(what, *values):
    """Likewise for one case of a test."""
    return pytest.param(*values, marks=needs_unix(what))


def command(line):
    return [PROGRAM, *shlex.split(line)]


def run(line, status=0, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    result = subprocess.run(command(line), check=False, **streams | options)
    assert result.returncode == status, result.stderr
    return result


def quietly(line, **options):
    """The standard output of a run that must succeed without a warning."""
    result = run(line, **options)
    assert result.stderr == b""
    return result.stdout


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def fails(line, status, *words, **options):
    """Checks that a run fails with one line holding the words, and changes no file."""
    before = files()
    result = run(line, status, **options)
    message = result.stderr.decode()
    assert message.startswith("frusta: ")
    assert message.count("\n") == 1
    for word in words:
        assert word in message
    assert not result.stdout
    assert files() == before


def read_picture(source):
    with Image.open(io.BytesIO(source) if isinstance(source, bytes) else source) as image:
        return np.asarray(image).astype(int)


def picture(arguments):
    return read_picture(quietly(f"render {arguments} -o -"))


def depth(arguments):
    return np.load(io.BytesIO(quietly(f"render {arguments} --depth -")))


def margins(mask):
    """The shares of the picture left empty at its left, right, top and bottom."""
    rows, columns = np.nonzero(mask)
    height, width = mask.shape
    return np.array([columns.min(), width - 1 - columns.max(), rows.min(), height - 1 - rows.max()]) / np.repeat(
        [width, height], 2
    )
