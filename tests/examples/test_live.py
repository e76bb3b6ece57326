"""The examples' window, on an X server of the test's own."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from PIL import ImageGrab

BIN = Path(os.environ["FRUSTA_BUILD"]) / "bin"
needs_sdl2 = pytest.mark.skipif(os.environ.get("FRUSTA_SDL2") == "", reason="built without SDL2")


@pytest.fixture(scope="module")
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "160x90x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        number = server.stdout.readline().strip()
        assert number
        yield f":{number}"
        server.terminate()


def environment(folder, **variables):
    ours = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
    nowhere = f"unix:path={folder}/absent"
    return ours | {"DBUS_SESSION_BUS_ADDRESS": nowhere, "DBUS_SYSTEM_BUS_ADDRESS": nowhere} | variables


@needs_sdl2
@pytest.mark.parametrize(
    ("name", "background", "ending"),
    [
        ("triangle", (100, 149, 237), "Escape"),
        ("cube", (18, 20, 31), "q"),
        ("tilted-plane", (29, 48, 60), "SIGTERM"),
        ("crates", (29, 48, 60), "Escape"),
    ],
)
def test_the_window_opens_moves_and_closes(display, tmp_path, name, background, ending):
    env = environment(tmp_path, DISPLAY=display, SDL_VIDEODRIVER="x11")
    with subprocess.Popen([BIN / name, "--live", "--size=160,90"], cwd=tmp_path, env=env) as program:
        try:
            frames = set()
            deadline = time.monotonic() + 120
            while len(frames) < 3:
                assert program.poll() is None
                assert time.monotonic() < deadline
                screen = ImageGrab.grab(xdisplay=display)
                if screen.getpixel((0, 0)) == screen.getpixel((159, 89)) == background:
                    frames.add(screen.tobytes())
                time.sleep(0.02)
            if ending == "SIGTERM":
                program.terminate()  # SDL takes this as it takes the close button
            else:
                command = ["xdotool", "search", "--name", f"^{name}$", "windowfocus", "--sync"]
                subprocess.run(command, env=env, check=True, timeout=120)
                subprocess.run(["xdotool", "key", ending], env=env, check=True, timeout=120)
            assert program.wait(120) == 0
        finally:
            program.kill()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("driver", ["x11", "offscreen"])
def test_without_a_display_it_says_so(tmp_path, driver):
    env = environment(tmp_path, SDL_VIDEODRIVER=driver)
    result = subprocess.run([BIN / "cube", "--live"], env=env, capture_output=True, text=True, check=False, timeout=120)
    reason = "this build has no SDL2" if os.environ.get("FRUSTA_SDL2") == "" else "there is no display"
    assert (result.returncode, result.stderr) == (1, f"cube: no window: {reason}. Leave out --live to write a PNG\n")
