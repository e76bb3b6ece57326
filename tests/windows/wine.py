"""Running Windows programs, and naming files as they do."""

import os
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINE = str(ROOT / "scripts/wine")


def on_drive(path):
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def word(path):
    """For a line that program.run splits as a shell would."""
    return shlex.quote(str(path))


def run_in_wine(*command, **environment):
    result = subprocess.run([WINE, *map(str, command)], capture_output=True, env=os.environ | environment, check=False)
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
    return result.stdout.decode()


def devices():
    """The folder in which Wine's drives and network shares are links to this machine's folders."""
    return Path(run_in_wine("winepath", "--unix", "C:\\").strip()).parent
