"""Each test runs in an empty folder of its own, on an X server that the tests start."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent.parent / "cli"))
pytest.register_assert_rewrite("program", "window")

from shapes import BOX, write_box  # noqa: E402
from window import Window  # noqa: E402


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Also keeps the program from the desktop of whoever runs the tests."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if "DISPLAY" in name or name.startswith("SDL_")]:
        monkeypatch.delenv(name)
    for bus in ("SESSION", "SYSTEM"):
        monkeypatch.setenv(f"DBUS_{bus}_BUS_ADDRESS", f"unix:path={tmp_path}/absent")
    monkeypatch.setenv("XMODIFIERS", "@im=none")


@pytest.fixture
def box(folder):
    return write_box(Path("box.obj"), BOX)


@pytest.fixture(scope="session")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    # -r: a key that a busy machine releases late must not repeat.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r", "-screen", "0", "480x360x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        assert number
        yield f":{number}"
        server.terminate()


@pytest.fixture
def view(display, folder, monkeypatch):
    """Opens a window. It must quit cleanly when the test ends, which is when a sanitizer reports leaks."""
    monkeypatch.setenv("DISPLAY", display)
    with contextlib.ExitStack() as windows:

        def open_window(arguments, **options):
            window = Window(arguments, **options)
            windows.callback(window.kill)
            window.wait_until_shown()
            windows.callback(window.quit)
            return window

        yield open_window
